"""The work behind Bag of Words."""

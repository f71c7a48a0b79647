"""The work behind Themes."""

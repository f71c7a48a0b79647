"""The work behind Word Evidence."""

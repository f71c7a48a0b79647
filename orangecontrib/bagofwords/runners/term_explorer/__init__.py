"""The work behind Term Explorer."""

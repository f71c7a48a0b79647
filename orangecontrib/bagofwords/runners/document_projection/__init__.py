"""The work behind Document Projection."""

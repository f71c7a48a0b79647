"""The work behind Codebook."""

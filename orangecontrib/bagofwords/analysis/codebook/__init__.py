"""Finding the entries of a codebook in documents."""

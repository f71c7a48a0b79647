"""Finding what documents are about, without labels."""

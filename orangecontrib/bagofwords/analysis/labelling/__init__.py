"""Learning from a few labels: the model, what to ask next, and how far to trust the result."""

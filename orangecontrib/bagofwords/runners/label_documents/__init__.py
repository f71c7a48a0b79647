"""Label Documents: the user's labels, the documents that they fit, and what follows from both."""

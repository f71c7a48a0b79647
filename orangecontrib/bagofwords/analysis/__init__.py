"""What is computed from a document-term matrix. It knows neither Orange nor Qt."""

"""Views that belong to one widget."""

"""Adapters between the engine and Orange's data classes. It knows no Qt."""

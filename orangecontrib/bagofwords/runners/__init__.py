"""The work behind each widget: its request, its runner and its result. It knows no Qt."""

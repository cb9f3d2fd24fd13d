"""The window's renderers of a `Diagram` and a `Cloud`, for the screen and for files."""

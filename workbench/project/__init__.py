"""The open document: datasets, models and view, with undo, saving and loading."""

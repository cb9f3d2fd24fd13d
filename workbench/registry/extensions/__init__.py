"""Finding and calling the extensions in a catalog."""

"""What the engine does for a model that searches among others."""

"""What the columns are worth: each alone, and to a model."""

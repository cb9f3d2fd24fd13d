"""What the columns are worth to a model."""

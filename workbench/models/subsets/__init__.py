"""Which columns and rows a model learns from."""

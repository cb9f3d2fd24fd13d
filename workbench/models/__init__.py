"""From a request to a fitted model."""

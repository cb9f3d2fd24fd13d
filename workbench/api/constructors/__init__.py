"""What can be learned about an estimator from its constructor."""

"""A fitted classifier's calculation, recorded on a `Tensor`."""

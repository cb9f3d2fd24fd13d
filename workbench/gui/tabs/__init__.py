"""The tabs of the results."""

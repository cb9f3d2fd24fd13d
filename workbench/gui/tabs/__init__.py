"""The tabs of the results dock."""

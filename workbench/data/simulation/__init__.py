"""Simulated data, drawn from known densities."""

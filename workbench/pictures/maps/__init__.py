"""The answer at every pixel: refining the map, tracing its boundary, and smoothing."""

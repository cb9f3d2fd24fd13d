"""A package, so that its tests share their workers and stop them after the last."""

"""Pattern Workbench."""

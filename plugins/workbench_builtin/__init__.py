"""The built-in algorithms. Each is an ordinary plugin behind its own entry point."""

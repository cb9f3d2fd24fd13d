"""What `import workbench` offers. Models run in the caller's own process."""

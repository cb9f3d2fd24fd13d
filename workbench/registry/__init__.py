"""Finding, describing, installing and checking plugins."""

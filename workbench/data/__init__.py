"""Tables in memory, and the ways they are read, written and generated."""

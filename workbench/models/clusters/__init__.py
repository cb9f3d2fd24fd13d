"""How many clusters there are, and what they are called."""

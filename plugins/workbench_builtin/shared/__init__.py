"""Mathematics and presentation that several of the built-in algorithms use."""

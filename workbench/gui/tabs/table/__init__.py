"""The Table tab: the rows, the current model's outputs, and summaries."""

"""The files that datasets were read from: remembering, watching and finding them."""

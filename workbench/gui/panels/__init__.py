"""The docks beside the canvas. Each reads the session and issues edits."""

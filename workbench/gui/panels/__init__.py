"""The panels round the canvas. Each reads the session and issues edits."""

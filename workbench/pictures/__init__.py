"""What a pane shows, worked out in a worker and sent as plain data."""

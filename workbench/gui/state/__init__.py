"""What the parts of one window share: workers, plugins, live models and scores."""

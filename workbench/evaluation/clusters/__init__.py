"""What a clusterer found: its quality, its profiles and its stability."""

"""What columns hold, and how some rows differ from the rest."""

"""Third-party plugins: where they live, and installing, listing, checking and starting them."""

"""The panes, and the tools that draw in them."""

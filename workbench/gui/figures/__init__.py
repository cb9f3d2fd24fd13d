"""The panes as a figure for a slide or a paper."""

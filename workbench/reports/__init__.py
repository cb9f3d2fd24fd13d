"""Results as tables and charts, and those as CSV, JSON, SVG and HTML."""

"""Opening, saving, importing and exporting."""

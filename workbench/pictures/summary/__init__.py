"""A model's summary, as the Model tab and scripts get it."""

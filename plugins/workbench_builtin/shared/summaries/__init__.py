"""Sections for the Model tab, of the models that estimate densities, centres or weights."""

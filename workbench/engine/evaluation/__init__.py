"""How good a model is. Each long computation is a `Work` of fits and a pure reduction of them."""

"""How good a model is: splits, scores, statistics, curves and clusters."""

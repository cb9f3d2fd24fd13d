"""Logistic regression, a decision tree and DBSCAN for Pattern Workbench."""

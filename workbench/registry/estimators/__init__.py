"""Estimators that need no plugin: scikit-learn's, and those of libraries that the user installs."""

"""Rows that deserve a look: mislabelled, worth labelling, or unlike the training rows."""

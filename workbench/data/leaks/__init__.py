"""The ways that a table can flatter a model: ids, split flags, the answer itself, and copies."""

"""What a plugin can add besides algorithms. Each kind is a small frozen dataclass."""

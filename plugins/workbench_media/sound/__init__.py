"""Recordings: decoding them, trimming silence, and measuring what is left."""

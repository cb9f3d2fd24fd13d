"""Pictures: decoding them, finding the object, and measuring it."""

"""Files that ship with the program: icons, sample data and lessons."""

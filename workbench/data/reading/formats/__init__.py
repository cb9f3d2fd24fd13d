"""The formats that are more than delimited text, each opened as rows of text cells."""

"""The main window, and starting and ending the program."""

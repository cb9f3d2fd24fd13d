"""The error for anything that the user can put right."""


class InputError(ValueError):
    """Bad input. The message is a whole sentence that names the cause."""

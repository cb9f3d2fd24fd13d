"""The error for anything that the user can put right."""

import sys
import warnings


class InputError(ValueError):
    """Bad input. The message is a whole sentence that names the cause."""


def warn(message: str) -> None:
    """A warning for scripts. It points at the first line outside the program: the caller's."""
    level, frame = 2, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("workbench."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)

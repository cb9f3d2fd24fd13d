"""What every kind of extension has."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, kw_only=True)
class Extension:
    """A declaration that a hook returns. Its fields are plain data, or functions for a worker.

    Attributes:
        id: Its name in commands and projects: lower-case letters, digits, `-` and `_`.
        name: Its name on screen.
        help: One sentence, shown as the tooltip.
    """

    noun: ClassVar[str]  # what messages call this kind

    id: str
    name: str
    help: str = ""

    def check(self) -> None:
        """Raise `ValueError` if its fields make no sense. This calls none of its functions."""

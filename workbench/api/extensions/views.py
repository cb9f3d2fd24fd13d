"""Views: ways to place rows of many features on the canvas."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.api.arrays import Floats
from workbench.api.extensions.base import Extension


@dataclass(frozen=True, kw_only=True)
class View(Extension):
    """A position for each row. It never sees the classes, so it cannot flatter them.

    Attributes:
        place: Takes rows that are numeric, complete and scaled, and returns rows × 2 positions.
        max_rows: If set, it gets at most so many rows, all different. Each of the others goes
            beside its nearest among them.
    """

    noun = "view"

    place: Callable[[Floats], Floats]
    max_rows: int | None = None

    def check(self) -> None:
        if self.max_rows is not None and self.max_rows < 2:
            raise ValueError("its max_rows must be at least 2")

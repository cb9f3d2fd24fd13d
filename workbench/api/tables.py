"""A table of results as plain data. The window, the terminal, CSV and HTML all show this one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import NamedTuple


class Interval(NamedTuple):
    """A cell with a range, and the estimate inside it."""

    low: float
    high: float
    estimate: float


Cell = str | float | Interval | None


@dataclass(frozen=True)
class Heading:
    """A column's name, its tooltip, and a `format` for its numbers such as `"{:.1%}"`."""

    name: str
    help: str = ""
    format: str = ""

    def text(self, cell: Cell) -> str:
        if cell is None or isinstance(cell, str):
            return "–" if cell is None else cell
        if isinstance(cell, Interval):
            return f"{self.text(cell.low)} – {self.text(cell.high)}"
        is_long = isinstance(cell, Integral) or 1e4 <= abs(cell) < 1e12
        return (self.format or ("{:,.0f}" if is_long else "{:,.5g}")).format(cell)


@dataclass(frozen=True)
class Row:
    """One line of a table.

    Attributes:
        group: The class or cluster that it is about, which gives it a marker.
        failure: Why it has no figures.
    """

    cells: Sequence[Cell]
    group: int | None = None
    is_bold: bool = False
    failure: str | None = None


@dataclass(frozen=True)
class Table:
    """Rows with one cell for each column. It prints as text."""

    columns: Sequence[str | Heading] = ()
    rows: Sequence[Row] = ()
    title: str = ""

    @cached_property
    def headings(self) -> list[Heading]:
        return [Heading(each) if isinstance(each, str) else each for each in self.columns]

    @cached_property
    def holds_text(self) -> list[bool]:
        """For each column, whether it has words and no numbers."""
        columns = ([row.cells[place] for row in self.rows] for place in range(len(self.columns)))
        return [{isinstance(c, str) for c in cells if c is not None} == {True} for cells in columns]

    def texts(self, row: Row) -> list[str]:
        return [heading.text(cell) for heading, cell in zip(self.headings, row.cells, strict=True)]

    def __str__(self) -> str:
        lines = [[heading.name for heading in self.headings], *map(self.texts, self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        layout = [f"{'<' if t else '>'}{w}" for t, w in zip(self.holds_text, widths, strict=True)]
        return "\n".join("  ".join(map(format, line, layout)).rstrip() for line in lines)

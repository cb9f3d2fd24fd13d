"""A table of results as plain data. The window, the terminal, CSV and HTML all show this one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from workbench.api.notebooks import data_frame, macros, notebook_html


class Interval(NamedTuple):
    """A cell with a range, and the estimate inside it."""

    low: float
    high: float
    estimate: float


Cell = str | float | Interval | None


@dataclass(frozen=True)
class Heading:
    """A column's name, its tooltip, and a `format` for its numbers such as `"{:.1%}"`.

    In a summary, one with a `group` takes the name of that class or cluster.
    """

    name: str
    help: str = ""
    format: str = ""
    group: int | None = None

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
        marked: The columns of the cells that stand out.
    """

    cells: Sequence[Cell]
    group: int | None = None
    is_bold: bool = False
    failure: str | None = None
    marked: Sequence[int] = ()


@dataclass(frozen=True)
class Table:
    """Rows with one cell for each column. It prints as text, and shows as HTML in Jupyter."""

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

    def first(self, count: int) -> "Table":
        return replace(self, rows=self.rows[:count])

    def html(
        self,
        caption: bool = True,
        tints: Mapping[tuple[int, int], tuple[str, float]] | None = None,
        colours: Callable[[int], str] | None = None,
    ) -> str:
        """Markup with every text escaped. `tints` has a colour and opacity by row and column."""
        return str(macros().table(self, caption, tints or {}, colours))

    def _repr_html_(self) -> str:
        return notebook_html([self])

    def to_frame(self, library: str | None = None) -> Any:
        """A "pandas" or "polars" DataFrame, at full precision. By default, whichever there is."""
        return data_frame(by_column(self), library)


def by_column(*tables: Table) -> list[tuple[str, Any]]:
    """The tables' rows, one table after another, as named arrays of numbers and lists of text.

    An interval takes two columns, and failures take one.
    """
    found: dict[tuple[str, int], dict[int, Any]] = defaultdict(dict)
    lines = [(table, row) for table in tables for row in table.rows]
    for line, (table, row) in enumerate(lines):
        seen: Counter[str] = Counter()
        failure = [(Heading("Failure"), row.failure)] if row.failure else []
        for heading, cell in [*zip(table.headings, row.cells, strict=True), *failure]:
            seen[heading.name] += 1
            found[heading.name, seen[heading.name]][line] = cell
    columns: list[tuple[str, Any]] = []
    for (name, _), by_line in found.items():
        cells = list(map(by_line.get, range(len(lines))))
        if any(isinstance(cell, Interval) for cell in cells):
            for end, word in enumerate(("from", "to")):
                columns.append((f"{name} {word}", np.array([c and c[end] for c in cells], float)))
        elif any(isinstance(cell, str) for cell in cells):
            columns.append((name, [None if cell is None else str(cell) for cell in cells]))
        else:
            are_counts = all(isinstance(cell, Integral) for cell in cells)
            columns.append((name, np.array(cells, int if are_counts else float)))
    return columns

"""A chart as plain data. The window, the report and saved pictures all draw this one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.api.arrays import Floats
from workbench.api.tables import Row, Table


@dataclass(frozen=True)
class Axis:
    """One side of a chart.

    Attributes:
        is_share: Whether its numbers are shown as percentages.
        includes: Values to keep in view, besides those of the series.
        ticks: Positions and their labels, in place of round numbers.
    """

    label: str
    is_share: bool = False
    includes: Sequence[float] = ()
    ticks: Sequence[tuple[float, str]] = ()


@dataclass(frozen=True, eq=False)
class Series:
    """A line or a set of points. One with no `name` is left out of the legend.

    Attributes:
        colour: A place in the palette, or one of the theme's own colours.
        band: A lower and an upper y for each x.
        group: The class or cluster that it is about, which gives it its colour.
    """

    name: str
    x: Floats
    y: Floats
    colour: int | Literal["accent", "muted", "warning"] = "accent"
    line: Literal["solid", "dashed"] | None = "solid"
    marker: Literal["dot", "ring"] | None = None
    band: tuple[Floats, Floats] | None = None
    group: int | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """Series on a pair of axes. `marked` is an x to rule, such as a parameter's present value."""

    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    marked: float | None = None

    @property
    def table(self) -> Table:
        """Its numbers, with a row for each point."""
        x_names, y_names = dict(self.x.ticks), dict(self.y.ticks)
        banded = any(each.band for each in self.series)
        rows = []
        for each in (each for each in self.series if each.name):
            for at, (x, y) in enumerate(zip(each.x, each.y, strict=True)):
                band = [end[at] for end in each.band] if each.band else [None, None]
                cells = [each.name, x_names.get(x, x), y_names.get(y, y)]
                rows.append(Row([*cells, *band] if banded else cells))
        names = ["Series", self.x.label, self.y.label]
        return Table([*names, "Band from", "Band to"] if banded else names, rows, self.title)

"""A chart as plain data. The window, the report and saved pictures all draw this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
    """A line or a set of points. One with no `name` or `group` is left out of the legend.

    Attributes:
        x: A line breaks where this is NaN.
        colour: A place in the palette, or one of the theme's own colours.
        marker: A `speck` suits a cloud of points, and a `target` one point that must stand out.
        band: A lower and an upper y for each x.
        group: The class or cluster that it is about, which gives it its colour.
        opacity: The band's.
    """

    name: str
    x: Floats
    y: Floats
    colour: int | Literal["accent", "muted", "warning", "text"] = "accent"
    line: Literal["solid", "dashed", "faint"] | None = "solid"
    marker: Literal["dot", "ring", "speck", "target"] | None = None
    band: tuple[Floats, Floats] | None = None
    group: int | None = None
    opacity: float = 0.14


@dataclass(frozen=True, eq=False)
class Chart:
    """Series on a pair of axes.

    Attributes:
        marked: An x to rule, such as a parameter's present value.
        equal_scales: Whether a unit is as long on both axes, so that a circle is round.
        key: Each group's name and colour. The workbench fills it in.
    """

    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    marked: float | None = None
    equal_scales: bool = False
    key: Mapping[int, tuple[str, str]] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        """Its numbers, with a row for each point."""
        x_names, y_names = dict(self.x.ticks), dict(self.y.ticks)
        banded = any(each.band for each in self.series)
        rows = []
        for each in self.series:
            group = "" if each.group is None else self.key.get(each.group, [""])[0]
            name = ", ".join(filter(None, [group, each.name]))
            for at, (x, y) in enumerate(zip(each.x, each.y, strict=True)) if name else ():
                band = [end[at] for end in each.band] if each.band else [None, None]
                cells = [name, x_names.get(x, x), y_names.get(y, y)]
                rows.append(Row([*cells, *band] if banded else cells))
        names = ["Series", self.x.label, self.y.label]
        return Table([*names, "Band from", "Band to"] if banded else names, rows, self.title)

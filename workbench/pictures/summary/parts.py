"""A summary's parts on their way from a plugin to the user."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np

from workbench.api.charts import Axis, Chart, Series
from workbench.api.diagrams import Cloud, Diagram
from workbench.api.summaries import Part
from workbench.api.tables import Cell, Heading, Interval, Row, Table
from workbench.models.fitted import FittedModel
from workbench.pictures.drawings import shown_group
from workbench.pictures.summary.diagrams import Draw, shown_cloud, shown_diagram


def shown_part(part: Part, model: FittedModel, draw: Draw | None = None) -> Part:
    """A copy with groups numbered as on screen.

    It is made of the API's own types, since one of a plugin's would make the window import it.
    """
    match part:
        case Table():
            return _table(part, model)
        case Chart():
            return _chart(part, model)
        case Diagram():
            return shown_diagram(part, model, draw)
        case Cloud():
            return shown_cloud(part, model)
        case _:
            return str(part)


def named_part(
    part: Part, is_clusterer: bool, name: Callable[[int], str], colour: Callable[[int], str]
) -> Part:
    """With its groups' names: a table gets a column for them, and a chart a key."""
    if isinstance(part, Table):
        named = [h if h.group is None else replace(h, name=name(h.group)) for h in part.headings]
        part = replace(part, columns=named)
    if isinstance(part, Table) and any(row.group is not None for row in part.rows):
        rows = [
            replace(
                row,
                cells=["All" if row.group is None else name(row.group), *row.cells],
                marked=[at + 1 for at in row.marked],
            )
            for row in part.rows
        ]
        return Table(["Cluster" if is_clusterer else "Class", *part.columns], rows, part.title)
    if isinstance(part, Chart):
        groups = sorted({each.group for each in part.series if each.group is not None})
        return replace(part, key={group: (name(group), colour(group)) for group in groups})
    return part


def _cell(cell: Cell) -> Cell:
    if cell is None or isinstance(cell, str):
        return cell and str(cell)
    if isinstance(cell, Interval):
        return Interval(*map(float, cell))
    return int(cell) if isinstance(cell, Integral) else float(cell)


def _table(table: Table, model: FittedModel) -> Table:
    """Clusters are put in order, which a plugin cannot do without knowing their numbers."""
    headings = [
        Heading(str(h.name), str(h.help), str(h.format), shown_group(model, h.group))
        for h in table.headings
    ]
    grouped = [place for place, each in enumerate(headings) if each.group is not None]
    ranked = iter(sorted(grouped, key=lambda place: headings[place].group or 0))
    order = [next(ranked) if place in grouped else place for place in range(len(headings))]
    rows = [
        Row(
            [_cell(r.cells[at]) for at in order],
            shown_group(model, r.group),
            r.is_bold,
            r.failure,
            [order.index(at) for at in r.marked],
        )
        for r in table.rows
    ]
    if model.is_clusterer and all(row.group is not None for row in rows):
        rows.sort(key=lambda row: row.group or 0)
    return Table([headings[at] for at in order], rows, str(table.title))


def _axis(axis: Axis) -> Axis:
    ticks = [(float(place), str(text)) for place, text in axis.ticks]
    return Axis(str(axis.label), bool(axis.is_share), [*map(float, axis.includes)], ticks)


def _chart(chart: Chart, model: FittedModel) -> Chart:
    series: Sequence[Series] = [
        Series(
            str(each.name),
            np.array(each.x, float),
            np.array(each.y, float),
            each.colour,
            each.line,
            each.marker,
            None if each.band is None else (np.array(each.band[0]), np.array(each.band[1])),
            shown_group(model, each.group),
            float(each.opacity),
        )
        for each in chart.series
    ]
    marked = None if chart.marked is None else float(chart.marked)
    axes = _axis(chart.x), _axis(chart.y)
    return Chart(str(chart.title), *axes, series, marked, bool(chart.equal_scales))

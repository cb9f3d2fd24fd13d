"""Checking that a summary has what the Model tab expects."""

from collections.abc import Iterable

import numpy as np

from workbench.api.charts import Chart
from workbench.api.conformance.diagrams import check_cloud, check_diagram, check_node_marks
from workbench.api.conformance.faults import Fault, labels, numbers, require
from workbench.api.diagrams import Cloud, Diagram
from workbench.api.summaries import Focus, Section
from workbench.api.tables import Interval, Table


def checked_sections(summary: Iterable[Section]) -> list[Section]:
    sections = list(summary)
    require(all(isinstance(each, Section) for each in sections), "gave something not a Section")
    titles = [each.title for each in sections]
    require(all(each and isinstance(each, str) for each in titles), "gave a section no title")
    require(len(set(titles)) == len(titles), "gave two sections the same title")
    return sections


def check_summary(summary: Iterable[Section], focuses: list[Focus], classes: int | None) -> None:
    for section in checked_sections(summary):
        for focus in focuses:
            parts = section.parts(focus)
            require(not isinstance(parts, str), "gave text in place of a list of parts")
            for part in parts:
                check_part(part, classes)
                if isinstance(part, Diagram) and focus.grid is not None:
                    check_node_marks(part, focus.grid[0], classes)


def check_part(part: object, classes: int | None) -> None:
    """`classes` is how many there are, or None for clusters."""
    match part:
        case str():
            pass
        case Table():
            _check_table(part, classes)
        case Chart():
            _check_chart(part, classes)
        case Diagram():
            check_diagram(part, classes)
        case Cloud():
            check_cloud(part, classes)
        case _:
            raise Fault(f"gave a {type(part).__name__}, which is not a part")


def _check_table(table: Table, classes: int | None) -> None:
    groups = [each.group for each in table.headings if each.group is not None]
    labels(groups, len(groups), classes, "Heading.group")
    for row in table.rows:
        require(len(row.cells) == len(table.columns), "gave a row without one cell for each column")
        figures = [cell for cell in row.cells if not isinstance(cell, str | Interval | None)]
        numbers(figures, (None,), "a row")
        table.texts(row)
        if row.group is not None:
            labels([row.group], 1, classes, "Row.group")


def _check_chart(chart: Chart, classes: int | None) -> None:
    require(chart.x.label and chart.y.label, "gave a chart an axis without a label")
    for series in chart.series:
        for values in (series.x, series.y, *(series.band or ())):
            numbers(np.nan_to_num(values), (len(series.x),), "a series")
        if series.group is not None:
            labels([series.group], 1, classes, "Series.group")

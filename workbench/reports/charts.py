"""Comparisons, sweeps and learning curves as charts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from workbench.api.charts import Axis, Chart, Series
from workbench.api.tables import Table
from workbench.data.column import number_text
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.sweeps import Point
from workbench.reports.tables import stat_heading

_ERRORS: dict[str, tuple[str, int | Literal["muted"]]] = {
    "true_error": ("True error", 2),
    "train_error": ("Training error", "muted"),
    "error": ("Test error", 0),
}
_CLUSTER_STATS = ("clusters", "noise", "sse", "silhouette", "bic", "ari")


class Stop(NamedTuple):
    """A place along x that the pointer snaps to, and the `value` that a click there adopts."""

    x: float
    readout: str
    value: Any = None


@dataclass(frozen=True)
class Curves:
    """Charts, each with its stops. A `legend` serves them all, and its groups are models."""

    charts: Sequence[tuple[Chart, Sequence[Stop]]] = ()
    hint: str = ""
    legend: Table | None = None


def share_axis(label: str, *includes: float) -> Axis:
    return Axis(label, is_share=True, includes=includes or (0, 1))


def names_axis(label: str, names: Sequence[str]) -> Axis:
    """An axis with a name on each line, from the top."""
    ticks = [(-row, name) for row, name in enumerate(names)]
    return Axis(label, includes=(0.5, 0.5 - len(names)), ticks=ticks)


def error_chart(result: Comparison) -> Chart | None:
    tested = [(n, m, m.interval) for n, m in enumerate(result.models) if m.interval]
    series = []
    for row, (colour, model, ends) in enumerate(tested):
        series.append(Series("", np.array(ends), np.full(2, -row), colour))
        point = Series("", np.array([model.error]), np.array([-row]), colour, None, "dot")
        if model.train_error is not None:
            series.append(replace(point, x=np.array([model.train_error]), marker="ring"))
        series.append(point)
    names = names_axis("Model", [model.name for _, model, _ in tested])
    title = "Dots: test error, with its 95% interval. Rings: training error."
    return Chart(title, share_axis("Error", 0), names, series) if tested else None


def _point_charts(points: Sequence[Point], x: Axis, place: Callable[[Any], float]) -> list[Chart]:
    """One chart of a classifier's errors, or one for each of a clusterer's figures."""

    def series(figure: str, name: str, colour: Any = 0) -> list[Series]:
        known = [point for point in points if figure in point.figures]
        xs = np.array([place(point.value) for point in known], float)
        ys, low, high = (
            np.array([p.figures.get(n, 0) for p in known]) for n in (figure, "low", "high")
        )
        band = (low, high) if figure == "error" else None
        return [Series(name, xs, ys, colour, marker="dot", band=band)] if known else []

    if errors := [each for figure, look in _ERRORS.items() for each in series(figure, *look)]:
        return [Chart(f"Error by {x.label}", x, share_axis("Error", 0, 0.01), errors)]
    stats = [each for stat in _CLUSTER_STATS for each in series(stat, stat_heading(stat).name)]
    return [Chart(f"{each.name} by {x.label}", x, Axis(each.name), [each]) for each in stats]


def _readout(label: str, point: Point | None) -> str:
    figures = point.figures if point else {}
    parts = [f"{name.lower()} {figures[k]:.1%}" for k, (name, _) in _ERRORS.items() if k in figures]
    stats = [(stat_heading(k), figures[k]) for k in _CLUSTER_STATS if k in figures]
    parts = parts[::-1] + [f"{heading.name} {heading.text(value)}" for heading, value in stats]
    return f"{label}: {', '.join(parts)}" if parts else label


def sweep_curves(points: Sequence[Point], values: Sequence[Any], name: str, current: Any) -> Curves:
    """The values are spaced evenly, as their ranges grow by steps or by factors."""
    texts = [number_text(each) if isinstance(each, float) else str(each) for each in values]
    by_value = {point.value: point for point in points}
    stops = [
        Stop(x, _readout(f"{name} = {texts[x]}", by_value.get(value)), value)
        for x, value in enumerate(values)
    ]
    marked = values.index(current) if current in values else None
    charts = _point_charts(points, Axis(name, ticks=list(enumerate(texts))), values.index)
    hint = "Click to adopt a value."
    if any("error" in point.figures for point in points):
        hint += " The band is the test error's 95% interval."
    return Curves([(replace(chart, marked=marked), stops) for chart in charts], hint)


def learning_curves(points: Sequence[Point]) -> Curves:
    points = sorted(points, key=lambda point: point.value)
    ticks = [(math.log(point.value), f"{point.value:,}") for point in points]
    stops = [Stop(math.log(p.value), _readout(f"{p.value:,} rows", p)) for p in points]
    charts = _point_charts(points, Axis("Training rows", ticks=ticks), math.log)
    hint = "If the test error is still falling at the right, more rows would help."
    return Curves([(chart, stops) for chart in charts], hint)

"""What each kind of curve looks like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.data.column import number_text
from workbench.data.styles import nth_style
from workbench.evaluation import rankings
from workbench.evaluation.clusters import stat_heading
from workbench.evaluation.measures import figure, percent
from workbench.evaluation.sweeps import Point
from workbench.gui.results.questions import Results
from workbench.gui.widgets.chart import Plot, Series
from workbench.gui.widgets.theme import Colours, theme

_ERRORS = {"error": "Test error", "train_error": "Training error", "true_error": "True error"}
_CLUSTER_FIGURES = ("sse", "silhouette", "bic", "ari")


@dataclass(frozen=True)
class Curves:
    """`legend` has each line's colour, name and figure. `values` are those that a click adopts."""

    plots: Sequence[Plot]
    legend: Sequence[tuple[str, str, str]] = ()
    hint: str = ""
    values: Sequence[Any] = ()


def ranking_curves(
    results: Results, positive: int | None, current: str | None, colours: Colours
) -> Curves:
    """ROC, precision-recall and rejection. The last one's stops are the `current` model's."""
    comparison = results.comparison
    assert comparison
    roc, recall, rejection, legend, rejections = [], [], [], [], {}
    for place, (key, score) in enumerate(results.scores.items()):
        pooled, colour = score.pooled, nth_style(place).colour
        if not pooled or not (line := rankings.roc_line(pooled, positive)):
            continue
        precise = rankings.precision_recall_line(pooled, positive)
        assert precise
        roc.append(Series(score.name, colour, line.x, line.y))
        recall.append(Series(score.name, colour, precise.x, precise.y))
        legend.append((colour, score.name, f"{line.area:.3f}  {precise.area:.3f}"))
        if careful := rankings.rejection_line(pooled, comparison.rule, comparison.classes):
            rejection.append(Series(score.name, colour, careful.x, careful.y))
            rejections[key] = score, careful
    if not roc:
        return Curves(
            (), hint="These curves need test rows of two classes, and a model with scores."
        )
    ends = np.array([0.0, 1.0])
    chance = Series("Chance", colours.border, ends, ends, dashed=True)
    plots = [
        Plot("False positives", "True positives", [chance, *roc], y_range=(0, 1)),
        Plot("Recall", "Precision", recall, y_range=(0, 1)),
    ]
    hint = "The figures are the areas under the first two curves."
    if not rejections:
        return Curves(plots, legend, hint)
    score, line = rejections.get(current or "", next(iter(rejections.values())))
    assert line.thresholds is not None
    thresholds = [0.0, *line.thresholds[1:].tolist()]
    readouts = [
        f"{score.name}, rejecting below {threshold:.1%}: {percent(share)} rejected, and "
        f"{percent(error)} of the rest wrong."
        for threshold, share, error in zip(thresholds, line.x, line.y, strict=True)
    ]
    plot = Plot(
        "Rows rejected", "Error on the rest", rejection, marked=score.rejected_share or None
    )
    plots.append(replace(plot, stops=line.x.tolist(), readouts=readouts, is_clickable=True))
    return Curves(plots, legend, f"{hint} Click the third to set a reject threshold.", thresholds)


def _value_text(value: Any) -> str:
    return number_text(value) if isinstance(value, float) else str(value)


def _series(
    points: Sequence[Point], place: Callable[[Any], float], figure: str, name: str, colour: str
) -> Series:
    known = [point for point in points if figure in point.figures]

    def column(name: str) -> Any:
        return np.array([point.figures[name] for point in known])

    x = np.array([place(point.value) for point in known], float)
    band = (column("low"), column("high")) if figure == "error" else None
    return Series(name, colour, x, column(figure), dots=True, band=band)


def _error_curves(points: Sequence[Point], place: Callable[[Any], float], x_label: str) -> Curves:
    colours = theme().colours
    inks = {"error": colours.accent, "train_error": colours.muted, "true_error": colours.warning}
    series = [_series(points, place, key, name, inks[key]) for key, name in _ERRORS.items()]
    series = [each for each in series if len(each.x)]
    legend = [(each.colour, each.name, "") for each in series]
    return Curves([Plot(x_label, "Error", series[::-1])], legend)


def _readout(label: str, point: Point | None) -> str:
    figures = point.figures if point else {}
    parts = [f"{name.lower()} {percent(figures[k])}" for k, name in _ERRORS.items() if k in figures]
    parts += [
        f"{stat_heading(k)} {figure(figures[k], 3)}" for k in _CLUSTER_FIGURES if k in figures
    ]
    return f"{label}: {', '.join(parts)}" if parts else label


def sweep_curves(
    points: Sequence[Point], values: Sequence[Any], name: str, current: Any, is_clusterer: bool
) -> Curves:
    """The values are spaced evenly, as their ranges grow by steps or by factors."""
    if is_clusterer:
        accent = theme().colours.accent
        series = [
            _series(points, values.index, k, stat_heading(k), accent) for k in _CLUSTER_FIGURES
        ]
        curves = Curves([Plot(name, s.name, [s], y_range=None) for s in series if len(s.x)])
        hint = "Click to adopt a value."
    else:
        curves = _error_curves(points, values.index, name)
        hint = "Click to adopt a value. The band is the test error's 95% interval."
    by_value = {point.value: point for point in points}
    plots = [
        replace(
            plot,
            ticks=[(place, _value_text(value)) for place, value in enumerate(values)],
            stops=range(len(values)),
            readouts=[_readout(f"{name} = {_value_text(v)}", by_value.get(v)) for v in values],
            marked=values.index(current) if current in values else None,
            is_clickable=True,
        )
        for plot in curves.plots
    ]
    return Curves(plots, curves.legend, hint, values)


def learning_curves(points: Sequence[Point]) -> Curves:
    points = sorted(points, key=lambda point: point.value)
    curves = _error_curves(points, np.log, "Training rows")
    ticks = [(float(np.log(point.value)), f"{point.value:,}") for point in points]
    readouts = [_readout(f"{point.value:,} rows", point) for point in points]
    plot = replace(curves.plots[0], ticks=ticks, stops=[x for x, _ in ticks], readouts=readouts)
    hint = "If the test error is still falling at the right, more rows would help."
    return Curves([plot] if points else [], curves.legend, hint)

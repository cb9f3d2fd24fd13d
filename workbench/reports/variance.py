"""The errors of many samples as a chart: three strips of dots for each model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.charts import Axis, Chart, Series
from workbench.evaluation.variance import SampleErrors
from workbench.reports.charts import Curves, Stop, share_axis

# Each strip's name, colour, and distance from its model's tick.
_STRIPS: dict[str, tuple[str, Any, float]] = {
    "train": ("Training error", "muted", -0.26),
    "test": ("Test error", "accent", 0.0),
    "true": ("True error", "warning", 0.26),
}
_HALF_WIDTH = 0.085
_GOLDEN_RATIO = 0.6180339887


def _strip(samples: Sequence[SampleErrors], figure: str) -> tuple[Floats, Floats]:
    """Where each sample's dot is across its strip, and its error."""
    known = [each for each in samples if getattr(each, figure) is not None]
    across = np.array([each.number for each in known]) * _GOLDEN_RATIO % 1 * 2 - 1
    return across * _HALF_WIDTH, np.array([getattr(each, figure) for each in known], float)


def _readout(name: str, samples: Sequence[SampleErrors]) -> str:
    strips = ((label, _strip(samples, figure)[1]) for figure, (label, *_) in _STRIPS.items())
    parts = [
        f"{label.lower()} {errors.mean():.1%} ({errors.min():.1%} to {errors.max():.1%})"
        for label, errors in strips
        if len(errors)
    ]
    return f"{name}: {', '.join(parts)}"


def variance_curves(
    by_model: Mapping[str, Sequence[SampleErrors]], bayes_error: float | None
) -> Curves:
    """`bayes_error` is known exactly when the samples are fresh ones."""
    if not any(by_model.values()):
        return Curves()
    dots, means = [], []
    for figure, (label, colour, offset) in _STRIPS.items():
        xs, ys = [], []
        for place, samples in enumerate(by_model.values()):
            across, errors = _strip(samples, figure)
            if len(errors):
                xs.append(place + offset + across)
                ys.append(errors)
                ends = place + offset + np.array([-1.4, 1.4]) * _HALF_WIDTH
                means.append(Series("", ends, np.full(2, errors.mean()), colour))
        if xs:
            dots.append(Series(label, np.concatenate(xs), np.concatenate(ys), colour, None, "ring"))
    ends = np.array([-0.5, len(by_model) - 0.5])
    kind = "resample" if bayes_error is None else "fresh sample"
    hint = f"A ring for each {kind}, and a bar at their mean."
    if bayes_error is None:
        hint += " Each is tested on the rows that it did not draw."
    else:
        dots.append(Series("Bayes error", ends, np.full(2, bayes_error), "text", "dashed"))
        hint += " Test errors centre on the true error, but any one may be far from it."
    models = Axis("Model", includes=ends.tolist(), ticks=list(enumerate(by_model)))
    chart = Chart(f"Errors on many {kind}s", models, share_axis("Error", 0, 0.01), dots + means)
    stops = [Stop(place, _readout(*each)) for place, each in enumerate(by_model.items())]
    return Curves([(chart, stops)], hint)

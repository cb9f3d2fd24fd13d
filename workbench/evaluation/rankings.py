"""Curves from a classifier's scores on the test rows: ROC, precision-recall and rejection."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.evaluation import metrics
from workbench.evaluation.scores import PooledAnswers
from workbench.models.decisions import DecisionRule
from workbench.models.request import FitRequest

Line = tuple[Floats, Floats]

_MOST_POINTS = 1000
_GRID = np.linspace(0, 1, 501)


@dataclass(frozen=True, eq=False)
class Curve:
    """A ROC or precision-recall curve with its `area`, or a rejection curve with `thresholds`."""

    x: Floats
    y: Floats
    area: float | None = None
    thresholds: Floats | None = None


def _thinned(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(np.intp)


def _curves(
    pooled: PooledAnswers, positive: int | None, trace: Callable[[Bools, Floats], Line]
) -> list[list[Line]]:
    """For the `positive` class, or else for each, the curve of each split that has one."""
    truth, scores = pooled.truth, pooled.answers.scores
    if scores is None:
        return []
    return [
        [trace(truth[each] == code, scores[each, code]) for each in parts]
        for code in range(scores.shape[1])
        if positive in (None, code) and (parts := metrics.rankable(truth, pooled.splits, code))
    ]


def _mean(curves: list[list[Line]], measure: Callable[[Floats, Floats], Any]) -> Any:
    return np.mean([np.mean([measure(*each) for each in own], axis=0) for own in curves], axis=0)


def roc_line(pooled: PooledAnswers, positive: int | None) -> Curve | None:
    """The mean of the splits' curves: for one class, or with no `positive`, for all of them."""
    if not (curves := _curves(pooled, positive, metrics.roc_curve)):
        return None
    area = float(np.mean(list(map(metrics.area_under, curves))))
    return Curve(np.append(0, _GRID), np.append(0, _mean(curves, partial(np.interp, _GRID))), area)


def precision_recall_line(pooled: PooledAnswers, positive: int | None) -> Curve | None:
    """As `roc_line`. It is drawn in steps, so that its area is the average precision."""
    if not (curves := _curves(pooled, positive, metrics.precision_recall_curve)):
        return None
    steps = _mean(curves, lambda x, y: y[1:][np.searchsorted(x[1:], _GRID)])
    return Curve(_GRID, steps, float(_mean(curves, metrics.average_precision)))


def rejection_line(pooled: PooledAnswers, request: FitRequest) -> Curve | None:
    """The error on the answered rows against the share rejected."""
    answers = pooled.answers
    if answers.probabilities is None:
        return None
    wrong = answers.decisions(DecisionRule(request.rule.costs), request.data) != pooled.truth
    confidence = answers.probabilities.max(axis=1)
    rejected, error, thresholds = metrics.rejection_curve(wrong, confidence)
    kept = _thinned(len(rejected))
    return Curve(rejected[kept], error[kept], thresholds=thresholds[kept])

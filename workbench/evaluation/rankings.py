"""Curves from a classifier's scores on the test rows: ROC, rejection, calibration and more."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.searching import Rank
from workbench.evaluation import metrics
from workbench.models.criteria import HeldOut, rankable
from workbench.models.decisions import REJECTED, Threshold
from workbench.models.request import FitRequest

Line = tuple[Floats, Floats]

_MOST_POINTS = 1000
_CALIBRATION_BINS, _FEWEST_IN_BIN = 10, 20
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
    pooled: HeldOut, positive: int | None, trace: Callable[[Bools, Floats], Line]
) -> list[list[Line]]:
    """For the `positive` class, or else for each, the curve of each split that has one."""
    truth, scores = pooled.truth, pooled.answers.scores
    if scores is None:
        return []
    return [
        [trace(truth[each] == code, scores[each, code]) for each in parts]
        for code in range(scores.shape[1])
        if positive in (None, code) and (parts := rankable(truth, pooled.splits, code))
    ]


def _mean(curves: list[list[Line]], measure: Callable[[Floats, Floats], Any]) -> Any:
    return np.mean([np.mean([measure(*each) for each in own], axis=0) for own in curves], axis=0)


def roc_line(pooled: HeldOut, positive: int | None) -> Curve | None:
    """The mean of the splits' curves: for one class, or with no `positive`, for all of them."""
    if not (curves := _curves(pooled, positive, metrics.roc_curve)):
        return None
    area = float(np.mean(list(map(metrics.area_under, curves))))
    return Curve(np.append(0, _GRID), np.append(0, _mean(curves, partial(np.interp, _GRID))), area)


def precision_recall_line(pooled: HeldOut, positive: int | None) -> Curve | None:
    """As `roc_line`. It is drawn in steps, so that its area is the average precision."""
    if not (curves := _curves(pooled, positive, metrics.precision_recall_curve)):
        return None
    steps = _mean(curves, lambda x, y: y[1:][np.searchsorted(x[1:], _GRID)])
    return Curve(_GRID, steps, float(_mean(curves, metrics.average_precision)))


def rejection_line(pooled: HeldOut, request: FitRequest) -> Curve | None:
    """The error on the answered rows against the share rejected."""
    answers = pooled.answers
    if answers.probabilities is None:
        return None
    wrong = answers.decisions(replace(request.rule, reject=0), request.data) != pooled.truth
    confidence = answers.probabilities.max(axis=1)
    rejected, error, thresholds = metrics.rejection_curve(wrong, confidence)
    kept = _thinned(len(rejected))
    return Curve(rejected[kept], error[kept], thresholds=thresholds[kept])


@dataclass(frozen=True, eq=False)
class ThresholdSweep:
    """The figures of one class at each threshold, on the rows that get an answer, or NaN."""

    thresholds: Floats
    recall: Floats
    precision: Floats
    false_positives: Floats
    error: Floats
    cost: Floats


def threshold_sweep(pooled: HeldOut, request: FitRequest, code: int, at: Floats) -> ThresholdSweep:
    """`at` rises. The answers must be probabilities."""
    assert pooled.answers.probabilities is not None
    never = replace(request.rule, threshold=Threshold(pooled.classes[code], np.inf))
    otherwise = pooled.answers.decisions(never, request.data)
    answered, truth = otherwise != REJECTED, pooled.truth
    passed = np.searchsorted(at, pooled.answers.probabilities[:, code], "right")

    def reaching(values: Any) -> Floats:
        """The sum over the answered rows whose probability reaches each threshold."""
        return np.bincount(passed, values * answered, len(at) + 1)[::-1].cumsum()[::-1][1:]

    def total(rank: Rank) -> Floats:
        same = np.where(answered, code, REJECTED)
        below, above = (replace(pooled, decisions=d).losses_by(rank) for d in (otherwise, same))
        if below is None or above is None:
            return np.full(len(at), np.nan)
        mean: Floats = (below.sum() + reaching(above - below)) / len(truth)
        return mean

    hits, alarms = reaching(truth == code), reaching(truth != code)
    own, others = (np.sum(answered & each) for each in (truth == code, truth != code))
    with np.errstate(invalid="ignore"):
        shares = hits / own, hits / (hits + alarms), alarms / others
    return ThresholdSweep(at, *shares, total("error"), total("cost"))


def calibration_line(pooled: HeldOut, positive: int | None) -> tuple[Curve, float] | None:
    """How often a class occurs against its probability, in bins of equal size, and the mean gap.

    With no `positive`, it is each row's likeliest class.
    """
    if (table := pooled.answers.probabilities) is None or not len(table):
        return None
    codes = table.argmax(axis=1) if positive is None else np.full(len(table), positive)
    claimed = table[np.arange(len(table)), codes]
    bins = int(np.clip(len(table) // _FEWEST_IN_BIN, 2, _CALIBRATION_BINS))
    place = np.searchsorted(np.quantile(claimed, np.arange(1, bins) / bins), claimed)
    place = np.unique(place, return_inverse=True)[1]
    sizes = np.bincount(place)
    x, y = (np.bincount(place, each) / sizes for each in (claimed, pooled.truth == codes))
    return Curve(x, y), float(np.average(np.abs(x - y), weights=sizes))

"""Curves from a classifier's scores on the test rows: ROC, precision-recall and rejection."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation import metrics
from workbench.evaluation.scores import PooledAnswers
from workbench.models.decisions import DecisionRule
from workbench.models.request import FitRequest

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


def _rankable(pooled: PooledAnswers, positive: int | None) -> list[int]:
    """Those of the wanted classes that have test rows, if some other class has too."""
    present = np.flatnonzero(np.bincount(pooled.truth)).tolist()
    return [code for code in present if positive in (None, code)] if len(present) > 1 else []


def roc_line(pooled: PooledAnswers, positive: int | None) -> Curve | None:
    """One class against the rest, or with no `positive`, the mean of all the classes' curves."""
    scores, codes = pooled.answers.scores, _rankable(pooled, positive)
    if scores is None or not codes:
        return None
    curves = [metrics.roc_curve(pooled.truth == code, scores[:, code]) for code in codes]
    area = float(np.mean([np.trapezoid(y, x) for x, y in curves]))
    if len(curves) == 1:
        kept = _thinned(len(curves[0][0]))
        return Curve(curves[0][0][kept], curves[0][1][kept], area)
    mean = np.mean([np.interp(_GRID, x, y) for x, y in curves], axis=0)
    return Curve(np.append(0, _GRID), np.append(0, mean), area)


def precision_recall_line(pooled: PooledAnswers, positive: int | None) -> Curve | None:
    """As `roc_line`. It is drawn in steps, so that its area is the average precision."""
    scores, codes = pooled.answers.scores, _rankable(pooled, positive)
    if scores is None or not codes:
        return None
    curves = [metrics.precision_recall_curve(pooled.truth == c, scores[:, c]) for c in codes]
    area = float(np.mean([metrics.average_precision(*curve) for curve in curves]))
    steps = [precision[1:][np.searchsorted(recall[1:], _GRID)] for recall, precision in curves]
    return Curve(_GRID, np.mean(steps, axis=0), area)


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

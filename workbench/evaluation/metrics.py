"""Scores of a classifier's answers. Each equals scikit-learn's, which is too slow to import."""

from collections.abc import Iterable, Sequence

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints


def totals(bins: Ints, values: Floats) -> Floats:
    return np.bincount(bins, values).astype(np.float64)


def confusion_matrix(truth: Ints, decisions: Ints, n_classes: int) -> Ints:
    """True classes by row. Rejected rows are not counted."""
    cells = (truth * n_classes + decisions)[decisions >= 0]
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def shares_right(confusion: Ints, classes: Sequence[str], axis: int) -> dict[str, float | None]:
    """Each class's recall (axis 1) or precision (axis 0), or None where there is no such row."""
    counts = zip(classes, confusion.diagonal().tolist(), confusion.sum(axis).tolist(), strict=True)
    return {name: right / rows if rows else None for name, right, rows in counts}


def counts_by_threshold(hit: Bools, score: Floats) -> tuple[Ints, Ints, Floats]:
    """At each distinct score, from the highest: the hits and the others that reach it."""
    order = np.argsort(-score)
    ranked = score[order]
    last = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(score) - 1)
    hits = np.cumsum(hit[order])[last]
    return hits, last + 1 - hits, ranked[last]


def roc_curve(positive: Bools, score: Floats) -> tuple[Floats, Floats]:
    """False and true positive rates. Both kinds of row must occur."""
    hits, others, _ = counts_by_threshold(positive, score)
    return np.append(0, others / others[-1]), np.append(0, hits / hits[-1])


def precision_recall_curve(positive: Bools, score: Floats) -> tuple[Floats, Floats]:
    """Recall and precision. Some row must be positive."""
    hits, others, _ = counts_by_threshold(positive, score)
    return np.append(0, hits / hits[-1]), np.append(1, hits / (hits + others))


def average_precision(recall: Floats, precision: Floats) -> float:
    return float((np.diff(recall) * precision[1:]).sum())


def area_under(curves: Iterable[tuple[Floats, Floats]]) -> float:
    return float(np.mean([np.trapezoid(y, x) for x, y in curves]))


def rejection_curve(wrong: Bools, confidence: Floats) -> tuple[Floats, Floats, Floats]:
    """As the threshold rises: the share rejected, the error on the rest, and the threshold."""
    mistakes, right, thresholds = counts_by_threshold(wrong, confidence)
    answered = mistakes + right
    return (1 - answered / len(wrong))[::-1], (mistakes / answered)[::-1], thresholds[::-1]

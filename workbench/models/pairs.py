"""Picking the pairs of features that separate the classes best, and checking the pick."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.folds import deal_folds
from workbench.data.dataset import Dataset

MOST_PAIRS = 10
_MOST_ROWS, _MOST_CELLS = 2_000, 10_000_000
_MOST_NUMBERS, _MOST_CATEGORIES, _MOST_LEVELS = 64, 16, 12
_RIDGE = 1e-3  # of each feature's variance, so that a class with no spread still has a density
_FOLDS = 4
_STANDARD_ERRORS, _MOST_OPTIMISM = 2.5, 0.15


class Pair(NamedTuple):
    x: str
    y: str
    score: float


@dataclass(frozen=True)
class Ranking:
    """The best pairs, best first.

    Attributes:
        held_out: The score of the best pair on rows that had no part in picking it.
        holds: Whether that is above chance, and near the score on the rows that had.
    """

    pairs: list[Pair]
    held_out: float = 0.0
    holds: bool = False


def best_pairs(data: Dataset, rows: Ints | None = None) -> list[Pair]:
    """The best pairs in `rows`, or in all. Empty without two classes.

    The score is the balanced training accuracy of one Gaussian per class on two numbers, so curved
    and crossed patterns count too, or of naive Bayes on a pair with a category. Large tables are
    sampled, and of very many features only the best single ones are paired.
    """
    sample = _Sample.of(data, np.arange(len(data)) if rows is None else rows)
    return sample.best_pairs() if sample else []


def rank_pairs(data: Dataset) -> Ranking:
    """Among thousands of features some pair always looks good, so the pick is cross-validated."""
    sample = _Sample.of(data, np.arange(len(data)))
    if not sample:
        return Ranking([])
    pairs, labels = sample.best_pairs(), sample.labels
    folds, is_right = deal_folds(labels, _FOLDS, 0), np.zeros(len(labels), bool)
    for fold in np.unique(folds):
        rule = _Rule(sample, folds != fold)
        (i, j), _ = rule.ranked()[0]
        is_right[folds == fold] = rule.is_right(i, [j])[0, folds == fold]
    sizes = np.bincount(labels)
    held_out, chance = float(np.mean(np.bincount(labels, is_right) / sizes)), 1 / len(sizes)
    error = chance * np.sqrt(chance * (1 - chance) * np.sum(1 / sizes))
    enough = max(chance + _STANDARD_ERRORS * error, pairs[0].score - _MOST_OPTIMISM)
    return Ranking(pairs, held_out, bool(held_out > enough))


@dataclass(frozen=True, eq=False)
class _Sample:
    """Features × rows, of those that vary: standardised numbers, and codes with 0 for missing."""

    names: list[str]
    numbers: Floats
    categories: Ints
    labels: Ints

    @classmethod
    def of(cls, data: Dataset, rows: Ints) -> Self | None:
        features, codes = data.features, data.codes[rows]
        present = np.flatnonzero(np.bincount(codes + 1)[1:])
        if len(present) < 2 or len(features) < 2:
            return None
        each = max(min(_MOST_ROWS, _MOST_CELLS // len(features)) // len(present), _FOLDS)
        random = np.random.default_rng(0)
        members = [random.permutation(rows[codes == code])[:each] for code in present]
        rows = np.concatenate(members)
        numeric = [c for c in features if c.is_number]
        named = [c for c in features if c.levels and len(c.levels) <= _MOST_LEVELS]
        Z = np.array([c.values[rows] for c in numeric]).reshape(-1, len(rows))
        C = np.array([c.values[rows] for c in named], np.intp).reshape(-1, len(rows)) + 1
        span = np.fmax.reduce(Z, axis=1) - np.fmin.reduce(Z, axis=1)
        varies = [*(span > 0), *(np.ptp(C, axis=1) > 0)]
        names = [c.name for c, is_kept in zip(numeric + named, varies, strict=True) if is_kept]
        Z = Z[span > 0]
        Z = np.nan_to_num(Z - np.nanmean(Z, axis=1, keepdims=True)) / span[span > 0, None]
        Z /= Z.std(axis=1, keepdims=True)
        labels = np.repeat(np.arange(len(members)), list(map(len, members)))
        return cls(names, Z, C[np.ptp(C, axis=1) > 0], labels) if len(names) > 1 else None

    def best_pairs(self) -> list[Pair]:
        ranked = _Rule(self, np.ones(len(self.labels), bool)).ranked()[:MOST_PAIRS]
        return [Pair(self.names[i], self.names[j], score) for (i, j), score in ranked]


class _Rule:
    """Bayes' rule with equal priors on any pair, learned from the `training` rows of a sample."""

    def __init__(self, sample: _Sample, training: Bools) -> None:
        self._sample = sample
        members = (sample.labels[:, None] == np.unique(sample.labels)) & training[:, None]
        sizes = np.maximum(members.sum(axis=0), 1)
        self._averaging = members / sizes
        means = sample.numbers @ self._averaging
        levels = range(sample.categories.max(initial=0) + 1)
        shares = np.array([(sample.categories == each) @ self._averaging for each in levels])
        chi_squared = (shares.var(axis=2) / np.maximum(shares.mean(axis=2), 1e-12)).sum(axis=0)
        # Each feature's own −2 log-likelihood, as rows × classes.
        self._costs: dict[int, Floats] = {}
        for i in _highest(means.var(axis=1), _MOST_NUMBERS):
            squares = (sample.numbers[i][:, None] - means[i]) ** 2
            variance = (squares * self._averaging).sum(axis=0) + _RIDGE
            self._costs[i] = squares / variance + np.log(variance)
        for i in _highest(chi_squared, _MOST_CATEGORIES):
            smoothed = shares[:, i] + 1 / len(training)
            self._costs[len(means) + i] = -2 * np.log(smoothed)[sample.categories[i]]

    def ranked(self) -> list[tuple[tuple[int, int], float]]:
        weights, kept = self._averaging.mean(axis=1), list(self._costs)
        scored = [
            ((i, j), score)
            for at, i in enumerate(kept[:-1], 1)
            for j, score in zip(
                kept[at:], (self.is_right(i, kept[at:]) @ weights).tolist(), strict=True
            )
        ]
        return sorted(scored, key=lambda pair: -round(pair[1], 12))

    def is_right(self, i: int, partners: list[int]) -> Bools:
        """Partners × rows. They come after `i`, in order."""
        numbers = self._sample.numbers
        numeric = [j for j in partners if j < len(numbers)]
        answers = [
            (self._costs[i] + self._costs[j]).argmin(axis=1) for j in partners[len(numeric) :]
        ]
        if numeric:
            answers[:0] = _gaussian_answers(numbers[i], numbers[numeric], self._averaging)
        return np.asarray(np.array(answers) == self._sample.labels)


def _highest(values: Floats, most: int) -> list[int]:
    return sorted(np.argsort(-values, kind="stable")[:most].tolist())


def _gaussian_answers(x: Floats, y: Floats, averaging: Floats) -> list[Ints]:
    """Quadratic discriminants on `x` and each row of `y`, as products with a quadratic's terms."""
    terms = np.array(np.broadcast_arrays(x, y, x * x, y * y, x * y, 1.0))
    mx, my, xx, yy, xy, _ = terms @ averaging
    vx, vy, cov = xx - mx**2 + _RIDGE, yy - my**2 + _RIDGE, xy - mx * my
    determinant = vx * vy - cov**2
    a, b, c = vy / determinant, vx / determinant, -cov / determinant  # the inverse covariance
    px, py = a * mx + c * my, c * mx + b * my
    constant = mx * px + my * py + np.log(determinant)
    factors = np.array([-2 * px, -2 * py, a, b, 2 * c, constant])
    return [(terms[:, j].T @ factors[:, j]).argmin(axis=1) for j in range(len(y))]

"""What an algorithm's `fit` receives, and how it declines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.folds import deal_folds
from workbench.api.searching import Goal, Standings


class CannotFit(Exception):
    """A refusal from `fit`, in a sentence that tells the user what the data or settings lack."""


def row_order(X: Floats) -> Ints:
    """The order that sorts rows by their first column, then by their second, and so on.

    Draw random rows from `X[row_order(X)]`, and the result cannot depend on how a file was sorted.
    """
    order = np.argsort(X[:, 0])
    if np.diff(X[order, 0]).all():
        return order
    # Big-endian floats that are not negative sort as their bytes do, so one sort does every column.
    cells = np.ascontiguousarray(np.abs(X - X.min(axis=0)), ">f8")
    return np.argsort(cells.view(f"S{8 * X.shape[1]}")[:, 0], kind="stable")


@dataclass(frozen=True, eq=False)
class Units:
    """The scaling that was applied: `model value = (data value - offset) / factor`."""

    offset: Floats
    factor: Floats

    def to_data(self, X: Floats) -> Floats:
        return X * self.factor + self.offset

    def to_model(self, X: Floats) -> Floats:
        scaled = X - self.offset
        scaled /= self.factor
        return scaled

    @property
    def log_volume(self) -> float:
        """Subtract this from a log density of scaled values to get it in the data's units."""
        return float(np.log(self.factor).sum())


Outcomes = Iterator[tuple[str, Floats | str]]


def try_other(spec: str, train: "TrainingSet", X: Floats) -> Floats:
    table: Floats = train.fit_other(
        spec, train.X, train.y, train.weights, train.groups
    ).predict_proba(X)
    return table


def _try_in_turn(specs: Sequence[str], train: "TrainingSet", X: Floats) -> Outcomes:
    return ((spec, try_other(spec, train, X)) for spec in specs)


def _ignore(_: object) -> None:
    """Unlike a lambda, it can be pickled with a model."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows that are ready to learn from: numeric, complete, scaled and read-only.

    Attributes:
        X: One row per point.
        y: Each row's class as 0, 1, …; there are at least two classes, and each has a row.
            Empty for a clusterer.
        class_names: The name of each class, for explanations and notices.
        feature_names: The name of each column of `X`.
        priors: One probability per class: its share of the weight, unless the user chose others.
        units: Converts between `X` and the data's own units.
        seed: Seed all randomness with it.
        fit_other: `fit_other(spec, X, y)` fits another classifier on rows in the units of `X`.
            The result has `predict`, `predict_proba` (votes of 0 and 1 where the model has no
            probabilities), `graph`, `notices`, `used_columns`, and these classes and `categories`.
            A fourth argument gives the rows' weights, and a fifth their groups.
        categories: For each feature of text, or of just 0 and 1, the columns of `X` that stand for
            its categories. A lone column tells two apart.
        weights: How much each row counts, or None if they all count alike.
        groups: A number for each row, shared by rows that no split may part: those of one
            subject, and copies. None if any split will do.
        goal: The user's score and costs, for an algorithm that `searches`.
        try_others: `try_others(specs, train, X)` fits each classifier to `train`, which comes from
            `take`. It yields each spec, in any order, with its probabilities for `X`, or with a
            sentence on why it failed. Each fit has its own time limit, and none is made twice.
        report: Shows a search's `Standings` so far on the leaderboard.
    """

    X: Floats
    y: Ints
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...]
    priors: Floats
    units: Units
    seed: int
    fit_other: Callable[..., Any]
    categories: tuple[range, ...] = ()
    weights: Floats | None = None
    groups: Ints | None = None
    goal: Goal = field(default_factory=Goal)
    try_others: Callable[[Sequence[str], "TrainingSet", Floats], Outcomes] = _try_in_turn
    report: Callable[[Standings], None] = _ignore

    @property
    def n_classes(self) -> int:
        return len(self.class_names)

    def take(self, rows: Ints | Bools) -> Self:
        """Some of a classifier's rows. Classes keep their numbers, even if one is left no row."""
        weights = None if self.weights is None else self.weights[rows]
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], weights=weights, groups=groups)

    def order(self) -> Ints:
        """Where each of the rows `in_order` stands here."""
        groups = () if self.groups is None else (self.groups,)
        return row_order(np.column_stack([self.X, self.y, *groups]))

    def in_order(self) -> Self:
        """A classifier's rows in `row_order`, with equal rows by class."""
        ordered = self.take(self.order())
        if ordered.groups is None:
            return ordered
        _, firsts, numbers = np.unique(ordered.groups, return_index=True, return_inverse=True)
        return replace(ordered, groups=firsts[numbers])

    def folds(self, count: int) -> Ints:
        """Each row's fold, as 0, 1, …. Classes are spread evenly, and a group is never split.

        With too few rows or groups there are fewer folds. Call it on rows that are `in_order`.
        """
        return deal_folds(self.y, count, self.seed, self.groups)

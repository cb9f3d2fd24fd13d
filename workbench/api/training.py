"""What an algorithm's `fit` receives, and how it declines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.api.arrays import Floats, Ints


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
            A fourth argument gives the rows' weights.
        categories: For each feature of text, or of just 0 and 1, the columns of `X` that stand for
            its categories. A lone column tells two apart.
        weights: How much each row counts, or None if they all count alike.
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

    @property
    def n_classes(self) -> int:
        return len(self.class_names)

    def in_order(self) -> Self:
        """A classifier's rows in `row_order`, with equal rows by class."""
        order = row_order(np.column_stack([self.X, self.y]))
        weights = None if self.weights is None else self.weights[order]
        return replace(self, X=self.X[order], y=self.y[order], weights=weights)

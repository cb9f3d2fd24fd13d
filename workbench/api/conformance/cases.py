"""The datasets of the check: ordinary ones, and what the first few clicks of a drawing give."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.api.arrays import Floats, Ints
from workbench.api.models import Kind
from workbench.api.training import TrainingSet, Units


@dataclass(frozen=True, eq=False)
class Case:
    """One dataset. If it `is_ordinary` it must be fitted, and otherwise it may be refused."""

    name: str
    X: Floats
    y: Ints
    is_ordinary: bool

    @property
    def n_classes(self) -> int:
        return len(np.unique(self.y))

    def training_set(self) -> TrainingSet:
        """A fresh copy, read-only as in the program."""
        X, y, width = self.X.copy(), self.y.copy(), self.X.shape[1]
        X.flags.writeable = y.flags.writeable = False
        return TrainingSet(
            X=X,
            y=y,
            class_names=tuple("ABC"[: self.n_classes]),
            feature_names=tuple(f"x{column + 1}" for column in range(width)),
            priors=np.bincount(y) / max(len(y), 1),
            units=Units(np.full(width, 10.0), np.full(width, 2.0)),
            seed=1,
            fit_other=lambda spec, X, y, weights=None, groups=None: _StandIn(X, y, self.n_classes),
        )

    def queries(self) -> Floats:
        """Training rows, new points among them, and points as far off as a zoomed-out view."""
        nearby = np.random.default_rng(0).normal(size=(13, self.X.shape[1]))
        return np.vstack([self.X[:: len(self.X) // 10 + 1], nearby, 100 * nearby[:4]])


@dataclass(frozen=True, eq=False)
class _StandIn:
    """The answer to `fit_other` for every spec, so that the check needs no other plugin: 1-NN."""

    X: Floats
    y: Ints
    n_classes: int
    notices: tuple[str, ...] = ()

    @property
    def used_columns(self) -> range:
        return range(self.X.shape[1])

    def predict(self, X: Floats) -> Ints:
        nearest: Ints = np.square(X[:, None] - self.X).sum(axis=2).argmin(axis=1)
        return self.y[nearest]

    def predict_proba(self, X: Floats) -> Floats:
        return np.eye(self.n_classes)[self.predict(X)]


def cases(kind: Kind) -> list[Case]:
    """A clusterer gets the same rows without their classes."""
    random = np.random.default_rng(0)

    def case(name: str, rows: ArrayLike, y: ArrayLike, is_ordinary: bool = False) -> Case:
        X = np.array(rows, np.float64)
        X -= X.mean(axis=0)
        X /= X.std() or 1
        classes = np.array(y if kind == "classifier" else [], np.intp)
        return Case(name, X, classes, is_ordinary)

    def blobs(sizes: list[int], width: int) -> tuple[Floats, Ints]:
        y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
        centres = 3.0 * np.cos(np.outer(np.arange(len(sizes)), np.arange(1, width + 1) * 2))
        return centres[y] + random.normal(size=(len(y), width)), y

    line, halves = np.arange(12.0), np.repeat([0, 1], 6)
    found = [
        case("two groups", *blobs([25, 20], 2), is_ordinary=True),
        case("three groups, four features", *blobs([24, 18, 18], 4), is_ordinary=True),
        case("one feature", *blobs([15, 15], 1)),
        case("two points", [[0, 0], [1, 2]], [0, 1]),
        case("a group of one point", *blobs([12, 1, 12], 2)),
        case("points on a line", np.column_stack([line, 2 * line]), halves),
        case("a constant feature", np.column_stack([line, np.ones(12)]), halves),
        case("stacked duplicates", np.column_stack([halves, halves]), halves),
        case("all points the same", np.ones((6, 2)), [0, 1] * 3),
        case("more features than rows", *blobs([3, 3], 9)),
    ]
    return found if kind == "classifier" else [*found, case("one point", [[1, 2]], [0])]

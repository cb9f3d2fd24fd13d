"""A pipeline: the fitted steps between a table's rows and a model's own space."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.training import Units


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """The training rows as one step hands them to the next. `TrainingSet` explains the fields.

    A step may change the columns and the `weights`, but keeps the rows. `classes` are the
    dataset's codes, and `units` is the latest scaling.
    """

    X: Floats
    classes: Ints
    names: tuple[str, ...]
    categories: tuple[range, ...]
    units: Units
    weights: Floats | None = None

    def take(self, rows: Ints) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X[rows], classes=self.classes[rows], weights=weights)


@dataclass(frozen=True, eq=False)
class Transform:
    """One fitted step. A step that loses what its columns meant has no `inverse`."""

    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats] | None = None


UNCHANGED = Transform(np.asarray, np.asarray)
Learner = Callable[[TrainingRows], tuple[Transform, TrainingRows]]


@dataclass(frozen=True, eq=False)
class Pipeline:
    steps: tuple[Transform, ...]
    units: Units

    @classmethod
    def learn(cls, learners: Iterable[Learner], rows: TrainingRows) -> tuple[Self, TrainingRows]:
        """Fit each step to what the last one gave, and so to training rows alone."""
        steps = []
        for learn in learners:
            step, rows = learn(rows)
            steps.append(step)
        return cls(tuple(steps), rows.units), rows

    def __call__(self, matrix: Floats) -> Floats:
        for step in self.steps:
            matrix = step.forward(matrix)
        return matrix

    @property
    def has_inverse(self) -> bool:
        return all(step.inverse for step in self.steps)

    def inverse(self, X: Floats) -> Floats:
        """Encoded rows in the data's units, from positions in the model's space."""
        for step in reversed(self.steps):
            assert step.inverse
            X = step.inverse(X)
        return X

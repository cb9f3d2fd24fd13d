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
class Take:
    """Keeps some `columns`. The way back takes the others from the row `rest`, if there is one."""

    columns: Ints
    rest: Floats | None = None

    def forward(self, matrix: Floats) -> Floats:
        return matrix[:, self.columns]

    def inverse(self, X: Floats) -> Floats:
        assert self.rest is not None
        matrix = np.tile(self.rest, (*X.shape[:-1], 1))
        matrix[..., self.columns] = X
        return matrix


@dataclass(frozen=True, eq=False)
class Fill:
    """Puts each column's one of `values` where it has NaN."""

    values: Floats

    def forward(self, matrix: Floats) -> Floats:
        missing = np.isnan(matrix)
        return np.where(missing, self.values, matrix) if missing.any() else matrix

    def inverse(self, X: Floats) -> Floats:
        return X


@dataclass(frozen=True, eq=False)
class Widen:
    """Makes "missing" one more category of each feature in `gappy`, in a last column of its own.

    A feature of one column, x, becomes x, 1 − x and missing. `places` has each old column's new
    place, and then the width.
    """

    gappy: tuple[range, ...]
    places: Ints

    def forward(self, matrix: Floats) -> Floats:
        wide = np.zeros((len(matrix), self.places[-1]))
        wide[:, self.places[:-1]] = matrix
        for span in self.gappy:
            own = wide[:, self.places[span.start] : self.places[span.stop]]
            if len(span) == 1:
                own[:, 1] = 1 - own[:, 0]
            own[np.isnan(own[:, 0])] = np.arange(own.shape[1]) == own.shape[1] - 1
        return wide

    def inverse(self, X: Floats) -> Floats:
        return X[..., self.places[:-1]]


@dataclass(frozen=True, eq=False)
class Rescale:
    """`(x − units.offset) / units.factor`, column by column."""

    units: Units

    def forward(self, matrix: Floats) -> Floats:
        return self.units.to_model(matrix)

    def inverse(self, X: Floats) -> Floats:
        return self.units.to_data(X)


@dataclass(frozen=True, eq=False)
class Project:
    """`x @ axes + shift`. The way back, `z @ basis + origin`, lands on the flat that they span."""

    axes: Floats
    shift: Floats
    basis: Floats
    origin: Floats

    def forward(self, matrix: Floats) -> Floats:
        return matrix @ self.axes + self.shift

    def inverse(self, X: Floats) -> Floats:
        return X @ self.basis + self.origin


Step = Take | Fill | Widen | Rescale | Project
# One that changes no cell gives no step.
Learner = Callable[[TrainingRows], tuple[Step | None, TrainingRows]]


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Steps as plain data, in order. `units` is the last scaling."""

    steps: tuple[Step, ...]
    units: Units

    @classmethod
    def learn(cls, learners: Iterable[Learner], rows: TrainingRows) -> tuple[Self, TrainingRows]:
        """Fit each step to what the last one gave, and so to training rows alone."""
        steps = []
        for learn in learners:
            step, rows = learn(rows)
            if step:
                steps.append(step)
        return cls(tuple(steps), rows.units), rows

    def __call__(self, matrix: Floats) -> Floats:
        for step in self.steps:
            matrix = step.forward(matrix)
        return matrix

    @property
    def has_inverse(self) -> bool:
        return not any(isinstance(step, Take) and step.rest is None for step in self.steps)

    def inverse(self, X: Floats) -> Floats:
        """Encoded rows in the data's units, from positions in the model's space."""
        for step in reversed(self.steps):
            X = step.inverse(X)
        return X

"""A pipeline: the fitted steps between a table's rows and a model's own space."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.extensions.steps import Transform
from workbench.api.training import Units
from workbench.jobs.errors import ModelError, blamed_on


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """The training rows as one step hands them to the next. `TrainingSet` explains the fields.

    A step may change the columns and the `weights`, but keeps the rows. `classes` are the
    dataset's codes, and `units` is the latest scaling. `features` has the columns of `X` that
    stand for each of the table's own. `opposites` names the category that a lone column's 0 means.
    """

    X: Floats
    classes: Ints
    names: tuple[str, ...]
    features: Mapping[str, range]
    categories: tuple[range, ...]
    units: Units
    weights: Floats | None = None
    opposites: Mapping[str, str] = field(default_factory=dict)

    def take(self, rows: Ints) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X[rows], classes=self.classes[rows], weights=weights)

    def moved(self, X: Floats, names: tuple[str, ...], places: Ints) -> Self:
        """With other columns. `places` has where each old one's now begin, and then the width."""
        at = places.tolist()
        features = {name: range(at[s.start], at[s.stop]) for name, s in self.features.items()}
        categories = (range(at[span.start], at[span.stop]) for span in self.categories)
        return replace(
            self,
            X=X,
            names=names,
            features={name: span for name, span in features.items() if span},
            categories=tuple(filter(None, categories)),
        )

    def on_axes(self, X: Floats, names: tuple[str, ...]) -> Self:
        """With new columns of numbers, each a feature of its own."""
        features = {name: range(at, at + 1) for at, name in enumerate(names)}
        return replace(self, X=X, names=names, features=features, categories=())


@dataclass(frozen=True, eq=False)
class Take:
    """Keeps some `columns` out of `width`. The way back has zeros for the others."""

    columns: Ints
    width: int

    def forward(self, matrix: Floats) -> Floats:
        return matrix[:, self.columns]

    def inverse(self, X: Floats) -> Floats:
        matrix = np.zeros((*X.shape[:-1], self.width))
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


@dataclass(frozen=True, eq=False)
class Opaque:
    """A plugin's own step, of which nothing is known but what it gives. It has no way back."""

    fitted: Transform
    blame: str

    def forward(self, matrix: Floats) -> Floats:
        with blamed_on(self.blame, "transform"):
            X = np.asarray(self.fitted.transform(matrix.copy()), np.float64)
        if X.ndim != 2 or len(X) != len(matrix) or not X.shape[1]:
            raise ModelError(f"{self.blame} gave the shape {X.shape} for {len(matrix)} rows.")
        if not np.isfinite(X).all():
            raise ModelError(f"{self.blame} gave a value that is NaN or infinite.")
        return X

    def inverse(self, X: Floats) -> Floats:
        raise ModelError(f"{self.blame} has no way back to the table's columns.")


Step = Take | Fill | Widen | Rescale | Project | Opaque
# One that changes no cell gives no step.
Learner = Callable[[TrainingRows], tuple[Step | None, TrainingRows]]


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Steps as plain data, in order. `units` is the last scaling, of the columns in `names`."""

    steps: tuple[Step, ...]
    units: Units
    names: tuple[str, ...] = ()

    @classmethod
    def learn(cls, learners: Iterable[Learner], rows: TrainingRows) -> tuple[Self, TrainingRows]:
        """Fit each step to what the last one gave, and so to training rows alone."""
        steps = []
        for learn in learners:
            step, rows = learn(rows)
            if step:
                steps.append(step)
        return cls(tuple(steps), rows.units, rows.names), rows

    def __call__(self, matrix: Floats) -> Floats:
        for step in self.steps:
            matrix = step.forward(matrix)
        return matrix

    @property
    def has_inverse(self) -> bool:
        """Whether `inverse` has something to say of every column."""
        return not any(isinstance(step, Take | Opaque) for step in self.steps)

    @property
    def projects(self) -> bool:
        """Whether the model sees new columns in place of the table's."""
        return any(isinstance(step, Project | Opaque) for step in self.steps)

    @property
    def is_opaque(self) -> bool:
        return any(isinstance(step, Opaque) for step in self.steps)

    @property
    def flattens(self) -> bool:
        """Whether it projects onto fewer axes than there were, so rows do not come back whole."""
        return any(isinstance(s, Project) and len(s.basis) < len(s.axes) for s in self.steps)

    def inverse(self, X: Floats) -> Floats:
        """Encoded rows in the data's units, from positions in the model's space."""
        for step in reversed(self.steps):
            X = step.inverse(X)
        return X

"""What the models made of scikit-learn's trees share."""

import warnings
from typing import Any

import numpy as np

from workbench.api import Floats, Tensor, TrainingSet, Units, parameter
from workbench_builtin.shared.kernels import SINGLE_FAR
from workbench_builtin.shared.rules import LargestWins
from workbench_builtin.shared.tables import FAR
from workbench_builtin.trees.nodes import Nodes, sum_of_leaves

# A few times the rounding of single precision.
ROUNDING = 5e-7


def leaf_size(default: int | None, unset: str = "") -> Any:
    return parameter(
        default,
        f"The fewest training rows in a leaf. More give a smoother boundary. {unset}".strip(),
        label="Rows per leaf",
        ge=1,
        le=1_000_000,
        slider=(1, 100),
        log=True,
        search=(50, 20, 10, 5, 2, 1),
    )


def typical_units(X: Floats) -> Units:
    """Each column's median, and its median distance from that among the rows that differ.

    Trees split in single precision. In these units neither an offset nor an outlier uses it up.
    """
    median = np.sort(X, axis=0)[len(X) // 2]
    distances = np.sort(np.abs(X - median), axis=0)
    halfway = np.minimum(((distances == 0).sum(axis=0) + len(X)) // 2, len(X) - 1)
    spread = distances[halfway, np.arange(X.shape[1])]
    return Units(median, np.where(spread > 0, spread, 1.0))


def settle_ties(tree: Any) -> None:
    """Send a value that is exactly on a threshold to the left, however it was rounded."""
    tree.threshold[:] += ROUNDING * (1 + np.abs(tree.threshold))


def condition(training: TrainingSet, inner: Units, column: int, cut: float, is_above: bool) -> str:
    """What holds of the rows on one side of a cut in `inner` units, in the data's own terms."""
    name = training.feature_names[column]
    if any(column in span for span in training.categories):
        feature, equals, level = name.partition("=")
        if equals:
            return f"{feature} {'is' if is_above else 'is not'} {level}"
        return f"{name}: {'yes' if is_above else 'no'}"
    unit = inner.factor[column] * training.units.factor[column]
    value = training.units.to_data(inner.to_data(np.array(cut)))[column]
    # Every digit that rounding has not touched, however large the offset is.
    digits = -int(np.ceil(np.log10(4 * ROUNDING * (1 + abs(cut)) * unit)))
    return f"{name} {'>' if is_above else '≤'} {round(float(value), digits) + 0.0:.15g}"


class Trees(LargestWins):
    """A fitted scikit-learn `estimator`, which sees rows in `inner` units."""

    def __init__(self, training: TrainingSet, estimator: Any) -> None:
        self.given = training
        super().__init__(training := training.in_order())
        self.inner = typical_units(training.X)
        self.estimator = estimator.set_params(random_state=training.seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator.fit(self.inputs(training.X), training.y, training.weights)

    def inputs(self, X: Floats) -> Floats:
        return self.inner.to_model(X.clip(-FAR, FAR)).clip(-SINGLE_FAR, SINGLE_FAR)

    def discriminants(self, X: Floats) -> Floats:
        if not len(X):
            return np.empty((self.training.n_classes, 0))
        table: Floats = self.estimator.predict_proba(self.inputs(X)).T
        return table

    def predict_proba(self, X: Floats) -> Floats:
        return self.tabulate(X).T

    def inputs_graph(self, X: Tensor) -> Tensor:
        scaled = (X - self.inner.offset) / self.inner.factor
        return scaled.apply("Max", -SINGLE_FAR).apply("Min", SINGLE_FAR)

    def graph(self, X: Tensor) -> Tensor:
        estimators = getattr(self.estimator, "estimators_", [self.estimator])
        rounded = self.inputs_graph(X).astype(np.float32).astype(float)
        return sum_of_leaves(rounded, [Nodes.of(e.tree_) for e in estimators]) / len(estimators)

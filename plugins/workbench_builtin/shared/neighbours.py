"""Finding the training rows nearest to a point, under a choice of metric."""

import os
from typing import Literal

import numpy as np

from workbench.api import Floats, Ints, Units
from workbench_builtin.shared.gaussians import ridge, whiteners
from workbench_builtin.shared.tables import blockwise, columns, middle, nearness
from workbench_builtin.shared.wording import distance_unit

Metric = Literal["euclidean", "manhattan", "chebyshev", "mahalanobis", "hamming"]

SCIPY_NAMES = {"manhattan": "cityblock", "mahalanobis": "euclidean"}
MINKOWSKI_POWERS = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf}
# Beyond this many features a k-d tree visits most of its leaves, and matrix products are quicker.
TREE_FEATURES = 8
# Unlike those of BLAS, the tree's threads end with the query and leave nothing spinning.
MOST_THREADS, POINTS_PER_THREAD = 4, 600
# Up to this many neighbours, finding the best again and again is quicker than sorting.
FEW_NEIGHBOURS = 24


class Space:
    """Coordinates in which a metric is one of SciPy's plain ones, called `name`."""

    def __init__(self, X: Floats, metric: Metric) -> None:
        self.name = SCIPY_NAMES.get(metric, metric)
        self.origin = middle(X)
        self.whitener = None
        if metric == "mahalanobis":
            centred = X - self.origin
            self.whitener = whiteners(centred.T @ centred / len(X) + np.diag(ridge(X)))

    def __call__(self, X: Floats) -> Floats:
        return X if self.whitener is None else (X - self.origin) @ self.whitener.T

    def distances(self, X: Floats, placed: Floats) -> Floats:
        """From each row of `X` to each of the rows that are already in this space."""
        from scipy.spatial.distance import cdist

        table: Floats = cdist(self(X), placed, self.name)
        return table

    def unit(self, units: Units) -> tuple[str, float]:
        """As `distance_unit`, except that Mahalanobis and Hamming distances have no units."""
        is_pure_number = self.whitener is not None or self.name == "hamming"
        return ("Distance", 1.0) if is_pure_number else distance_unit(units)


class Neighbours:
    def __init__(self, X: Floats, metric: Metric, k: int) -> None:
        self.space, self.k = Space(X, metric), k
        self.X = self.space(X)
        self.tree = None
        if self.space.name in MINKOWSKI_POWERS and X.shape[1] <= TREE_FEATURES:
            from scipy.spatial import cKDTree

            self.tree = cKDTree(self.X, balanced_tree=False)
        else:
            self.origin = middle(self.X)
            self.weights = np.ascontiguousarray(nearness(self.X - self.origin).T)

    def nearest(self, X: Floats) -> Ints:
        """k × points: the indexes of each point's neighbours, the nearest first."""
        if self.tree is None:
            return blockwise(self._by_comparing_all, X, len(self.X))
        power = MINKOWSKI_POWERS[self.space.name]
        threads = min(MOST_THREADS, os.cpu_count() or 1, 1 + len(X) // POINTS_PER_THREAD)
        found: Ints = self.tree.query(self.space(X), self.k, p=power, workers=threads)[1]
        return np.ascontiguousarray(found.reshape(len(X), self.k).T)

    def _by_comparing_all(self, X: Floats) -> Ints:
        if self.space.name == "euclidean":
            closeness = columns(self.space(X), self.origin).T @ self.weights
        else:
            closeness = -self.space.distances(X, self.X)
        if self.k > FEW_NEIGHBOURS:
            best = np.argpartition(-closeness, self.k - 1, axis=1)[:, : self.k]
            order = np.argsort(-np.take_along_axis(closeness, best, axis=1), axis=1, kind="stable")
            return np.take_along_axis(best, order, axis=1).T
        found, each = np.empty((self.k, len(X)), np.intp), np.arange(len(X))
        for place in found:
            closeness.argmax(axis=1, out=place)
            closeness[each, place] = -np.inf
        return found

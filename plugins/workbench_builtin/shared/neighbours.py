"""Finding the training rows nearest to a point, under a choice of metric."""

import os
from typing import Literal

import numpy as np

from workbench.api import Floats, Ints, Tensor, Units
from workbench_builtin.shared.gaussians import check_room, ridge, whiteners
from workbench_builtin.shared.tables import blockwise, columns, middle, nearness
from workbench_builtin.shared.wording import DistanceUnit, distance_formula, distance_unit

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
        self.metric, self.name = metric, SCIPY_NAMES.get(metric, metric)
        self.origin = middle(X)
        self.whitener = None
        if metric == "mahalanobis":
            check_room(2, X.shape[1])  # The covariance, and its whitener.
            centred = X - self.origin
            self.whitener = whiteners(centred.T @ centred / len(X) + np.diag(ridge(X)))

    def __call__(self, X: Floats) -> Floats:
        return X if self.whitener is None else (X - self.origin) @ self.whitener.T

    def distances(self, X: Floats, placed: Floats) -> Floats:
        """From each row of `X` to each of the rows that are already in this space."""
        from scipy.spatial.distance import cdist

        table: Floats = cdist(self(X), placed, self.name)
        return table

    def ring(self, point: Floats, placed: Floats) -> Floats:
        """In two features, the places that are as far from one row as the farthest of `placed`."""
        angles = np.linspace(0, 2 * np.pi, 129)
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        lengths = self.distances(self.origin + ways, self(self.origin[None]))
        ring: Floats = point + ways * self.distances(point, placed).max() / lengths
        return ring

    def graph(self, x: Tensor, placed: Floats) -> Tensor:
        """The `distances` from one row, give or take a constant factor."""
        x = x if self.whitener is None else (x - self.origin) @ self.whitener.T
        gaps = abs(x - placed)
        if self.name == "euclidean":
            return (gaps * gaps).sum(1).apply("Sqrt").reshape(1, -1)
        gaps = (gaps > 0).astype(float) if self.name == "hamming" else gaps
        return (gaps.max(1) if self.name == "chebyshev" else gaps.sum(1)).reshape(1, -1)

    def unit(self, units: Units) -> DistanceUnit:
        """As `distance_unit`, except that Mahalanobis and Hamming distances have no units."""
        is_pure_number = self.whitener is not None or self.name == "hamming"
        return DistanceUnit() if is_pure_number else distance_unit(units)

    def formula(self, units: Units) -> str:
        return distance_formula(self.metric, self.unit(units))


class Neighbours:
    def __init__(self, X: Floats, space: Space) -> None:
        self.space, self.X = space, space(X)
        self.tree = None
        if self.space.name in MINKOWSKI_POWERS and X.shape[1] <= TREE_FEATURES:
            from scipy.spatial import cKDTree

            self.tree = cKDTree(self.X, balanced_tree=False)
        else:
            self.origin = middle(self.X)
            self.weights = np.ascontiguousarray(-nearness(self.X - self.origin).T)

    def nearest(self, X: Floats, k: int) -> tuple[Ints, Floats]:
        """k × points: each point's neighbours, the nearest first, and how remote they are.

        Remoteness rises with distance, and its rounding error is small beside its own size.
        """
        if self.tree is None:
            both = blockwise(lambda rows: self._by_comparing_all(rows, k), X, len(self.X))
            return both[0].astype(np.intp), both[1]
        power = MINKOWSKI_POWERS[self.space.name]
        threads = min(MOST_THREADS, os.cpu_count() or 1, 1 + len(X) // POINTS_PER_THREAD)
        distances, found = self.tree.query(self.space(X), k, p=power, workers=threads)
        return found.reshape(len(X), k).T.copy(), distances.reshape(len(X), k).T.copy()

    def _by_comparing_all(self, X: Floats, k: int) -> Floats:
        if self.space.name == "euclidean":
            # This is ½ (distance² − |x|²), so adding |x|² makes it positive.
            points = columns(self.space(X), self.origin)
            table, lift = points.T @ self.weights, np.einsum("dn,dn->n", points[:-1], points[:-1])
        else:
            table, lift = self.space.distances(X, self.X), np.zeros(len(X))
        each = np.arange(len(X))
        if k > FEW_NEIGHBOURS:
            found = np.argpartition(table, k - 1, axis=1)[:, :k].T
            found = np.take_along_axis(found, np.argsort(table[each, found], axis=0), axis=0)
            return np.array([found, table[each, found] + lift])
        both = np.empty((2, k, len(X)))
        for place in range(k):
            found = table.argmin(axis=1)
            both[:, place] = found, table[each, found] + lift
            table[each, found] = np.inf
        return both

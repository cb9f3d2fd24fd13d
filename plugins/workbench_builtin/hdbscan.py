"""HDBSCAN: clusters are the dense regions that last longest as the density asked of them rises.

A point's core distance is the radius that holds `min_samples` points, itself included.
scikit-learn labels the training points. Any other point joins the cluster of the nearest one if it
is within that one's core distance, and is otherwise noise.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Ints,
    Params,
    Path,
    Row,
    TrainingSet,
    hookimpl,
    parameter,
    row_order,
)
from workbench_builtin.shared.tables import FAR
from workbench_builtin.shared.wording import MOST_ROWS, counted, distance_formula, distance_unit

NOISE = -1
POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


class HdbscanParams(Params):
    min_cluster_size: int | None = parameter(
        None,
        "A smaller group is noise, or part of another. By default √rows / 2, and at least 5.",
        label="Least size",
        ge=2,
        slider=(2, 200),
        log=True,
    )
    min_samples: int | None = parameter(
        None,
        "How many near points make a place dense. More gives more noise. By default ln rows.",
        label="Neighbours",
        ge=1,
        le=1000,
        slider=(1, 50),
        log=True,
    )
    selection: Literal["lasting", "finest"] = parameter(
        "lasting", "Keep the clusters that last longest, or split them as far as they go."
    )
    metric: Literal["euclidean", "manhattan", "chebyshev"] = parameter(
        "euclidean", "How the distance between two points is measured.", advanced=True
    )
    allow_one: bool = parameter(
        False, "Let the answer be a single cluster with noise around it.", advanced=True
    )


class Hdbscan:
    def __init__(self, training: TrainingSet, params: HdbscanParams) -> None:
        from scipy.spatial import cKDTree
        from sklearn.cluster import HDBSCAN

        X, n = training.X, len(training.X)
        size = params.min_cluster_size or max(5, round(n**0.5 / 2))
        samples = min(params.min_samples or max(2, round(np.log(n))), n)
        self.training, self.metric = training, params.metric
        self.power, self.notices = POWERS[params.metric], []
        # Equal distances are settled by the order of the rows, so that must not be the table's.
        self.points = X[row_order(X)]
        self.tree, self.groups = cKDTree(self.points), np.full(n, NOISE)
        self.core_distances = self.tree.query(self.points, [samples], p=self.power)[0][:, 0]
        if n >= size:
            self.groups = HDBSCAN(
                min_cluster_size=size,
                min_samples=samples,
                metric=params.metric,
                cluster_selection_method="eom" if params.selection == "lasting" else "leaf",
                allow_single_cluster=params.allow_one,
                copy=True,
            ).fit_predict(self.points)
        self.labels = self.predict(X)
        self.stats = self.in_use = {"min_cluster_size": size, "min_samples": samples}
        if self.labels.max() == NOISE:
            self.notices.append(f"No dense groups of {size:,} points or more stand apart.")

    def _nearest(self, X: Floats) -> tuple[Floats, Ints]:
        distances, rows = self.tree.query(X.clip(-FAR, FAR), p=self.power)
        return distances, rows

    def predict(self, X: Floats) -> Ints:
        distances, rows = self._nearest(X)
        return np.where(distances <= self.core_distances[rows], self.groups[rows], NOISE)

    def explain(self, x: Floats) -> Explanation:
        distances = np.linalg.norm(self.points - x.clip(-FAR, FAR), self.power, axis=1)
        order = np.concatenate([self._nearest(x[None])[1], np.argsort(distances, kind="stable")])
        firsts = np.sort(np.unique(self.groups[order], return_index=True)[1])
        nearest = order[firsts[:MOST_ROWS]]
        unit = distance_unit(self.training.units)
        figures = np.c_[distances[nearest], self.core_distances[nearest]] * unit.factor
        rows = list(map(Row, figures.tolist(), self.groups[nearest].tolist()))
        winner = int(self.predict(x[None])[0])
        if winner != NOISE:
            summary = "The point is within the nearest row's, and joins its cluster."
        elif rows[0].group == NOISE:
            summary = "The nearest row lies where rows are sparse, so both are noise."
        else:
            summary = "The point is beyond the nearest row's, so it is noise."
        spoke = Path(np.array([x, self.points[nearest[0]]]), None if winner == NOISE else winner)
        others = counted(int(self.stats["min_samples"]), "row")
        return Explanation(
            winner,
            f"These are each cluster's nearest rows. {distance_formula(self.metric, unit)} A row's "
            f"core distance reaches {others}, itself among them. {summary}",
            [unit.heading, "Its core distance"],
            rows,
            [spoke],
            points=self.points[nearest],
            is_scaled=unit.is_scaled,
        )


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="hdbscan",
            name="HDBSCAN",
            family="Densities",
            summary="Dense regions of any shape, and noise.",
            kind="clusterer",
            fit=Hdbscan,
            params=HdbscanParams,
            max_rows=30_000,
            help="HDBSCAN finds regions where points are dense, parted by regions where they are "
            "sparse. Its clusters may have any shape, and it finds their number itself. Points in "
            "the sparse regions belong to no cluster: they are noise, and are drawn in grey.",
        )
    ]

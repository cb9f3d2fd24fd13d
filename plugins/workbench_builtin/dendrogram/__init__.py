"""Hierarchical clustering: grow a tree of nested clusters, and cut it into k."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Ints,
    Mark,
    Panel,
    PanelRenderer,
    Params,
    Path,
    Renderer,
    RowNames,
    Section,
    Step,
    TrainingSet,
    hookimpl,
    parameter,
    row_order,
)
from workbench_builtin.dendrogram.building import agglomerate, divide
from workbench_builtin.dendrogram.matrix import distance_parts
from workbench_builtin.dendrogram.tree import Tree
from workbench_builtin.shared import seeding
from workbench_builtin.shared.centres import squared_error
from workbench_builtin.shared.neighbours import Metric, Space
from workbench_builtin.shared.tables import FAR, one_hot
from workbench_builtin.shared.wording import counted, leading, spokes, table_of

PANEL = "dendrogram"
MOST_NAMED = 30
METRIC_HELP = "How the distance between two points is measured."
# The other linkages work with means, which suit only straight-line distances.
ANY_METRIC = ["single", "complete", "average"]


class DivisiveParams(Params):
    k: int = seeding.cluster_count()
    metric: Metric = parameter("euclidean", METRIC_HELP)


class AgglomerativeParams(Params):
    k: int = seeding.cluster_count()
    linkage: Literal["single", "complete", "average", "centroid", "ward"] = parameter(
        "ward",
        "The distance between clusters: that of the nearest pair, the farthest pair, the average "
        "pair or the means, or the rise in squared error.",
    )
    metric: Metric = parameter("euclidean", METRIC_HELP, only_if={"linkage": ANY_METRIC})


class Cut:
    """A tree cut into k. `linkage` is None for a divisive one."""

    def __init__(
        self,
        training: TrainingSet,
        space: Space,
        tree: Tree,
        k: int,
        most: int,
        linkage: str | None,
    ) -> None:
        self.training, self.space, self.tree, self.k, self.most = training, space, tree, k, most
        self.linkage = linkage

    @cached_property
    def labels(self) -> Ints:
        return self.tree.clusters(self.k)[: self.tree.n]

    @property
    def heights(self) -> Floats:
        return np.sort(self.tree.heights)

    @cached_property
    def stats(self) -> dict[str, float]:
        X, members = self.training.X, one_hot(self.labels, self.k)
        return {"sse": squared_error(X, members @ X / members.sum(axis=1)[:, None], self.labels)}

    def marks(self) -> list[Mark]:
        cut = {"clusters": self.tree.clusters(self.k), "k": self.k, "most": self.most}
        heights = {"y": self.tree.drawing["y"] * self.unit}
        names = [RowNames()] if self.tree.n <= MOST_NAMED else []
        return [Panel(PANEL, {**self.tree.drawing, **heights, **cut}), *names]

    @property
    def unit(self) -> float:
        """Heights are shown in the data's units, if they have any."""
        return self.space.unit(self.training.units).factor

    def summary(self) -> list[Section]:
        parts = partial(distance_parts, self.training, self.space, self.tree, self.k, self.linkage)
        return [Section("Distances", parts)]

    def explain(self, x: Floats) -> Explanation:
        X = self.training.X
        distances = self.space.distances(x[None].clip(-FAR, FAR), self.space(X))[0]
        by_distance = np.argsort(distances, kind="stable")
        nearest = by_distance[np.unique(self.labels[by_distance], return_index=True)[1]]
        ranking = np.lexsort((nearest, distances[nearest]))
        means = np.bincount(self.labels, distances) / np.bincount(self.labels)
        unit = self.space.unit(self.training.units)
        table = {
            unit.heading: distances[nearest] * unit.factor,
            "Mean over the cluster": means * unit.factor,
        }
        return Explanation(
            int(ranking[0]),
            f"These are each cluster's nearest rows. {self.space.formula(self.training.units)} A "
            "tree groups only its own rows, so the point takes the cluster of the nearest.",
            list(table),
            table_of(table, ranking),
            spokes(x, X[nearest], ranking),
            points=X[nearest[leading(ranking)]],
            reason="nearest row",
            is_scaled=unit.is_scaled,
        )


class Hierarchy(Cut):
    """A tree that is grown, and then cut."""

    def __init__(self, training: TrainingSet, k: int, metric: Metric, linkage: str | None) -> None:
        # Which of two equally near pairs merges first must not depend on the table's order.
        order = row_order(training.X)
        X, self.is_divisive = training.X[order], linkage is None
        k, self.notices = seeding.usable_clusters(X, k)
        if linkage not in (None, *ANY_METRIC) and metric != "euclidean":
            self.notices.append(f"The {linkage} linkage uses Euclidean distance, not {metric}.")
            metric = "euclidean"
        space = Space(X, metric)
        tree = _grow(space(X).tobytes(), len(X), space.name, linkage).of_rows(order)
        most = seeding.distinct_rows(X, seeding.MOST_CLUSTERS)
        super().__init__(training, space, tree, k, most, linkage)

    def steps(self) -> Iterator[Step]:
        """Merges start from no more clusters than colours can tell apart."""
        tree, X = self.tree, self.training.X
        first = 1 if self.is_divisive else min(tree.n, seeding.MOST_CLUSTERS)
        direction = 1 if self.is_divisive else -1
        for k in range(first, self.k + direction, direction):
            cut = (
                self
                if k == self.k
                else Cut(self.training, self.space, tree, k, self.most, self.linkage)
            )
            merge = tree.n - k - (not self.is_divisive)
            if k == first:
                height = self.unit * tree.heights[tree.n - k - 1] if k < tree.n else 0.0
                note = f"Start: {counted(tree.n, 'point')} in {counted(k, 'cluster')}."
                yield Step(cut, note, {"Height": float(height)})
                continue
            left, right = (X[tree.rows(node)] for node in tree.children[merge])
            height = self.unit * float(tree.heights[merge])
            did = "Split into" if self.is_divisive else "Merge"
            note = (
                f"{did} {len(left):,} and {counted(len(right), 'point')} at height {height:.4g}, "
                f"which leaves {counted(k, 'cluster')}."
            )
            link = Path(np.array([left.mean(axis=0), right.mean(axis=0)]))
            yield Step(cut, note, {"Height": height}, [link])


@lru_cache(maxsize=2)
def _grow(points: bytes, count: int, metric: str, linkage: str | None) -> Tree:
    """Remembered, because dragging the cut refits with another k, and the tree is the same."""
    X = np.frombuffer(points).reshape(count, -1)
    return divide(X, metric) if linkage is None else agglomerate(X, metric, linkage)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="agglomerative",
            name="Agglomerative",
            family="Hierarchies",
            summary="Merges the nearest clusters, from the bottom up.",
            kind="clusterer",
            fit=lambda training, p: Hierarchy(training, p.k, p.metric, p.linkage),
            params=AgglomerativeParams,
            max_rows=10_000,
            help="Every point starts as a cluster, and the two nearest clusters merge, again and "
            "again. The linkage says what nearest means: single follows chains, and complete and "
            "Ward make compact clusters. Drag the cut in the dendrogram to choose k.",
        ),
        Algorithm(
            id="divisive",
            name="Divisive",
            family="Hierarchies",
            summary="Splits the widest cluster, from the top down.",
            kind="clusterer",
            fit=lambda training, p: Hierarchy(training, p.k, p.metric, None),
            params=DivisiveParams,
            max_rows=6_000,
            help="All points start in one cluster, and the widest cluster splits, again and again "
            "(DIANA). Its most remote point breaks away, and the points that are nearer to the "
            "breakaway group than to the rest follow. Drag the cut in the dendrogram to choose k.",
        ),
    ]


@hookimpl
def workbench_renderers() -> Sequence[Renderer]:
    from workbench_builtin.dendrogram.view import DendrogramView

    return [PanelRenderer(PANEL, DendrogramView)]

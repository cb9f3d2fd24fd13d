"""A hierarchy's summary: the distances between its present clusters."""

import itertools

import numpy as np

from workbench.api import Cell, Floats, Focus, Heading, Ints, Part, Row, Table, TrainingSet
from workbench_builtin.dendrogram.tree import Tree
from workbench_builtin.shared.neighbours import Space
from workbench_builtin.shared.scaling import scaling_sentence

MOST_CLUSTERS = 30
MOST_ROWS = 2000
LONGEST_NAME = 18
MEANINGS = {
    "single": "that of their nearest two points",
    "complete": "that of their farthest two points",
    "average": "the mean over all pairs of their points",
    "centroid": "that between their means",
    "ward": "√(2 × the rise in squared error if they merged)",
    None: "that of their farthest two points, and the diagonal holds each one's diameter",
}


def distance_parts(
    training: TrainingSet, space: Space, tree: Tree, k: int, linkage: str | None, focus: Focus
) -> list[Part]:
    """`linkage` is None for a divisive tree."""
    if tree.n > MOST_ROWS or k > MOST_CLUSTERS:
        return [f"Distances are shown for up to {MOST_CLUSTERS} clusters and {MOST_ROWS:,} rows."]
    labels = tree.clusters(k)
    order = np.argsort(np.unique(labels[: tree.n], return_index=True)[1]).tolist()
    members = [np.flatnonzero(labels[: tree.n] == cluster) for cluster in order]
    unit = space.unit(training.units)
    D = _between(space(training.X), members, space.name, linkage) * unit.factor
    names = [_name(focus, rows) for rows in members]
    words = [f"The distance between two clusters is {MEANINGS[linkage]}."]
    marked: list[int] = []
    if linkage is None and k < tree.n:
        marked = [order.index(labels[2 * tree.n - k - 1])] * 2
        words.append(f"The widest, {names[marked[0]]}, splits next.")
    elif linkage is not None and k > 1:
        marked = sorted(order.index(labels[node]) for node in tree.children[tree.n - k])
        first, second = (names[each] for each in marked)
        words.append(
            f"The nearest are ({first}) and ({second}), at {D[*marked]:.4g}. They merge next."
        )
    rows = []
    for i, name in enumerate(names):
        cells: list[Cell] = [*D[i, : i + 1].tolist(), *[""] * (k - i - 1)]
        lit = [marked[0] + 1] if marked and i == marked[1] else []
        rows.append(Row([name, *cells], is_bold=i in marked, marked=lit))
    columns = [Heading(name, format="{:.4g}") for name in names]
    scaled = [scaling_sentence(training)] if unit.is_scaled else []
    return [*words, *scaled, Table(["", *columns], rows, f"{unit.heading} between clusters")]


def _between(X: Floats, members: list[Ints], metric: str, linkage: str | None) -> Floats:
    from scipy.spatial.distance import cdist

    if linkage in ("centroid", "ward"):
        means, sizes = [X[rows].mean(axis=0) for rows in members], np.array([*map(len, members)])
        factors = (
            2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes) if linkage == "ward" else 1
        )
        table: Floats = cdist(means, means) * np.sqrt(factors)
        return table
    table, reduce = np.zeros((len(members),) * 2), {"single": "min", "average": "mean"}
    pairs = itertools.combinations if linkage else itertools.combinations_with_replacement
    for i, j in pairs(range(len(members)), 2):
        distances = cdist(X[members[i]], X[members[j]], metric)
        table[i, j] = table[j, i] = getattr(distances, reduce.get(linkage or "", "max"))()
    return table


def _name(focus: Focus, rows: Ints) -> str:
    names = [focus.row_name(row) for row in rows[:LONGEST_NAME]]
    whole = ", ".join(names)
    is_short = len(whole) <= LONGEST_NAME or len(rows) == 1
    return whole if is_short else f"{len(rows):,} rows: {names[0]}, …"

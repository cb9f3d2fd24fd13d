"""Two ways to grow a tree of clusters.

Agglomerative: start with single points, and keep merging the two nearest clusters.

Divisive (DIANA): start with one cluster, and keep splitting the one with the largest diameter. Its
most remote point starts a splinter group. Then, while any point is on average nearer to the
splinter group than to the rest, the one for which that is most true moves over.
"""

import numpy as np

from workbench.api import Bools, Floats, Ints
from workbench_builtin.dendrogram.tree import Tree


def agglomerate(X: Floats, metric: str, linkage: str) -> Tree:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    merges = hierarchy.linkage(pdist(X, metric), linkage) if len(X) > 1 else np.empty((0, 4))
    return Tree(merges[:, :2].astype(np.intp), merges[:, 2])


def divide(X: Floats, metric: str) -> Tree:
    from scipy.spatial.distance import cdist

    n, D = len(X), cdist(X, X, metric)
    # Nodes are numbered down from the root, so that every child comes before its parent.
    children, diameters = np.zeros((n - 1, 2), np.intp), np.zeros(2 * n - 1)
    waiting, newest = [(2 * n - 2, np.arange(n), D.sum(axis=1))] if n > 1 else [], 2 * n - 2
    while waiting:
        node, members, totals = waiting.pop()
        if len(members) == 2:
            children[node - n], diameters[node] = members, D[members[0], members[1]]
            continue
        moved, to_splinter, diameters[node] = _splinter(D, members, totals)
        for side, (part, sums) in enumerate([(~moved, totals - to_splinter), (moved, to_splinter)]):
            rows = members[part]
            if len(rows) > 1:
                newest -= 1
                waiting.append((newest, rows, sums[part]))
            children[node - n, side] = newest if len(rows) > 1 else rows[0]
    for node, (left, right) in enumerate(children.tolist(), n):
        diameters[node] = max(diameters[node], diameters[left], diameters[right])
    # How a cluster splits does not depend on when, so the order of the splits can come last.
    order = np.argsort(diameters, kind="stable")
    return Tree(np.argsort(order)[children[order[n:] - n]], diameters[order[n:]])


def _splinter(D: Floats, members: Ints, totals: Floats) -> tuple[Bools, Floats, float]:
    """Who leaves, everyone's total distance to them, and the farthest that they are from anyone.

    `totals` holds each member's total distance to all the members.
    """
    count, to_splinter, farthest = len(members), np.zeros(len(members)), np.zeros(len(members))
    staying, mover = totals.copy(), totals.argmax()
    for size in range(1, count):
        distances = D[members[mover]].take(members)
        to_splinter += distances
        np.maximum(farthest, distances, out=farthest)
        staying[mover] = -np.inf
        # The mean distance to the rest less that to the splinter group, times the rest's number.
        gains = staying - to_splinter * ((count - 1) / size)
        mover = gains.argmax()
        if gains[mover] <= 0:
            break
    return np.isinf(staying), to_splinter, float(farthest.max())

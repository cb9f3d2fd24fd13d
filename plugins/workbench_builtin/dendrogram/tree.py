"""A binary tree of clusters, laid out and cut without recursion."""

from functools import cached_property

import numpy as np

from workbench.api import Floats, Ints


class Tree:
    """A binary tree. Nodes below n are the points, and n + i joins `children[i]` at `heights[i]`.

    With the leaves in `order`, node v covers the `sizes[v]` places from `firsts[v]` on.
    """

    def __init__(self, children: Ints, heights: Floats) -> None:
        self.children, self.heights = children, heights
        self.n = n = len(children) + 1
        pairs = children.tolist()
        sizes, firsts = [1] * n, [0] * (2 * n - 1)
        for left, right in pairs:
            sizes.append(sizes[left] + sizes[right])
        for node, (left, right) in zip(range(2 * n - 2, 0, -1), reversed(pairs), strict=False):
            firsts[left], firsts[right] = firsts[node], firsts[node] + sizes[left]
        self.sizes, self.firsts = np.array(sizes), np.array(firsts)
        self.order = np.argsort(self.firsts[:n])

    def of_rows(self, rows: Ints) -> "Tree":
        """The same tree, with `rows[i]` in the place of point i."""
        nodes = np.append(rows, np.arange(self.n, 2 * self.n - 1))
        return Tree(nodes[self.children], self.heights)

    def rows(self, node: int) -> Ints:
        return self.order[self.firsts[node] : self.firsts[node] + self.sizes[node]]

    def clusters(self, k: int) -> Ints:
        """Each node's cluster when the last k − 1 merges are undone, or -1 above the cut.

        Going by order rather than by height gives exactly k, whatever ties or inversions there are.
        """
        edges = np.sort(self.firsts[self.children[self.n - k :, 1]])
        clusters = np.searchsorted(edges, self.firsts, side="right")
        clusters[2 * self.n - k :] = -1
        return clusters

    @cached_property
    def drawing(self) -> dict[str, Floats | Ints]:
        """Where each node is drawn, and what it holds. The root is its own parent."""
        x = self.firsts[: self.n].tolist()
        for left, right in self.children.tolist():
            x.append((x[left] + x[right]) / 2)
        parents = np.full(len(x), len(x) - 1)
        parents[self.children] = np.arange(self.n, len(x))[:, None]
        return {
            "x": np.array(x, float),
            "y": np.append(np.zeros(self.n), self.heights),
            "parents": parents,
            "firsts": self.firsts,
            "sizes": self.sizes,
            "order": self.order,
        }

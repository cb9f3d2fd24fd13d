"""One tree as a diagram: its tests in the data's units, its counts, and its nodes' regions."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api import (
    Diagram,
    Edge,
    Floats,
    Focus,
    Ints,
    Mark,
    Node,
    Part,
    Region,
    Section,
    TrainingSet,
    Units,
)
from workbench_builtin.shared.kernels import SINGLE_FAR
from workbench_builtin.shared.wording import counted
from workbench_builtin.trees.base import condition
from workbench_builtin.trees.nodes import Nodes

SHOWN_TREES = 5
MOST_NODES = 63
MOST_LISTED = 8
FEW_CLASSES = 4


@dataclass(frozen=True, eq=False)
class TreeSummary:
    """That of a tree which sees rows in `inner` units, and compares them as `precision`.

    Attributes:
        adds_up: Whether a leaf holds a number to add to a score, in place of the classes' shares.
    """

    training: TrainingSet
    inner: Units
    tree: Nodes
    precision: type
    adds_up: bool = False

    @cached_property
    def inputs(self) -> Floats:
        return self._rounded(self.training.X)

    def _rounded(self, X: Floats) -> Floats:
        inner = self.inner.to_model(X).clip(-SINGLE_FAR, SINGLE_FAR)
        return inner.astype(self.precision).astype(float)

    def path(self, x: Floats) -> list[int]:
        tree, values, path = self.tree, self._rounded(x), [0]
        while not tree.is_leaf[node := path[-1]]:
            is_left = values[tree.feature[node]] <= tree.threshold[node]
            path.append(int(tree.left[node] if is_left else tree.right[node]))
        return path

    def section(self, title: str, words: str) -> Section:
        return Section(title, lambda focus: self._parts(focus, title, words))

    def _parts(self, focus: Focus, title: str, words: str) -> list[Part]:
        tree, path = self.tree, [] if focus.x is None else self.path(focus.x)
        turns, rows = self._grow(path)
        # Sorting by the turns from the root puts the nodes in order from left to right.
        order = sorted(turns, key=turns.__getitem__)
        ends = [node for node in order if tree.is_leaf[node] or tree.left[node] not in turns]
        places = {node: float(place) for place, node in enumerate(ends)}
        for node in reversed(order):
            if node not in places:
                places[node] = (places[tree.left[node]] + places[tree.right[node]]) / 2
        nodes, edges = [], []
        for node in order:
            way = turns[node]
            counts = np.bincount(self.training.y[rows[node]], minlength=self.training.n_classes)
            label, group = self._label(node, counts, node in ends)
            spot = label, len(way), places[node], self._note(way, counts), group
            lit = [self._region(way)], rows[node], node in path
            nodes.append(Node(*spot, None, counts.astype(float), *lit))
            if way:
                parent, is_right = way[-1]
                word = "yes" if is_right == self._is_category(parent) else "no"
                edges.append(Edge(order.index(parent), len(nodes) - 1, label=word))
        lights = "region" if focus.grid is not None else "rows"
        sentences = [
            words,
            f"Point at a node to light its {lights}. Probe a point to light its path.",
        ]
        if len(turns) < len(tree.is_leaf):
            sentences.append(f"{len(turns)} of its {len(tree.is_leaf):,} nodes are drawn.")
        return [*sentences, Diagram(title, nodes, edges)]

    def _grow(self, path: list[int]) -> tuple[dict[int, list[tuple[int, bool]]], dict[int, Ints]]:
        """For the top nodes and those on the path: the turns that lead to each, and its rows."""
        tree, waiting = self.tree, deque([0])
        turns: dict[int, list[tuple[int, bool]]] = {0: []}
        rows = {0: np.arange(len(self.inputs))}
        while waiting:
            node = waiting.popleft()
            if tree.is_leaf[node] or (len(turns) >= MOST_NODES and node not in path):
                continue
            goes_right = self.inputs[rows[node], tree.feature[node]] > tree.threshold[node]
            for child, is_right in ((int(tree.left[node]), False), (int(tree.right[node]), True)):
                turns[child] = [*turns[node], (node, is_right)]
                rows[child] = rows[node][goes_right == is_right]
                waiting.append(child)
        return turns, rows

    def _is_category(self, node: int) -> bool:
        return any(self.tree.feature[node] in span for span in self.training.categories)

    def _condition(self, node: int, is_above: bool) -> str:
        tree = self.tree
        return condition(
            self.training, self.inner, tree.feature[node], tree.threshold[node], is_above
        )

    def _label(self, node: int, counts: Ints, is_end: bool) -> tuple[str, int | None]:
        tally = " · ".join(f"{count:,}" for count in counts.tolist())
        tally = tally if len(counts) <= FEW_CLASSES else counted(int(counts.sum()), "row")
        if not self.tree.is_leaf[node]:
            test = "…" if is_end else self._condition(node, self._is_category(node))
            return f"{test}\n{tally}", None
        if self.adds_up:
            return f"{self.tree.value[node, 0]:+.3g}\n{tally}".replace("-", "−", 1), None
        answer = int(self.tree.value[node].argmax())
        return f"{self.training.class_names[answer]}\n{tally}", answer

    def _note(self, way: list[tuple[int, bool]], counts: Ints) -> str:
        present = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LISTED)]
        tally = ", ".join(f"{self.training.class_names[c]} {counts[c]:,}" for c in np.sort(present))
        where = " and ".join(self._condition(*turn) for turn in way[-MOST_LISTED:])
        where = f"… and {where}" if len(way) > MOST_LISTED else where
        return f"{tally}\nWhere {where}" if way else tally

    def _region(self, way: list[tuple[int, bool]]) -> Mark:
        nodes, signs = [node for node, _ in way], np.array([2.0 * right - 1 for _, right in way])
        columns, inner = self.tree.feature[nodes], self.inner
        cuts = self.tree.threshold[nodes] * inner.factor[columns] + inner.offset[columns]
        return Region(
            signs[:, None] * (columns[:, None] == np.arange(len(inner.factor))), -signs * cuts
        )

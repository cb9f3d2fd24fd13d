"""Trees as flat tables of nodes, which a graph walks down together, one level at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.api import Bools, Floats, Ints, Tensor


class Nodes(NamedTuple):
    """One tree, from its root. A row goes `left` if its `feature` is at most the `threshold`."""

    is_leaf: Bools
    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    value: Floats
    depth: int

    @classmethod
    def of(cls, tree: Any) -> "Nodes":
        """From scikit-learn's `tree_`."""
        children = tree.children_left, tree.children_right
        splits = tree.feature, tree.threshold, *children
        return cls(children[0] < 0, *splits, tree.value[:, 0], tree.max_depth)


def sum_of_leaves(X: Tensor, trees: Sequence[Nodes]) -> Tensor:
    """Rows × values: the sum over the trees of the value of each row's leaf."""
    sizes = [len(tree.is_leaf) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    is_leaf, feature, threshold, left, right, value = (
        np.concatenate(each) for each in zip(*(tree[:-1] for tree in trees), strict=True)
    )
    # A leaf leads to itself, so shallow trees wait for deep ones.
    children = np.where(
        is_leaf, np.arange(len(left)), np.array([left, right]) + roots.repeat(sizes)
    )
    lefts, rights = map(Tensor.of, children.astype(np.int32))
    features = Tensor.of(np.where(is_leaf, 0, feature).astype(np.int32))
    thresholds = Tensor.of(threshold)
    nodes = (X.take([0], axis=1) * 0).astype(np.int32) + roots
    for _ in range(max(tree.depth for tree in trees)):
        values = X.apply("GatherElements", features.take(nodes), axis=1)
        nodes = (values <= thresholds.take(nodes)).where(lefts.take(nodes), rights.take(nodes))
    # In the trees' order, as scikit-learn adds them, so that rounding settles ties alike.
    running = Tensor.of(value).take(nodes).apply("CumSum", np.int64(1))
    return running.take(np.int64(-1), axis=1)

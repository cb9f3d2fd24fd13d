"""The decision tree (CART): P(class | x) = the class's share of the training rows in x's leaf.

Each split is the threshold on one feature that leaves the two sides purest.
"""

from typing import Literal

import numpy as np

from workbench.api import Explanation, Floats, Params, Row, Section, TrainingSet, Working, parameter
from workbench_builtin.shared.wording import MOST_ROWS, counted, leading
from workbench_builtin.trees.base import Trees, condition, leaf_size, settle_ties
from workbench_builtin.trees.nodes import Nodes
from workbench_builtin.trees.summary import TreeSummary

FEW_CLASSES = 4


class CartParams(Params):
    depth: int = parameter(
        5,
        "The most questions on the way to a leaf. More follow the training points more closely.",
        ge=1,
        le=100,
        slider=(1, 20),
        search=(1, 2, 3, 4, 5, 7, 10, 15, 30),
    )
    leaf_size: int = leaf_size(1)
    impurity: Literal["gini", "entropy"] = parameter(
        "gini", "The measure of how mixed the classes are, which each split lowers.", advanced=True
    )


class Cart(Trees):
    def __init__(self, training: TrainingSet, params: CartParams) -> None:
        from sklearn.tree import DecisionTreeClassifier

        estimator = DecisionTreeClassifier(
            criterion=params.impurity, max_depth=params.depth, min_samples_leaf=params.leaf_size
        )
        super().__init__(training, estimator)
        settle_ties(estimator.tree_)
        self.stats = {"leaves": estimator.get_n_leaves(), "depth": estimator.get_depth()}

    def explain(self, x: Floats) -> Explanation:
        tree = self.estimator.tree_
        path = self.estimator.decision_path(self.inputs(x[None])).indices
        steps = ["all rows", *map(self.condition, path[:-1], path[1:])]
        sizes, shares = tree.n_node_samples[path].tolist(), tree.value[path, 0]
        ranking = np.argsort(-shares[-1], kind="stable")
        listed = leading(ranking, FEW_CLASSES).tolist()
        rows = [
            Row([step, size, *share[listed].tolist()])
            for step, size, share in zip(steps, sizes, shares, strict=True)
        ]
        text = "Each answer keeps some of the training rows, of which each class has a share."
        if len(rows) > MOST_ROWS:
            text += f" The last {MOST_ROWS} questions are listed."
        columns = ["Path", "Rows", *(self.training.class_names[c] for c in listed)]
        return self.explain_by_class(
            x,
            f"The point reaches a leaf of {counted(sizes[-1], 'training row')} after "
            f"{counted(len(path) - 1, 'question')}. The largest share of it wins.",
            {"Share of the leaf": shares[-1]},
            workings=[Working("Questions", text, columns, rows[-MOST_ROWS:])],
        )

    def condition(self, node: int, child: int) -> str:
        """What holds of the rows that go from a node to this child, in the data's own terms."""
        tree = self.estimator.tree_
        split = tree.feature[node], tree.threshold[node], child == tree.children_right[node]
        return condition(self.training, self.inner, *split)

    def summary(self) -> list[Section]:
        tree = TreeSummary(self.given, self.inner, Nodes.of(self.estimator.tree_), np.float32)
        return [tree.section("Tree", "Each node has its test and its training rows, by class.")]

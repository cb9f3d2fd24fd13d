"""Gradient boosting: P(class | x) = softmax(g(x)), where g is a sum of small trees.

Each round adds a tree for each class, fitted to the gradient of the log loss and shrunk by the
learning rate. Two classes share one tree, which gives the log odds.
"""

from functools import cache
from typing import Any

import numpy as np

from workbench.api import Explanation, Floats, Params, Section, Tensor, TrainingSet, parameter
from workbench_builtin.shared.wording import counted
from workbench_builtin.trees.base import Trees, leaf_size
from workbench_builtin.trees.nodes import Nodes, sum_of_leaves
from workbench_builtin.trees.summary import SHOWN_TREES, TreeSummary

LARGEST_USUAL_LEAF = 20
MOST_BINS = 255


class BoostingParams(Params):
    rounds: int = parameter(
        100,
        "How many trees to add for each class. Too many overfit.",
        ge=1,
        le=5_000,
        slider=(1, 500),
        log=True,
        search=(10, 25, 50, 100, 200, 400),
    )
    learning_rate: float = parameter(
        0.1,
        "How much of each tree is added. Less needs more rounds, and often does better.",
        gt=0,
        le=1,
        slider=(0.01, 1),
        log=True,
        search=(0.01, 0.03, 0.1, 0.3),
    )
    leaves: int = parameter(
        16,
        "The most leaves in a tree. With 2, features do not interact.",
        ge=2,
        le=1_024,
        slider=(2, 64),
        log=True,
        search=(2, 4, 8, 16, 32),
    )
    leaf_size: int | None = leaf_size(None, "Left unset, it is 2% of the rows, and 20 at most.")
    feature_share: float = parameter(
        0.5,
        "The share of the columns that each split may choose from.",
        gt=0,
        le=1,
        slider=(0.05, 1),
        advanced=True,
    )
    l2: float = parameter(
        1.0,
        "A penalty that shrinks the values of leaves with few rows.",
        label="L2 penalty",
        ge=0,
        le=1e6,
        slider=(0, 10),
        advanced=True,
    )


@cache
def _thread_pools() -> Any:
    """Found once, after scikit-learn has loaded OpenMP, since finding them takes milliseconds."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


def _nodes(tree: Any) -> Nodes:
    splits = (tree[name] for name in ("feature_idx", "num_threshold", "left", "right"))
    return Nodes._make((tree["is_leaf"] > 0, *splits, tree["value"][:, None], tree["depth"].max()))


class Boosting(Trees):
    """Boosted trees, on one thread: on a busy machine, OpenMP's threads wait for each other."""

    def __init__(self, training: TrainingSet, params: BoostingParams) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier

        usual_leaf = int(np.clip(len(training.X) // 50, 1, LARGEST_USUAL_LEAF))
        estimator = HistGradientBoostingClassifier(
            max_iter=params.rounds,
            learning_rate=params.learning_rate,
            max_leaf_nodes=params.leaves,
            min_samples_leaf=params.leaf_size or usual_leaf,
            max_features=params.feature_share,
            l2_regularization=params.l2,
            max_bins=min(len(training.X), MOST_BINS),  # Bins that stay empty cost memory and time.
            early_stopping=False,  # Its validation rows would ignore groups and copies.
        )
        self.in_use = {"leaf_size": estimator.min_samples_leaf}
        with _thread_pools().limit(limits=1):
            super().__init__(training, estimator)

    def discriminants(self, X: Floats) -> Floats:
        with _thread_pools().limit(limits=1):
            return super().discriminants(X)

    def graph(self, X: Tensor) -> Tensor:
        # scikit-learn has no public way to these trees.
        by_class = zip(*self.estimator._predictors, strict=True)
        inputs = self.inputs_graph(X)
        first, *others = (sum_of_leaves(inputs, [_nodes(t.nodes) for t in own]) for own in by_class)
        sums: Tensor = first.apply("Concat", *others, axis=1) + self.estimator._baseline_prediction
        return (sums if others else sums * np.array([0.0, 1.0])).softmax()

    def summary(self) -> list[Section]:
        names = self.training.class_names
        score = f"log odds of “{names[1]}”" if len(names) == 2 else f"score of “{names[0]}”"
        return [
            TreeSummary(self.given, self.inner, _nodes(own[0].nodes), float, True).section(
                f"Round {number}", f"A leaf's number is added to the {score}."
            )
            for number, own in enumerate(self.estimator._predictors[:SHOWN_TREES], 1)
        ]

    def explain(self, x: Floats) -> Explanation:
        with _thread_pools().limit(limits=1):
            sums = np.vstack(list(self.estimator.staged_decision_function(self.inputs(x[None]))))
        if self.training.n_classes == 2:
            sums = np.c_[-sums, sums] / 2
        rounds = len(sums)
        stages = sorted({1, max(rounds // 10, 1), max(rounds // 3, 1)} - {rounds})
        columns = {f"After {counted(stage, 'round')}": sums[stage - 1] for stage in stages}
        columns |= {"Final score": sums[-1], "Probability": self.predict_proba(x[None])[0]}
        summary = (
            f"Each of {counted(rounds, 'round')} adds a small tree's correction to the classes' "
            "scores. A probability is exp(final score), as a share of the total."
        )
        return self.explain_by_class(x, summary, columns)

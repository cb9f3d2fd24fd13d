"""The random forest: P(class | x) = the mean over the trees of the class's share of x's leaf."""

from typing import Literal

import numpy as np

from workbench.api import Explanation, Floats, Params, TrainingSet, parameter
from workbench_builtin.shared.wording import counted
from workbench_builtin.trees.base import Trees, leaf_size, settle_ties


class ForestParams(Params):
    trees: int = parameter(
        200,
        "How many trees to average. More are steadier and slower, and never overfit.",
        ge=1,
        le=5_000,
        slider=(1, 500),
        log=True,
        search=(3, 10, 30, 100, 300),
    )
    leaf_size: int = leaf_size(1)
    feature_share: float | None = parameter(
        None,
        "The share of the columns that each split may choose from. Left unset, it is the square "
        "root of their number.",
        gt=0,
        le=1,
        slider=(0.05, 1),
        search=(0.1, 0.2, 0.35, 0.6, 1),
    )
    thresholds: Literal["best", "random"] = parameter(
        "best",
        "random draws each threshold by chance and gives every tree all the rows, as in extremely "
        "randomised trees. Its boundary is smoother.",
        advanced=True,
    )


class Forest(Trees):
    def __init__(self, training: TrainingSet, params: ForestParams) -> None:
        from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

        kind = RandomForestClassifier if params.thresholds == "best" else ExtraTreesClassifier
        share = params.feature_share or "sqrt"
        estimator = kind(params.trees, min_samples_leaf=params.leaf_size, max_features=share)
        super().__init__(training, estimator)
        columns = estimator.estimators_[0].max_features_
        self.in_use = {"feature_share": columns / training.X.shape[1]}
        for each in estimator.estimators_:
            settle_ties(each.tree_)

    def explain(self, x: Floats) -> Explanation:
        point = self.inputs(x[None]).astype(np.float32)
        leaves = np.array([each.tree_.predict(point)[0] for each in self.estimator.estimators_])
        votes = np.bincount(leaves.argmax(axis=1), minlength=self.training.n_classes)
        summary = (
            f"The point reaches one leaf in each of {counted(len(leaves), 'tree')}. A class's "
            "probability is its mean share of those leaves, and the largest wins."
        )
        columns = {"Trees that favour it": votes, "Probability": self.predict_proba(x[None])[0]}
        return self.explain_by_class(x, summary, columns)

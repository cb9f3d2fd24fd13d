"""Classifiers made of decision trees: one, a forest of them, and a boosted sum."""

from collections.abc import Sequence

from workbench.api import Algorithm, hookimpl
from workbench_builtin.trees.boosting import Boosting, BoostingParams
from workbench_builtin.trees.cart import Cart, CartParams
from workbench_builtin.trees.forest import Forest, ForestParams


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="cart",
            name="Decision tree",
            family="Trees",
            summary="Questions about one feature at a time.",
            kind="classifier",
            fit=Cart,
            params=CartParams,
            takes_weights=True,
            help="A decision tree asks about one feature at a time, choosing each question to part "
            "the classes best. A point follows its answers to a leaf, and gets the commonest class "
            "there. A shallow tree is easy to read; a deep one follows the noise.",
        ),
        Algorithm(
            id="forest",
            name="Random forest",
            family="Trees",
            summary="The average of many deep, random trees.",
            kind="classifier",
            fit=Forest,
            params=ForestParams,
            takes_weights=True,
            help="A random forest averages many deep trees. Each learns from a resample of the "
            "rows, and may ask about only a random few features at each split, so their mistakes "
            "differ and tend to cancel. It seldom needs tuning.",
        ),
        Algorithm(
            id="boosting",
            name="Gradient boosting",
            family="Trees",
            summary="Small trees, each mending those before it.",
            kind="classifier",
            fit=Boosting,
            params=BoostingParams,
            takes_weights=True,
            help="Gradient boosting adds up small trees, each fitted to what those before it still "
            "get wrong. More rounds, more leaves and a higher learning rate all fit more closely. "
            "It is often the strongest method on a large table.",
        ),
    ]

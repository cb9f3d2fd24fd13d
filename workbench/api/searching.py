"""What a model that searches among others is judged by, and what it reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.api.arrays import Floats, Ints

Rank = Literal["error", "balanced", "auc", "log-loss", "cost"]


def _error(y: Ints, probabilities: Floats, folds: Ints) -> float:
    return float(np.mean(probabilities.argmax(axis=1) != y))


@dataclass(frozen=True, eq=False)
class Goal:
    """The score that the user ranks models by.

    Attributes:
        loss: `loss(y, probabilities, folds)` is that score of some held-out rows, under the user's
            costs and priors. Less is better: an AUC or an accuracy is subtracted from 1.
        costs: True classes × answers, or None if all mistakes cost the same.
    """

    rank: Rank = "error"
    loss: Callable[[Ints, Floats, Ints], float] = _error
    costs: Floats | None = None


@dataclass(frozen=True)
class Candidate:
    """One line of a leaderboard.

    Attributes:
        loss: By `Goal.loss`, or None if it has a `failure`.
        trained, tested: The most rows that one of its fits learned from, and all that it answered.
        weight: Its share of the final model.
    """

    spec: str
    loss: float | None
    trained: int = 0
    tested: int = 0
    weight: float = 0.0
    failure: str | None = None


@dataclass(frozen=True)
class Standings:
    """The candidates so far, best first, and the share of the search that is done.

    It `is_broad` once every family of models has a figure, which makes it worth showing early.
    """

    candidates: Sequence[Candidate]
    progress: float = 1.0
    is_broad: bool = False

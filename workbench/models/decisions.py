"""Deciding from probabilities when mistakes differ in cost, or when no answer is allowed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints

REJECTED = -1


@dataclass(frozen=True)
class Cost:
    true: str
    predicted: str
    cost: float


@dataclass(frozen=True)
class DecisionRule:
    """Applies to every classifier that has probabilities.

    Attributes:
        costs: Those that differ from 1 for a mistake and 0 for a right answer.
        reject: A row whose likeliest class is less probable than this gets no answer.
    """

    costs: tuple[Cost, ...] = ()
    reject: float = 0.0

    @property
    def is_plain(self) -> bool:
        return not self.costs and not self.reject

    def cost_matrix(self, classes: Sequence[str]) -> Floats:
        """True classes by row. Costs for classes that are not here are ignored."""
        place = {name: index for index, name in enumerate(classes)}
        matrix = 1.0 - np.eye(len(classes))
        for each in self.costs:
            if each.true in place and each.predicted in place:
                matrix[place[each.true], place[each.predicted]] = each.cost
        return matrix

    def decide(self, posteriors: Floats, classes: Sequence[str]) -> Ints:
        """The class of least risk for each row, or `REJECTED`."""
        if self.costs:
            decisions = (posteriors @ self.cost_matrix(classes)).argmin(axis=1)
        else:
            decisions = posteriors.argmax(axis=1)
        return np.where(posteriors.max(axis=1) < self.reject, REJECTED, decisions)

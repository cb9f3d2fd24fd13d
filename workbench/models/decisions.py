"""Deciding from probabilities when mistakes differ in cost, or when no answer is allowed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.errors import InputError

REJECTED = -1


@dataclass(frozen=True)
class Cost:
    true: str
    predicted: str
    cost: float


@dataclass(frozen=True)
class DecisionRule:
    """The costs and the reject threshold, for every classifier that has probabilities.

    Attributes:
        costs: Those that differ from 1 for a mistake and 0 for a right answer.
        reject: A row whose likeliest class is less probable than this gets no answer.
    """

    costs: tuple[Cost, ...] = ()
    reject: float = 0.0

    @property
    def is_plain(self) -> bool:
        return not self.costs and not self.reject

    def check(self, classes: Sequence[str]) -> None:
        if not 0 <= self.reject <= 1:
            raise InputError(f"The reject threshold must be from 0 to 1, not {self.reject:g}.")
        for each in self.costs:
            if unknown := [name for name in (each.true, each.predicted) if name not in classes]:
                raise InputError(
                    f"The costs name “{unknown[0]}”, which is not a class of this data."
                )
            if not 0 <= each.cost <= 1e12:
                raise InputError(f"A cost must be from 0 to 1e12, not {each.cost:g}.")

    def among(self, classes: Sequence[str]) -> Self:
        """The rule without its costs for other classes, which another dataset may have."""
        costs = (each for each in self.costs if {each.true, each.predicted} <= set(classes))
        return replace(self, costs=tuple(costs))

    def with_cost(self, cost: Cost) -> Self:
        pair = cost.true, cost.predicted
        others = tuple(each for each in self.costs if (each.true, each.predicted) != pair)
        return replace(self, costs=others if cost.cost == (pair[0] != pair[1]) else (*others, cost))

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

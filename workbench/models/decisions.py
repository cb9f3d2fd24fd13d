"""Deciding from probabilities: by costs, by a threshold, or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.searching import Rank
from workbench.data.errors import InputError

REJECTED = -1


@dataclass(frozen=True)
class Cost:
    true: str
    predicted: str
    cost: float


@dataclass(frozen=True)
class Threshold:
    """The least probability at which a class is the answer. Below it, another is."""

    answer: str
    probability: float


@dataclass(frozen=True)
class DecisionRule:
    """The way that every classifier with probabilities answers, and that all are judged.

    Attributes:
        costs: Those that differ from 1 for a mistake and 0 for a right answer.
        reject: A row whose likeliest class is less probable than this gets no answer.
        threshold: It settles its class in place of the costs, which still price the result.
        rank: The score that picks the best: a `Rank`, or the id of a plugin's. By default the cost
            if there is one, else the error.
    """

    costs: tuple[Cost, ...] = ()
    reject: float = 0.0
    threshold: Threshold | None = None
    rank: str | None = None

    @property
    def is_priced(self) -> bool:
        return bool(self.costs or self.reject)

    @property
    def is_plain(self) -> bool:
        """Whether the likeliest class is always the answer."""
        return not self.is_priced and not self.threshold

    @property
    def ranks_by(self) -> str:
        return self.rank or ("cost" if self.is_priced else "error")

    @property
    def search_rank(self) -> Rank:
        """A plugin's score is no goal for a search, which then goes by the default."""
        own: list[Rank] = [each for each in get_args(Rank) if each == self.rank != "cost"]
        return own[0] if own else "cost" if self.costs else "error"

    @property
    def for_search(self) -> "DecisionRule":
        """What a search goes by. A threshold or rejection applies afterwards, to what it found."""
        return DecisionRule(self.costs, rank=self.search_rank)

    def check(self, classes: Sequence[str]) -> None:
        if not 0 <= self.reject <= 1:
            raise InputError(f"The reject threshold must be from 0 to 1, not {self.reject:g}.")
        if (cut := self.threshold) and cut.answer not in classes:
            raise InputError(f"The threshold names “{cut.answer}”, which is not a class here.")
        if cut and not 0 <= cut.probability <= 1:
            raise InputError(f"A threshold must be from 0 to 1, not {cut.probability:g}.")
        for each in self.costs:
            if unknown := [name for name in (each.true, each.predicted) if name not in classes]:
                raise InputError(
                    f"The costs name “{unknown[0]}”, which is not a class of this data."
                )
            if not 0 <= each.cost <= 1e12:
                raise InputError(f"A cost must be from 0 to 1e12, not {each.cost:g}.")

    def among(self, classes: Sequence[str]) -> Self:
        """The rule without what it says of other classes, which another dataset may have."""
        costs = (each for each in self.costs if {each.true, each.predicted} <= set(classes))
        is_known = self.threshold and self.threshold.answer in classes
        return replace(self, costs=tuple(costs), threshold=self.threshold if is_known else None)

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
        risks = posteriors @ self.cost_matrix(classes) if self.costs else -posteriors
        if (cut := self.threshold) and cut.answer in classes:
            own = classes.index(cut.answer)
            risks[:, own] = np.where(posteriors[:, own] >= cut.probability, -np.inf, np.inf)
        return np.where(posteriors.max(axis=1) < self.reject, REJECTED, risks.argmin(axis=1))

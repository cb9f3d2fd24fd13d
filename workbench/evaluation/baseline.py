"""What a model has to beat: the same answer for every row. And the class that errors can hide."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.evaluation.splits import SplitPlan
from workbench.models.request import FitRequest

# Fewer test rows than this say too little about finding a class.
_FEWEST_RARE = 5


@dataclass(frozen=True, eq=False)
class Baseline:
    """The class that costs least as the answer to every training row, and its test losses."""

    answer: str
    losses: Floats
    is_cost: bool

    @property
    def loss(self) -> float:
        return float(self.losses.mean())

    def figure(self, loss: float) -> str:
        return f"{loss:.3g}" if self.is_cost else f"{loss:.1%}"


def baseline_of(request: FitRequest, plan: SplitPlan) -> Baseline | None:
    if not len(plan.truth):
        return None
    trained = plan.labelled if plan.is_resampled else plan.training_rows(0)
    counts = np.bincount(request.data.codes[trained], minlength=len(plan.classes))
    costs = request.rule.cost_matrix(plan.classes)
    answer = int(np.where(counts > 0, counts @ costs, np.inf).argmin())
    losses = np.tile(costs[plan.truth, answer], plan.repeats)
    return Baseline(plan.classes[answer], losses, not request.rule.is_plain)


def rare_class(plan: SplitPlan) -> int | None:
    """The rarest class among the test rows, if it has under half the rows of the commonest."""
    counts = np.bincount(plan.truth, minlength=1)
    rare = np.flatnonzero((counts >= _FEWEST_RARE) & (2 * counts < counts.max()))
    return int(rare[counts[rare].argmin()]) if len(rare) else None

"""What a model has to beat: the same answer for every row. And the class that errors can hide."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.evaluation.declared_scores import criteria_in
from workbench.evaluation.splits import SplitPlan
from workbench.models.answers import Answers
from workbench.models.criteria import Criterion, HeldOut
from workbench.models.decisions import DecisionRule
from workbench.models.request import FitRequest

# Fewer test rows than this say too little about finding a class.
_FEWEST_RARE = 5


@dataclass(frozen=True, eq=False)
class Baseline:
    """One answer for every row, and its test losses by the score that ranks the models."""

    name: str
    rank: str
    losses: Floats
    criterion: Criterion

    @property
    def loss(self) -> float:
        return float(self.losses.mean())


def baseline_of(request: FitRequest, plan: SplitPlan, rank: str) -> Baseline | None:
    """It answers the commonest or cheapest class, with the training rows' shares as its odds."""
    trained = plan.labelled if plan.is_resampled or not plan.count else plan.training_rows(0)
    counts = np.bincount(request.data.codes[trained], minlength=len(plan.classes))
    costs = (request.rule if rank == "cost" else DecisionRule()).cost_matrix(plan.classes)
    code = int(np.where(counts > 0, counts @ costs, np.inf).argmin())
    truth = np.tile(plan.truth, plan.repeats)
    shares = np.broadcast_to(counts / counts.sum(), (len(truth), len(counts)))
    same = np.full(len(truth), code)
    answers, criteria = Answers(same, shares, True), criteria_in(request.catalog)
    tested = HeldOut(
        truth, answers, same, plan.splits.ravel(), plan.classes, request.rule, criteria
    )
    name = f"always answering “{plan.classes[code]}”" if rank in ("error", "cost") else "guessing"
    losses = tested.losses_by(rank)
    return None if losses is None else Baseline(name, rank, losses, criteria[rank])


def rare_classes(plan: SplitPlan) -> list[int]:
    """Those with under half the test rows of the commonest: the rarest first, the tiny last."""
    counts = np.bincount(plan.truth, minlength=1)
    rare = np.flatnonzero((counts > 0) & (2 * counts < counts.max())).tolist()
    return sorted(rare, key=lambda code: (counts[code] < _FEWEST_RARE, counts[code]))


def rare_class(plan: SplitPlan) -> int | None:
    return next(iter(rare_classes(plan)), None)

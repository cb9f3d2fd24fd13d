"""The scores that models are ranked by. Each is the mean of a loss for every tested row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.models.answers import Answers
from workbench.models.decisions import REJECTED, DecisionRule


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A classifier's answers for rows that it had not seen, with the truth.

    Attributes:
        decisions: The `answers` after the `rule`.
        splits: For each row, the number of the fit that answered.
        criteria: The scores that there are, by id.
    """

    truth: Ints
    answers: Answers
    decisions: Ints
    splits: Ints
    classes: tuple[str, ...]
    rule: DecisionRule
    criteria: Mapping[str, "Criterion"] = field(default_factory=lambda: CRITERIA)

    @cached_property
    def losses(self) -> Floats | None:
        """By the rule's own criterion, or None if these answers have no such score."""
        return self.losses_by(self.rule.ranks_by)

    def losses_by(self, rank: str) -> Floats | None:
        criterion = self.criteria.get(rank)
        return criterion.losses(self) if criterion and len(self.truth) else None

    def score(self, rank: str) -> float | None:
        losses = self.losses_by(rank)
        return None if losses is None else self.criteria[rank].score(float(losses.mean()))


@dataclass(frozen=True)
class Criterion:
    """A score. One that `is_gain` is better when higher, and is 1 less the mean loss."""

    name: str
    losses: Callable[[HeldOut], Floats | None]
    format: str = "{:.1%}"
    is_gain: bool = False

    def score(self, loss: float) -> float:
        return 1 - loss if self.is_gain else loss

    def figure(self, loss: float) -> str:
        return self.format.format(self.score(loss))


def rankable(truth: Ints, splits: Ints, code: int) -> list[Ints]:
    """The places of each split that has rows both of this class and of another.

    Each split has its own fit, and the scores of different fits cannot be ranked together: in
    leave-one-out, a row's class is always the one that its fit has seen less of.
    """
    sizes, own = np.bincount(splits), np.bincount(splits, truth == code)
    return [np.flatnonzero(splits == each) for each in np.flatnonzero((own > 0) & (own < sizes))]


def _mistakes(tested: HeldOut, strata: Ints) -> Floats | None:
    """Weighted so that every stratum counts alike, and a rejected row not at all."""
    answered = tested.decisions != REJECTED
    if not answered.any():
        return None
    counts = np.bincount(strata, answered)
    weights = len(strata) / np.count_nonzero(counts) / np.maximum(counts, 1)
    losses: Floats = (answered & (tested.decisions != tested.truth)) * weights[strata]
    return losses


def _costs(tested: HeldOut) -> Floats:
    # Chow's rule: rejecting below a threshold t is the best policy when a rejection costs 1 - t.
    costs = tested.rule.cost_matrix(tested.classes)[tested.truth, tested.decisions]
    return np.where(tested.decisions == REJECTED, 1 - tested.rule.reject, costs)


def _surprises(tested: HeldOut) -> Floats | None:
    if (table := tested.answers.probabilities) is None:
        return None
    given = table[np.arange(len(table)), tested.truth]
    losses: Floats = -np.log(given.clip(np.finfo(float).eps, 1))
    return losses


def _misrankings(tested: HeldOut) -> Floats | None:
    """Their mean is 1 less the AUC, averaged over the splits and then the classes."""
    truth, scores = tested.truth, tested.answers.scores
    if scores is None:
        return None
    losses, classes = np.zeros(len(truth)), 0
    for code in range(scores.shape[1]):
        parts = rankable(truth, tested.splits, code)
        classes += bool(parts)
        for rows in parts:
            weight = len(truth) / len(rows) / len(parts)
            losses[rows] += weight * _placements(truth[rows] == code, scores[rows, code])
    return losses / classes if classes else None


def _placements(is_positive: Bools, scores: Floats) -> Floats:
    """Each row's part in the pairs that are out of order. They have DeLong's variance."""
    level = np.unique(scores, return_inverse=True)[1]
    positives, negatives = (
        np.bincount(level, each) / each.sum() for each in (is_positive, ~is_positive)
    )
    above, below = 1 - negatives.cumsum() + negatives / 2, positives.cumsum() - positives / 2
    # No dot product, whose last digit depends on the number of BLAS threads.
    loss, share = (positives * above).sum(), is_positive.mean()
    own = np.where(is_positive, (above[level] - loss) / share, (below[level] - loss) / (1 - share))
    placements: Floats = loss + own
    return placements


CRITERIA: dict[str, Criterion] = {
    "error": Criterion("test error", lambda each: _mistakes(each, 0 * each.truth)),
    "balanced": Criterion(
        "balanced accuracy", lambda each: _mistakes(each, each.truth), is_gain=True
    ),
    "auc": Criterion("AUC", _misrankings, "{:.3f}", is_gain=True),
    "log-loss": Criterion("log loss", _surprises, "{:.3f}"),
    "cost": Criterion("mean cost", _costs, "{:.3g}"),
}

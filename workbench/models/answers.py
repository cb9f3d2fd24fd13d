"""A classifier's answers for some rows, before and after the decision rule."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.models.decisions import REJECTED, DecisionRule
from workbench.models.fitted import FittedModel

_CLOSE_CALLS = 64


@dataclass(frozen=True, eq=False)
class Answers:
    """What a classifier said about some rows, with the classes numbered as in the dataset.

    Attributes:
        scores: Rows × classes, larger for likelier classes, or None if the model offers none.
    """

    predicted: Ints
    scores: Floats | None
    are_probabilities: bool

    @property
    def probabilities(self) -> Floats | None:
        return self.scores if self.are_probabilities else None

    def decisions(self, rule: DecisionRule, data: Dataset) -> Ints:
        """A class or `REJECTED` for each row. The rule needs probabilities to have any effect."""
        if rule.is_plain or self.probabilities is None:
            return self.predicted
        # However cheap it is, a class with no rows in `data` is never the answer.
        codes = np.flatnonzero(data.class_counts)
        decided = rule.decide(self.probabilities[:, codes], [data.classes[c] for c in codes])
        return np.append(codes, REJECTED)[decided]


def answer(model: FittedModel, matrix: Floats, n_classes: int, ranked: bool = False) -> Answers:
    """Scores that are not probabilities serve only for curves, and are left out unless `ranked`."""
    own = model.scores(matrix) if ranked else model.probabilities(matrix)
    if own is None:
        return Answers(model.codes[model.decide(matrix)], None, False)
    scores = np.full((len(matrix), n_classes), 0.0 if model.has_probabilities else -np.inf)
    scores[:, model.codes] = own
    return Answers(model.codes[_predicted(model, matrix, own)], scores, model.has_probabilities)


def _predicted(model: FittedModel, matrix: Floats, scores: Floats) -> Ints:
    """The top score names the class, which spares a second pass over many rows.

    `predict` still settles ties, and takes over if it differs on any of the closest calls.
    """
    if len(matrix) <= 4 * _CLOSE_CALLS or scores.shape[1] < 2:
        return model.decide(matrix)
    second, first = np.nan_to_num(np.partition(scores, -2, axis=1)[:, -2:] / 4).T
    lead = first - second
    tied = int(np.count_nonzero(lead == 0))
    close = np.argsort(lead, kind="stable")[: tied + _CLOSE_CALLS]
    predicted: Ints = scores.argmax(axis=1)
    asked = model.decide(matrix[close])
    if (asked != predicted[close])[tied:].any():
        return model.decide(matrix)
    predicted[close] = asked
    return predicted

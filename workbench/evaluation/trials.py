"""Fitting a classifier on some rows and recording its answers on others. This runs in workers."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.evaluation.known_truth import TrueError, population_of, true_error
from workbench.evaluation.splits import plan_splits
from workbench.jobs.task import Work
from workbench.models.decisions import REJECTED, DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.models.request import FitRequest, time_limit

WHOLE = -1
NO_PROBABILITIES = "With no probabilities, costs and rejection do not change the answers."
_MOST_CALLS = 20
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


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit. The fit numbered `WHOLE` trains on every labelled row and answers for them."""

    split: int
    answers: Answers
    seconds: float
    notices: tuple[str, ...]
    chosen: Mapping[str, Any]
    truth: TrueError | None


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


def run_trials(request: FitRequest, splits: range) -> Iterator[Trial]:
    plan, data = plan_splits(request), request.data
    model, seconds = None, 0.0
    for split in splits:
        # With a test set, the one split trains on the same rows as the whole fit.
        if model is None or not request.test:
            started = time.perf_counter()
            model = fit(request, None if split == WHOLE else plan.training_rows(split))
            seconds = time.perf_counter() - started
        matrix = tested_matrix(model, request, split)
        answers = answer(model, matrix, len(plan.classes), ranked=split != WHOLE)
        truth = _against_truth(model, data) if split == WHOLE else None
        yield Trial(split, answers, seconds, model.notices, model.chosen, truth)


def _against_truth(model: FittedModel, data: Dataset) -> TrueError | None:
    population = population_of(data)
    if population is None:
        return None
    answers = answer(model, population.X, len(data.classes))
    return true_error(population, answers.predicted, answers.probabilities)


def tested_matrix(model: FittedModel, request: FitRequest, split: int) -> Floats:
    plan = plan_splits(request)
    if split == WHOLE:
        return model.encode(request.data)[plan.labelled]
    return model.encode(request.test or request.data)[plan.tested[plan.places(split)[1]]]


def scoring_work(request: FitRequest) -> Work[list[Trial]]:
    """A trial on the whole dataset, and one for each split."""
    request.training_rows()
    splits = range(WHOLE, plan_splits(request).count)
    size = len(splits) if request.test else -(-len(splits) // _MOST_CALLS)
    calls = [
        partial(run_trials, request, splits[at : at + size]) for at in range(0, len(splits), size)
    ]
    return Work(calls, len(splits), time_limit(request.data), request.info.blame, list)

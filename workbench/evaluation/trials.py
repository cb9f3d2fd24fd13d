"""Fitting a classifier on some rows and recording its answers on others. This runs in workers."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from workbench.api.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.evaluation.known_truth import TrueError, population_of, true_error
from workbench.evaluation.splits import plan_splits
from workbench.jobs.task import Work
from workbench.models.answers import Answers, answer
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.models.request import FitRequest, time_limit

WHOLE = -1
NO_PROBABILITIES = "With no probabilities, its answers ignore costs, thresholds and rejection."
_MOST_CALLS = 20


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit. The fit numbered `WHOLE` trains on every labelled row and answers for them."""

    split: int
    answers: Answers
    seconds: float
    notices: tuple[str, ...]
    chosen: Mapping[str, Any]
    truth: TrueError | None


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

"""The spread of a classifier's errors over many samples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation.known_truth import population_of
from workbench.evaluation.scores import error_rate
from workbench.jobs.task import Work
from workbench.models.answers import answer
from workbench.models.decisions import REJECTED
from workbench.models.request import FitRequest
from workbench.models.samples import BATCHES, refit


@dataclass(frozen=True)
class SampleErrors:
    """The errors of the model of one sample. None is not known, or no row was answered."""

    number: int
    train: float | None
    test: float | None
    true: float | None


def sample_errors(request: FitRequest, numbers: range) -> Iterator[SampleErrors]:
    population = population_of(request.data)

    def decisions(matrix: Floats) -> Ints:
        return answer(model, matrix, len(data.classes)).decisions(request.rule, data)

    for number in numbers:
        model, tested = refit(request, number)
        data, true = model.data, None
        decided, codes = decisions(model.encode(data)), data.codes.astype(np.intp)
        if population:
            everywhere = decisions(population.X)
            answered = np.flatnonzero(everywhere != REJECTED)
            if mass := population.mass[answered].sum():
                true = float(1 - population.mass[answered, everywhere[answered]].sum() / mass)
        train, test = (error_rate(codes[rows], decided[rows]) for rows in (model.rows, tested))
        yield SampleErrors(number, train, test, true)


def variance_works(requests: Sequence[FitRequest]) -> list[Work[SampleErrors]]:
    """A batch of each model in turn, so that a chart fills evenly. Their parts are the results."""
    return [
        each.work(sample_errors, batch, parts=len(batch)) for batch in BATCHES for each in requests
    ]

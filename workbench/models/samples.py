"""A model on other samples: fresh ones if the true densities are known, or else resamples."""

from dataclasses import replace

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset, once_per_dataset
from workbench.data.edits import unique_name
from workbench.data.simulation.mixture import class_names, draw
from workbench.data.simulation.sources import known_truth
from workbench.data.truth import Truth
from workbench.models.encoding import Encoding
from workbench.models.fitted import FittedModel
from workbench.models.request import FitRequest
from workbench.models.resampling import held_out_rows, in_order, split_groups

SAMPLES = 30
# A worker takes a few at a time, so that scores never wait long behind them.
BATCHES = tuple(range(first, first + 5) for first in range(0, SAMPLES, 5))


def refit(request: FitRequest, number: int) -> tuple[FittedModel, Ints]:
    """The model of one sample, and the rows of that model's `data` that it has not seen.

    A sample is as large as the one behind the model's pane. It depends on the data, the protocol
    and `number` alone, so all models share it.
    """
    # Only workers fit. The window imports this module too, and is spared pydantic.
    from workbench.models.fitting import fit

    data, protocol = request.data, request.protocol
    labelled = request.training_rows()
    size = int(np.count_nonzero(~held_out_rows(data, protocol)[labelled]))
    seed = np.random.SeedSequence([protocol.seed, number])
    if truth := known_truth(data):
        tests = max(1, round(protocol.holdout * len(labelled)))
        data = _fresh(data, truth, size + tests, int(seed.generate_state(1)[0]))
        trained, tested = np.arange(size), np.arange(size, size + tests)
    else:
        data, groups = _grouped(data)
        count = int(groups.max()) + 1
        drawn = np.random.default_rng(seed).integers(count, size=-(-count * size // len(labelled)))
        times = np.bincount(drawn, minlength=count)[groups[labelled]]
        trained, tested = np.repeat(labelled, times), labelled[times == 0]
    return fit(replace(request.without_tests(), data=data), trained), tested


def _fresh(data: Dataset, truth: Truth, size: int, seed: int) -> Dataset:
    assert data.target
    X, drawn = draw(truth, size, seed)
    codes = np.array([data.classes.index(name) for name in class_names(truth)], np.int32)[drawn]
    columns = *map(Column.of_numbers, truth.features, X.T), data.target.with_values(codes)
    return replace(data, columns=columns)


@once_per_dataset
def _grouped(data: Dataset) -> tuple[Dataset, Ints]:
    """The bootstrap draws whole groups, numbered by their values and not by the table's order.

    They become a column, or `auto` would test a row on a model that had its repeat.
    """
    groups = split_groups(data)
    groups = np.arange(len(data)) if groups is None else groups
    cells = np.column_stack([Encoding.of(data).encode(data), data.codes])
    rows = in_order(cells, np.flatnonzero(data.codes >= 0))
    _, firsts, places = np.unique(groups[rows], return_index=True, return_inverse=True)
    numbers = np.zeros(len(data), np.intp)
    numbers[rows] = np.argsort(np.argsort(firsts))[places]
    name = unique_name("group", [column.name for column in data.columns])
    others = (column for column in data.columns if column.role != "group")
    return replace(data, columns=(*others, Column.of_numbers(name, numbers, "group"))), numbers

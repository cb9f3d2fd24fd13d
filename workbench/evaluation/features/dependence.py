"""Partial dependence: a model's mean answer when every row is given one value of a column."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.column import Column, Value
from workbench.models.encoding import Feature
from workbench.models.fitted import FittedModel

_MOST_CATEGORIES = 20
_QUANTILES = np.linspace(0.025, 0.975, 11)


@dataclass(frozen=True, eq=False)
class Dependence:
    """The mean probabilities, as `values` × classes. A value of None is a missing category."""

    values: tuple[Value, ...]
    probabilities: Floats


def grid(column: Column) -> Column:
    """The values to try: its commonest categories, or numbers from the middle 95% of its rows."""
    if not column.is_number:
        counts = np.bincount(column.values + 1)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
        return column.with_values(np.sort(commonest[counts[commonest] > 0]) - 1)
    known = column.values[~column.missing]
    values = np.unique(known)
    if len(values) > len(_QUANTILES):
        usual = np.unique(np.quantile(known, _QUANTILES, method="nearest"))
        # Where nearly every row has one value, the other values are what there is to see.
        values = usual if len(usual) > 2 else np.quantile(values, _QUANTILES, method="lower")
        values = np.union1d(values, usual)
    return column.with_values(values)


def summed_answers(model: FittedModel, matrix: Floats, feature: Feature, values: Column) -> Floats:
    """Values × the dataset's classes: the probabilities, summed over the rows of `matrix`."""
    span, count = model.encoding.spans[feature], len(values.values)
    cells, rows = np.empty((count, span.stop - span.start)), np.tile(matrix, (count, 1))
    feature.encode(values, cells)
    rows[:, span] = cells.repeat(len(matrix), axis=0)
    answers = model.support(rows).reshape(count, len(matrix), len(model.codes))
    sums = np.zeros((count, len(model.data.classes)))
    sums[:, model.codes] = answers.sum(axis=1)
    return sums

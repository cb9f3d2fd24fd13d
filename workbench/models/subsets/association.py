"""How much each column says about the class on its own, with no model."""

import math

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset

_MOST_ROWS, _MOST_CELLS = 100_000, 10_000_000
_MOST_BINS, _FEWEST_IN_LEVEL = 20, 3


def associations(data: Dataset, rows: Ints) -> dict[str, float]:
    """Each feature's `association` with the class in these labelled rows, or a sample of them."""
    if len(rows) > (most := min(_MOST_ROWS, _MOST_CELLS // len(data.features))):
        rows = np.random.default_rng(0).choice(rows, most, replace=False)
    classes = np.unique(data.codes[rows], return_inverse=True)[1]
    return {each.name: association(_levels(each, rows), classes) for each in data.features}


def association(levels: Ints, classes: Ints) -> float:
    """The share of the class's variation that the levels explain, beyond what chance would.

    It is Cramér's V², χ² / n (K - 1), adjusted as R² is. L levels that are unrelated to the class
    explain (L - 1) / (n - 1) of it on average, so having many levels earns a column nothing.
    """
    rows, count = len(classes), int(classes.max()) + 1
    chi_squared, used = _chi_squared(levels, classes)
    if count < 2 or used == rows:
        return 0.0
    chance = (used - 1) / (rows - 1)
    return max(0.0, (chi_squared / rows / (count - 1) - chance) / (1 - chance))


def evidence(column: Column, rows: Ints, classes: Ints) -> float:
    """About -2 ln p for the column's having nothing to do with the `classes` of these rows.

    Bins find any shape, but need many rows. So numbers also have their classes' means compared,
    as in an analysis of variance, and the stronger of the two tests counts.
    """
    freedom = int(classes.max())
    chi_squared, used = _chi_squared(_levels(column, rows), classes)
    found = _surprise(chi_squared, freedom * (used - 1))
    values = column.values[rows]
    if not column.is_number or not np.fmax.reduce(values) > np.fmin.reduce(values):
        return found
    values = np.nan_to_num(values - np.nanmean(values))
    values /= np.abs(values).max()
    between = (np.bincount(classes, values) ** 2 / np.bincount(classes)).sum()
    return max(found, _surprise(len(rows) * float(between / (values @ values)), freedom))


def _surprise(chi_squared: float, freedom: int) -> float:
    """Chernoff's bound on the tail of χ², which unlike the tail itself never rounds to 0."""
    if not 0 < freedom < chi_squared:
        return 0.0
    return chi_squared - freedom - freedom * math.log(chi_squared / freedom)


def _chi_squared(levels: Ints, classes: Ints) -> tuple[float, int]:
    """Pearson's statistic, and how many levels have rows."""
    count = int(classes.max()) + 1
    table = np.bincount(levels * count + classes, minlength=(levels.max() + 1) * count)
    table = table.reshape(-1, count)
    table = table[table.any(axis=1)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(classes)
    return float(((table - expected) ** 2 / expected).sum()), len(table)


def _levels(column: Column, rows: Ints) -> Ints:
    """Numbers go in bins of equal count, and rare categories in one. Missing is a level too."""
    values = column.values[rows]
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    bins = min(_MOST_BINS, 2 + int(np.sqrt(len(rows) / 3)))
    if column.is_number and len(distinct) > bins:
        ranks = (counts.cumsum() - counts / 2) / len(rows)
        levels = np.where(np.isnan(distinct), bins, (ranks * bins).astype(np.intp))
    else:
        levels = np.where(counts < _FEWEST_IN_LEVEL, len(counts), np.arange(len(counts)))
    return levels[places]

"""Rows that are copies of one another, as opposed to rows that are equal by coincidence."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset, once_per_dataset
from workbench.data.leaks.ids import is_whole

Rows = NDArray[np.intp]
Hashes = NDArray[np.uint64]
_MOST_WEIGHED_COLUMNS = 200
_MOST_WEIGHED_ROWS = 20_000
_NEGLIGIBLE = 1e-16
_ENOUGH_TWINS = 20
_MOST_TWINS_EACH = 3
_ENOUGH_MEASUREMENTS = 3


@once_per_dataset
def originals(data: Dataset) -> Rows | None:
    """For each row, the first one that it is a copy of, or itself. None if there are no copies."""
    if data.origin != "table" or not data.target or not data.features:
        return None
    found = _originals(data.features, data.codes)
    measured = [each for each in data.features if each.is_number and not is_whole(each)]
    if found is not None or not _ENOUGH_MEASUREMENTS <= len(measured) < len(data.features):
        return found
    # A row that was exported twice may differ in a month or a batch number, but in nothing else.
    found = _originals(measured, data.codes)
    return found if found is not None and len(_differing(data, found)) == 1 else None


def _differing(data: Dataset, first: Rows) -> list[str]:
    return [c.name for c in data.features if not np.array_equal(c.values, c.values[first], True)]


def count_copies(data: Dataset) -> int:
    """How many rows repeat an earlier one."""
    found = originals(data)
    return 0 if found is None else int((found != np.arange(len(data))).sum())


def copies_differ_in(data: Dataset) -> list[str]:
    """The feature, if there is one, in which copies are not equal."""
    found = originals(data)
    return [] if found is None else _differing(data, found)


def count_copied_into(test: Dataset, data: Dataset) -> int:
    """How many rows of a test set are copies of training rows."""
    if data.origin != "table" or not data.target or not test.target or not data.features:
        return 0
    features = [_joined(column, test.column(column.name)) for column in data.features]
    found = _originals(features, _joined(data.target, test.target).values)
    return 0 if found is None else int((found[len(data) :] < len(data)).sum())


def _joined(upper: Column, lower: Column) -> Column:
    if upper.is_number and lower.is_number:
        return upper.with_values(np.append(upper.values, lower.values))
    upper, lower = upper.as_text(), lower.as_text()
    code_of = {level: code for code, level in enumerate(upper.levels or ())}
    codes = [*(code_of.setdefault(level, len(code_of)) for level in lower.levels or ()), MISSING]
    values = np.append(upper.values, np.array(codes)[lower.values])
    return Column(upper.name, values, tuple(code_of))


def _originals(features: Sequence[Column], classes: NDArray[np.int32]) -> Rows | None:
    """Equal rows are copies when the table has far more of them than chance would give.

    A row's twins by chance are estimated twice, and the greater counts: from how common its
    values are, and from the rows that miss it by one feature, which allows for related features.
    """
    if (hashes := _hashes_if_tied(features)) is None:
        return None
    _, first, kind, sizes = np.unique(
        hashes, return_index=True, return_inverse=True, return_counts=True
    )
    columns = sorted(features, key=lambda column: column.name)[:_MOST_WEIGHED_COLUMNS]
    # The distinct rows are in the order of their hashes, so the first few are a fair sample.
    sample, twins, every = first[:_MOST_WEIGHED_ROWS], sizes - 1, np.arange(len(hashes))
    repeated = np.flatnonzero(twins)
    rare = repeated[len(hashes) * _shares(columns, first[repeated], sample) < 1]
    # Rows that differ in class are no copies, and show that equal features are no surprise.
    is_mixed = np.bincount(kind, classes != classes[first][kind]) > 0
    if not len(suspects := rare[~is_mixed[rare]]):
        return None
    tried = suspects[:_MOST_WEIGHED_ROWS]
    rows = np.append(sample, first[tried])
    alone = len(hashes) * _shares(columns, rows, sample)
    near = _twins_by_near_misses(columns, hashes, rows, sample)

    # Each feature's near misses are one estimate, so their sum leaves chance a wide margin.
    usual, suspected = np.split(np.maximum(alone, near), [len(sample)])
    by_chance = len(first) * -np.expm1(-usual).mean() + twins[is_mixed].sum()
    unexplained = len(suspects) * (twins[tried] * (suspected < twins[tried] / 5)).mean()
    if unexplained > by_chance + 3 * np.sqrt(by_chance):
        return np.where(np.isin(kind, rare), first[kind], every)

    # A narrower margin will do if having a twin gives the class away.
    rates = np.maximum(alone, near / len(columns))[: len(sample)]
    by_chance = len(first) * (rates / -np.expm1(-rates) - 1).mean()
    is_excessive = 2 * by_chance + _ENOUGH_TWINS < twins.sum() < _MOST_TWINS_EACH * len(first)
    return first[kind] if is_excessive and _twins_tell(columns, hashes, classes) else None


def _matches(values: NDArray[Any], among: NDArray[Any]) -> Rows:
    among = np.sort(among)
    return np.searchsorted(among, values, "right") - np.searchsorted(among, values, "left")


def _shares(columns: Sequence[Column], rows: Rows, sample: Rows) -> NDArray[np.float64]:
    """The chance of each row's cells, if features were independent.

    `sample` has no equal rows, so that copying a row does not make its values common.
    """
    shares = np.ones(len(rows))
    for column in columns:
        left = np.flatnonzero(shares > _NEGLIGIBLE)
        cells = column.values[rows[left]]
        share = _matches(cells, column.values[sample]) / len(sample)
        # Among measurements, a zero or a gap is a default that any number of rows may hold.
        is_default = column.is_number & (np.nan_to_num(cells) == 0) & (share < 0.05)
        shares[left] *= np.where(is_default, 1, share)
    return shares


def _twins_by_near_misses(
    columns: Sequence[Column], hashes: Hashes, rows: Rows, sample: Rows
) -> NDArray[np.float64]:
    """The rows that differ in one feature alone, times the odds that two rows agree in it."""
    equal, twins = _matches(hashes[rows], hashes), np.zeros(len(rows))
    for column in columns:
        cells, others = column.values[sample], hashes - _hashed(column)
        agree = min((_matches(cells, cells).mean() - 1) / max(len(cells) - 1, 1), 0.5)
        twins += agree / (1 - agree) * (_matches(others[rows], others) - equal)
    return twins


def _twins_tell(columns: Sequence[Column], hashes: Hashes, classes: NDArray[np.int32]) -> bool:
    """Whether equal rows differ in class far less often than rows that differ in one feature."""
    labels = _hashed(Column("", classes))

    def pairs(keys: Hashes) -> NDArray[np.float64]:
        """Of the pairs of rows with one key: how many there are, and how many differ in class."""
        alike, agreeing = (
            (np.unique(each, return_counts=True)[1] ** 2).sum() for each in (keys, keys + labels)
        )
        return np.array([(alike - len(keys)) / 2, (alike - agreeing) / 2])

    twins, odd_twins = equal = pairs(hashes)
    misses, odd_misses = np.sum([pairs(hashes - _hashed(each)) - equal for each in columns], axis=0)
    return bool(odd_misses >= _ENOUGH_TWINS and 3 * odd_twins / twins < odd_misses / misses > 0.2)


def _hashes_if_tied(columns: Sequence[Column]) -> Hashes | None:
    """A number for each row's cells. Most tables show in a few columns that no rows are equal."""
    hashes = np.zeros(len(columns[0].values), np.uint64)
    for count, column in enumerate(columns, 1):
        hashes += _hashed(column)
        if (count.bit_count() == 1 or count == len(columns)) and np.diff(np.sort(hashes)).all():
            return None
    return hashes


def _hashed(column: Column) -> Hashes:
    """SplitMix64's mixing of each cell's bits, salted by the column's name."""
    cells = column.values + 0.0  # -0 becomes 0
    salt = np.uint64(zlib.crc32(column.name.encode(errors="replace")) * 0x9E3779B1)
    bits = np.where(np.isnan(cells), np.nan, cells).view(np.uint64) + salt
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits

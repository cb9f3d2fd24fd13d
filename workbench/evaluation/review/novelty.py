"""New rows that are unlike the training rows, and the column that makes each so.

A row is unusual if it has a category or a gap that training never had, a number far out of range,
or no training row near it. What counts as far or near is set on training rows held out from the
rest, so that few rows from the same source are flagged.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.data.errors import InputError
from workbench.evaluation.review.space import Axis, as_floats, place
from workbench.models.fitted import FittedModel
from workbench.models.resampling import split_groups

_REASONS = (
    "far above training",
    "far below training",
    "new category",
    "missing",
    "odd given the rest",
)
_ABOVE, _BELOW, _NEW, _GAP, _ODD = range(len(_REASONS))
_FALSE_ALARMS = 0.003  # for each of the three checks
_TAIL_ROWS = 10
_OFF_A_CONSTANT = 20.0  # tail lengths
_FEWEST_ROWS, _MOST_ROWS, _FOLDS = 10, 5_000, 5
_MOST_WHITENED, _RIDGE = 300, 0.02
_CHUNK_ROWS, _BLOCK_ROWS = 4_096, 256


def unusual(model: FittedModel, new: Dataset) -> Column:
    """For each row of `new`, a text such as "age: far above training", or else missing."""
    features = [model.data.column(each.name) for each in model.encoding.features]
    new = with_derived(new, model.data)
    old = [as_floats(column)[model.rows] for column in features]
    fresh = [_coded_like(column, new.column(column.name)) for column in features]
    are_numbers = [column.is_number for column in features]
    flags = np.full(len(new), MISSING, np.int32)

    def flag(rows: Bools, column: int | Ints, reason: int) -> None:
        np.copyto(flags, column * len(_REASONS) + reason, where=rows & (flags == MISSING))

    for index in _closed_columns(old, are_numbers):
        flag(~np.isin(fresh[index], old[index]) & ~np.isnan(fresh[index]), index, _NEW)
    if len(model.rows) >= _FEWEST_ROWS:
        sample, folds = _sample(model)
        known = [values[sample] for values in old]
        numbers = [index for index, is_number in enumerate(are_numbers) if is_number]
        limit = _range_limit([known[index] for index in numbers], folds)
        for index in numbers:
            excess = _excess(old[index], fresh[index])
            flag(excess > limit, index, _ABOVE)
            flag(excess < -limit, index, _BELOW)
        for index in (index for index, values in enumerate(old) if not np.isnan(values).any()):
            flag(np.isnan(fresh[index]), index, _GAP)
        odd = _odd_columns(known, folds, are_numbers, fresh, np.flatnonzero(flags == MISSING))
        flag(odd >= 0, odd, _ODD)
    used = np.unique(flags[flags >= 0])
    texts = (divmod(code, len(_REASONS)) for code in used.tolist())
    levels = tuple(f"{features[index].name}: {_REASONS[reason]}" for index, reason in texts)
    codes = np.where(flags >= 0, np.searchsorted(used, flags), MISSING)
    return Column("unusual", codes.astype(np.int32), levels, "ignored")


def _coded_like(own: Column, column: Column) -> Floats:
    """Categories get the codes of `own`, and any that it lacks a code beyond them."""
    if own.levels is None:
        if not (numbers := column.as_numbers()):
            raise InputError(f"“{own.name}” holds text, but the model learned it as numbers.")
        return numbers.values
    text, codes = column.as_text(), {level: code for code, level in enumerate(own.levels)}
    recoded = [codes.get(level, len(codes)) for level in text.levels or ()]
    return np.asarray(np.array([*recoded, np.nan])[text.values])


def _sample(model: FittedModel) -> tuple[Ints, Ints]:
    """Places among the training rows, and their folds. A group stays whole, as a new one is."""
    random = np.random.default_rng(0)
    sample = random.permutation(len(model.rows))[:_MOST_ROWS]
    units = np.arange(len(sample))
    groups = split_groups(model.data)
    if groups is not None and np.ptp(values := groups[model.rows[sample]]):
        units = np.unique(values, return_inverse=True)[1]
    return sample, random.permutation(units.max() + 1)[units] % _FOLDS


def _splits(folds: Ints) -> Iterator[tuple[Bools, Bools]]:
    return ((folds != fold, folds == fold) for fold in np.unique(folds))


def _tail_lengths(share: float, count: int) -> float:
    """How far into an exponential tail, which holds this share of the rows, alarms become rare.

    It allows for the tail's length being the mean of only `count` values.
    """
    return float(count * ((share / _FALSE_ALARMS) ** (1 / count) - 1))


# New categories


def _closed_columns(old: Sequence[Floats], are_numbers: Sequence[bool]) -> list[int]:
    """The text columns in which a new category is news.

    New ones turn up about as often as there are categories with one row (Good and Turing).
    """
    singles = {
        index: int(np.sum(np.unique(values[~np.isnan(values)], return_counts=True)[1] == 1))
        for index, values in enumerate(old)
        if not are_numbers[index]
    }
    order = sorted(singles, key=singles.__getitem__)
    expected = np.cumsum([singles[index] for index in order])
    return order[: np.count_nonzero(expected <= max(1, _FALSE_ALARMS * len(old[0])))]


# Numbers out of range


def _excess(old: Floats, new: Floats) -> Floats:
    """How far each is above the range, or below it if negative, in lengths of that tail."""
    values, counts = np.unique(old[~np.isnan(old)], return_counts=True)
    if not len(values):
        return np.zeros(len(new))
    above, below = np.fmax(new - values[-1], 0), np.fmax(values[0] - new, 0)
    if len(values) == 1:
        return np.asarray(_OFF_A_CONSTANT * np.sign(above - below))
    with np.errstate(over="ignore"):
        return np.asarray(
            above / _tail(values[::-1], counts[-1]) - below / _tail(values, counts[0])
        )


def _tail(inwards: Floats, ties: int) -> float:
    """The mean excess of the outermost values. Many rows at the very end make it a firm bound."""
    outer = inwards[: _TAIL_ROWS + 1]
    return float(np.abs(outer[:-1] - outer[-1]).mean() / math.log2(1 + ties))


def _range_limit(columns: Sequence[Floats], folds: Ints) -> float:
    """That which held-out rows keep to, and no less than exponential tails would need."""
    worst = np.zeros(len(folds))
    for kept, held in _splits(folds):
        for values in columns:
            worst[held] = np.maximum(worst[held], np.abs(_excess(values[kept], values[held])))
    in_theory = _tail_lengths(2 * max(len(columns), 1) / len(folds), _TAIL_ROWS)
    return max(float(np.quantile(worst, 1 - _FALSE_ALARMS, method="lower")), in_theory, 1.0)


# Rows with no neighbour


class _Neighbours:
    """Training rows, whitened so that a row which breaks a correlation is far from them all."""

    def __init__(self, columns: Sequence[Floats], are_numbers: Sequence[bool]) -> None:
        self._axes = list(map(Axis.learn, columns, are_numbers))
        points = place(self._axes, columns)
        self._whitening: Floats | None = None
        if 1 < points.shape[1] <= _MOST_WHITENED:
            variances, directions = np.linalg.eigh(np.cov(points.T, bias=True))
            self._whitening = directions / np.sqrt(variances + _RIDGE) @ directions.T
        self._points = self._whitened(points)

    def _whitened(self, points: Floats) -> Floats:
        return points if self._whitening is None else points @ self._whitening

    def offsets(self, columns: Sequence[Floats], enough: float = 0.0) -> Floats:
        """From each row's nearest training row to it. The search ends at one near `enough`."""
        points = self._whitened(place(self._axes, columns))
        left, nearest = np.arange(len(points)), np.zeros(len(points), np.intp)
        own, least = (points**2).sum(axis=1), np.full(len(points), np.inf)
        for start in range(0, len(self._points), _BLOCK_ROWS):
            block = self._points[start : start + _BLOCK_ROWS]
            squares = points[left] @ (-2 * block.T)
            squares += (block**2).sum(axis=1)
            best = squares.argmin(axis=1)
            found = squares[np.arange(len(left)), best] + own[left]
            is_nearer = found < least[left]
            nearest[left[is_nearer]] = start + best[is_nearer]
            least[left[is_nearer]] = found[is_nearer]
            left = left[least[left] > enough**2]
        return np.asarray(points - self._points[nearest])

    def blame(self, offsets: Floats) -> Ints:
        """The column in which a change would bring each row nearest."""
        gains = offsets**2
        if (whitening := self._whitening) is not None:
            gains = (offsets @ whitening) ** 2 / (whitening**2).sum(axis=0)
        owners = np.repeat(np.arange(len(self._axes)), [axis.width for axis in self._axes])
        return np.asarray(owners[gains.argmax(axis=1)])


def _odd_columns(
    known: Sequence[Floats],
    folds: Ints,
    are_numbers: Sequence[bool],
    fresh: Sequence[Floats],
    rows: Ints,
) -> Ints:
    """For each new row, the column to blame if it is among `rows` and has no neighbour, or -1."""
    distances = []
    for kept, held in _splits(folds):
        others = _Neighbours([values[kept] for values in known], are_numbers)
        distances.append(np.linalg.norm(others.offsets([values[held] for values in known]), axis=1))
    limit, neighbours = _far(np.concatenate(distances)), _Neighbours(known, are_numbers)
    blamed = np.full(len(fresh[0]), -1)
    for start in range(0, len(rows), _CHUNK_ROWS):
        chunk = rows[start : start + _CHUNK_ROWS]
        offsets = neighbours.offsets([values[chunk] for values in fresh], limit)
        if (is_far := np.linalg.norm(offsets, axis=1) > limit).any():
            blamed[chunk[is_far]] = neighbours.blame(offsets[is_far])
    return blamed


def _far(distances: Floats) -> float:
    """A distance that few rows exceed. Too few rows cannot show it, so their tail is extended."""
    count = min(max(len(distances) // 50, _TAIL_ROWS), len(distances) // 2)
    start, *tail = np.sort(distances)[-count - 1 :]
    extended = start + (np.mean(tail) - start) * _tail_lengths(count / len(distances), count)
    return max(
        float(extended), float(np.quantile(distances, 1 - _FALSE_ALARMS, method="lower")), 0.1
    )

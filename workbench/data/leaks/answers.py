"""Columns that hold the answer: the class under another name, or a feature that settles it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Column
from workbench.data.dataset import Dataset, once_per_dataset
from workbench.data.leaks.ids import is_axis, is_whole, phrase, words

_ENOUGH_ROWS = 20
_FIRST_ROWS = 500
_ENOUGH_SUBJECTS = 10
_SAMPLE_ROWS = 600
_BLOCK_COLUMNS = 2_000
_MOST_CHECKED = 20
# The share of the baseline's mistakes that a feature may still make, and be said to give it away.
_SLACK = 0.05


def _settles(first: NDArray[Any], second: NDArray[Any]) -> bool:
    """Whether rows that agree in `first` always agree in `second`."""
    order = np.argsort(first)
    first, second = first[order], second[order]
    return not ((first[1:] == first[:-1]) & (second[1:] != second[:-1])).any()


def _paired(column: Column, target: Column, step: int = 1) -> tuple[NDArray[Any], NDArray[Any]]:
    both = ~(column.missing[::step] | target.missing[::step])
    return column.values[::step][both], target.values[::step][both]


def recodes(column: Column, target: Column) -> bool:
    """Whether it is the class under other names, or a mark named after one of the classes."""
    # A few rows spread over the table rule out most columns.
    cells, classes = _paired(column, target, 1 + len(column.values) // _FIRST_ROWS)
    if len(cells) < _ENOUGH_ROWS or not _settles(classes, cells):
        return False
    cells, classes = _paired(column, target)
    counts = np.unique(cells, return_counts=True)[1]
    is_telling = len(cells) - counts.max() >= 3 and len(counts) * 2 <= len(cells)
    if not is_telling or not _settles(classes, cells):
        return False
    name = f" {phrase(column.name)} "
    labels = (level for level in target.levels or () if len(level) > 2 and words(level))
    is_named = any(f" {phrase(text)} " in name for text in (target.name, *labels))
    return is_named or _settles(cells, classes)


def has_one_class_each(column: Column, target: Column) -> bool:
    return _settles(*_paired(column, target))


def marks_subjects(column: Column, target: Column, columns: Sequence[Column]) -> bool:
    """Whether it sorts the rows into many small sets that each have one class, as patients do."""
    if column.is_number and not is_whole(column):
        return False
    cells, classes = _paired(column, target)
    if not _settles(cells[:_FIRST_ROWS], classes[:_FIRST_ROWS]):
        return False
    _, first, sizes = np.unique(cells, return_index=True, return_counts=True)
    shares = np.unique(classes, return_counts=True)[1] / max(len(classes), 1)
    if len(sizes) < max(_ENOUGH_SUBJECTS, 2 * len(shares)) or (sizes > 1).mean() < 0.8:
        return False
    by_chance = (shares**2).sum() ** (len(cells) - len(sizes))
    if by_chance * len(columns) > 1e-4 or not _settles(cells, classes):
        return False
    # Copied rows repeat in every column, and a subject's rows do not.
    others = (each for each in columns if each.role == "feature" and each.name != column.name)
    if all(_settles(column.values, np.nan_to_num(each.values)) for each in others):
        return False
    if not column.is_number:
        return True
    # A measurement that decides the class does so in a few ranges.
    is_counted = cells.min() == 1 and cells.max() == len(sizes)
    is_serial = column.name == columns[0].name and (is_counted or len(sizes) >= _ENOUGH_ROWS)
    is_serial = is_serial and (np.diff(cells) >= 0).all() and sizes.max() <= 2 * sizes.min()
    return bool(is_serial or np.count_nonzero(np.diff(classes[first])) > 2 * len(shares))


def marks_sittings(column: Column, target: Column, columns: Sequence[Column]) -> bool:
    """Whether it opens the table, and numbers runs that each go through the classes alike.

    Speakers who each say every vowel do that. It can tell nothing of the class by itself.
    """
    values = column.values
    if column.name != columns[0].name or not is_whole(column) or values[0] not in (0, 1):
        return False
    steps = np.diff(values)
    runs = np.count_nonzero(steps) + 1
    if not np.isin(steps, (0, 1)).all() or runs < _ENOUGH_SUBJECTS or len(values) % runs:
        return False
    cells, classes = values.reshape(runs, -1), np.sort(target.values.reshape(runs, -1))
    return bool(np.ptp(classes[0]) and not np.ptp(cells, 1).any() and (classes == classes[0]).all())


@once_per_dataset
def give_aways(data: Dataset) -> dict[str, float]:
    """The features that alone tell the class, each with the share of rows that it gets right.

    Where most features do, the classes are just far apart, and none is named. Nor is a
    measurement of a picture or a recording, which is known before the class is.
    """
    features, counts = data.features, data.class_counts
    if data.origin != "table" or len(features) < 2 or not counts.any():
        return {}
    rows, baseline = int(counts.sum()), int(counts.sum() - counts.max())
    shares = counts[counts > 0] / rows
    # Among many features and few rows, one would part the classes by luck.
    if baseline < 10 or -rows * (shares @ np.log(shares)) < 2 * np.log(100 * len(features)):
        return {}
    likely = [each for each in _screened(data) if not is_axis(each, data.columns)]
    if data.pictured:
        likely = [each for each in likely if not each.is_number]
    labelled = data.codes >= 0
    found = {
        each.name: 1 - wrong / rows
        for each in likely[:_MOST_CHECKED]
        if (wrong := _mistakes(each, labelled, data.codes)) <= _SLACK * baseline
    }
    return found if 2 * len(found) <= min(len(features), _MOST_CHECKED) else {}


def _screened(data: Dataset) -> list[Column]:
    """The features along which a sample's class seldom changes, those with fewest changes first."""
    present, random = np.flatnonzero(data.class_counts), np.random.default_rng(0)
    most = max(_SAMPLE_ROWS // len(present), 10)
    members = (random.permutation(np.flatnonzero(data.codes == code))[:most] for code in present)
    rows, features = random.permutation(np.concatenate(list(members))), data.features
    classes, changes = data.codes[rows], []
    for start in range(0, len(features), _BLOCK_COLUMNS):
        cells = np.array([each.values[rows] for each in features[start : start + _BLOCK_COLUMNS]])
        changes += np.count_nonzero(np.diff(classes[np.argsort(cells)]), axis=1).tolist()
    limit = len(present) + 4 * _SLACK * len(rows)
    return [features[at] for at in np.argsort(changes, kind="stable") if changes[at] <= limit]


def _mistakes(column: Column, labelled: NDArray[np.bool_], codes: NDArray[np.int32]) -> int:
    """Those of giving each value its commonest class, and one for each needless range."""
    cells, classes = np.unique(column.values[labelled], return_inverse=True)[1], codes[labelled]
    width = int(classes.max()) + 1
    pairs, counts = np.unique(cells * width + classes, return_counts=True)
    order = np.lexsort((counts, pairs // width))
    best = order[np.append(np.diff(pairs[order] // width) > 0, True)]
    wrong = len(cells) - int(counts[best].sum())
    if not column.is_number:
        return wrong + int((counts[best] == 1).sum())
    answers = pairs[best] % width
    spare = np.count_nonzero(np.diff(answers)) + 1 - len(np.unique(answers))
    return wrong + int(spare + 1) // 2

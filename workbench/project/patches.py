"""A dataset stored as its difference from another, so that undo costs only what was changed."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset

_MOST_GAPS = 500


@dataclass(frozen=True, eq=False, slots=True)
class DatasetPatch:
    """Rebuilds a dataset from a base: skip `gaps`, copy the base's rows, overwrite `changes`.

    `outline` is the dataset with no rows. `changes` has rows and values for each of its columns.
    """

    outline: Dataset
    length: int
    gaps: Ints
    changes: tuple[tuple[Ints, NDArray[Any]], ...]

    @classmethod
    def between(cls, wanted: Dataset, base: Dataset) -> Self:
        gaps = _rows_missing_from(base, wanted)
        changes = []
        for column in wanted.columns:
            aligned = _aligned(column, base, gaps, len(wanted))
            rows = np.flatnonzero(_bits(aligned) != _bits(column.values))
            changes.append((rows, column.values[rows]))
        empty = tuple(column.with_values(column.values[:0].copy()) for column in wanted.columns)
        return cls(replace(wanted, columns=empty), len(wanted), gaps, tuple(changes))

    def apply(self, base: Dataset) -> Dataset:
        columns = []
        for column, (rows, values) in zip(self.outline.columns, self.changes, strict=True):
            rebuilt = _aligned(column, base, self.gaps, self.length)
            if len(rows):
                rebuilt = rebuilt.copy()
                rebuilt[rows] = values
            columns.append(column.with_values(rebuilt))
        return replace(self.outline, columns=tuple(columns))


def _bits(values: NDArray[Any]) -> NDArray[Any]:
    """So that NaN equals NaN, and 0 does not equal -0."""
    return values.view(np.int64) if values.dtype == np.float64 else values


def _counterpart(column: Column, base: Dataset) -> NDArray[Any]:
    for other in base.columns:
        if other.name == column.name and other.values.dtype == column.values.dtype:
            return other.values
    return column.values[:0]


def _aligned(column: Column, base: Dataset, gaps: Ints, length: int) -> NDArray[Any]:
    source = _counterpart(column, base)
    if len(source) == length and not len(gaps):
        return source
    if len(source) > length and not len(gaps):
        return source[:length]
    places = np.delete(np.arange(length), gaps)[: len(source)]
    aligned = np.zeros(length, source.dtype)
    aligned[places] = source[: len(places)]
    return aligned


def _rows_missing_from(base: Dataset, wanted: Dataset) -> Ints:
    """A guess at which rows were deleted. A poor one makes the patch larger, but never wrong."""
    guide = next((column for column in wanted.features if column.is_number), None)
    if guide is None:
        return np.empty(0, np.intp)
    longer, shorter = _bits(guide.values), _bits(_counterpart(guide, base))
    gaps: list[int] = []
    start = 0
    while len(gaps) < min(len(longer) - len(shorter), _MOST_GAPS):
        differs = longer[start + len(gaps) : len(shorter) + len(gaps)] != shorter[start:]
        if not differs.any():
            break
        start += int(differs.argmax())
        gaps.append(start + len(gaps))
    return np.array(gaps, np.intp)

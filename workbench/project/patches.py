"""A dataset stored as its difference from another, so that undo costs only what was changed."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import take_rows


@dataclass(frozen=True, eq=False, slots=True)
class DatasetPatch:
    """The steps from a base to a dataset: drop rows, insert rows, and overwrite cells.

    Attributes:
        outline: The dataset with no rows.
        dropped: The base's rows that the dataset lacks.
        inserted: The dataset's rows that the base lacks, which have `inserted_ids`.
        changes: Rows and their values, for each column.
    """

    outline: Dataset
    dropped: Ints
    inserted: Ints
    inserted_ids: NDArray[np.int64]
    changes: tuple[tuple[Ints, NDArray[Any]], ...]

    @classmethod
    def between(cls, wanted: Dataset, base: Dataset) -> Self:
        dropped = inserted = np.empty(0, np.intp)
        if wanted.row_ids is not base.row_ids:
            dropped = np.flatnonzero(wanted.find_rows(base.row_ids) < 0)
            inserted = np.flatnonzero(base.find_rows(wanted.row_ids) < 0)
        patch = cls(take_rows(wanted, dropped[:0]), dropped, inserted, wanted.row_ids[inserted], ())
        changes = []
        for column in wanted.columns:
            aligned = patch._aligned(_counterpart(column, base))
            rows = np.flatnonzero(_bits(aligned) != _bits(column.values))
            changes.append((rows, column.values[rows]))
        return replace(patch, changes=tuple(changes))

    def apply(self, base: Dataset) -> Dataset:
        columns = []
        for column, (rows, values) in zip(self.outline.columns, self.changes, strict=True):
            rebuilt = self._aligned(_counterpart(column, base))
            if len(rows):
                rebuilt = rebuilt.copy()
                rebuilt[rows] = values
            columns.append(column.with_values(rebuilt))
        row_ids = self._aligned(base.row_ids, self.inserted_ids)
        return replace(self.outline, columns=tuple(columns), row_ids=row_ids)

    def _aligned(self, values: NDArray[Any], fill: ArrayLike = 0) -> NDArray[Any]:
        """A column of the base, with the dataset's rows."""
        if not len(self.dropped) and not len(self.inserted):
            return values
        places = self.inserted - np.arange(len(self.inserted))
        return np.insert(np.delete(values, self.dropped), places, fill)


def _bits(values: NDArray[Any]) -> NDArray[Any]:
    """So that NaN equals NaN, and 0 does not equal -0."""
    return values.view(np.int64) if values.dtype == np.float64 else values


def _counterpart(column: Column, base: Dataset) -> NDArray[Any]:
    other = base.find_column(column.name)
    if other and other.values.dtype == column.values.dtype:
        return other.values
    return np.zeros(len(base), column.values.dtype)

"""Undo and redo, without limit, since each step keeps only what it changed."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.api.arrays import Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import take_rows
from workbench.project.document import Document


@dataclass(frozen=True, eq=False, slots=True)
class _Patch:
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


@dataclass(frozen=True, eq=False, slots=True)
class _State:
    """A document, held as its difference from its neighbour. An unchanged dataset is None."""

    label: str
    serial: int
    outline: Document
    datasets: tuple[tuple[str, Dataset | _Patch | None], ...]

    @classmethod
    def of(cls, label: str, serial: int, document: Document, neighbour: Document) -> "_State":
        def stored(data: Dataset) -> Dataset | _Patch | None:
            other = neighbour.find_dataset(data.key)
            if other is data:
                return None
            return _Patch.between(data, other) if other else data

        datasets = tuple((data.key, stored(data)) for data in document.datasets)
        return cls(label, serial, replace(document, datasets=()), datasets)

    def document(self, neighbour: Document) -> Document:
        bases = {data.key: data for data in neighbour.datasets}
        datasets = tuple(
            stored.apply(bases[key]) if isinstance(stored, _Patch) else stored or bases[key]
            for key, stored in self.datasets
        )
        return replace(self.outline, datasets=datasets)


@dataclass(frozen=True)
class _OpenEdit:
    label: str
    gesture: Hashable
    serial: int
    before: Document


class History:
    """The current document, its past and its future. Each state has its own `serial`."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._serials = count()
        self.serial = next(self._serials)
        self._past: list[_State] = []
        self._future: list[_State] = []
        self._open: _OpenEdit | None = None

    def edit(self, label: str, document: Document, gesture: Hashable = None) -> None:
        """Edits in a row with the same `gesture` are undone as one."""
        if gesture is None or not self._open or self._open.gesture != gesture:
            self._close()
            self._open = _OpenEdit(label, gesture, self.serial, self.document)
        self.document, self.serial = document, next(self._serials)
        self._future.clear()

    def turn(self, document: Document) -> None:
        """Show another dataset, or another step of a lesson, which is not an edit."""
        self._close()
        if document.datasets != self.document.datasets:
            for states in filter(None, (self._past, self._future)):
                near = states[-1]
                states[-1] = _State.of(
                    near.label, near.serial, near.document(self.document), document
                )
        self.document = document

    @property
    def undo_label(self) -> str | None:
        latest = self._open or (self._past[-1] if self._past else None)
        return latest.label if latest else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def undo(self) -> None:
        self._close()
        self._move(self._past, self._future)

    def redo(self) -> None:
        self._move(self._future, self._past)

    def _close(self) -> None:
        if edit := self._open:
            self._past.append(_State.of(edit.label, edit.serial, edit.before, self.document))
            self._open = None

    def _move(self, source: list[_State], destination: list[_State]) -> None:
        if source:
            state = source.pop()
            document = state.document(self.document)
            destination.append(_State.of(state.label, self.serial, self.document, document))
            self.document, self.serial = document, state.serial

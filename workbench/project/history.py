"""Undo and redo, without limit."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import count

from workbench.data.dataset import Dataset
from workbench.project.document import Document
from workbench.project.patches import DatasetPatch

_UNCHANGED = None


@dataclass(frozen=True, eq=False, slots=True)
class _State:
    """A document, held as its difference from its neighbour in the history."""

    label: str
    serial: int
    outline: Document
    datasets: tuple[tuple[str, Dataset | DatasetPatch | None], ...]

    @classmethod
    def of(cls, label: str, serial: int, document: Document, neighbour: Document) -> "_State":
        def stored(data: Dataset) -> Dataset | DatasetPatch | None:
            other = neighbour.find_dataset(data.key)
            if other is data:
                return _UNCHANGED
            return DatasetPatch.between(data, other) if other else data

        datasets = tuple((data.key, stored(data)) for data in document.datasets)
        return cls(label, serial, replace(document, datasets=()), datasets)

    def document(self, neighbour: Document) -> Document:
        bases = {data.key: data for data in neighbour.datasets}
        datasets = tuple(
            stored.apply(bases[key]) if isinstance(stored, DatasetPatch) else stored or bases[key]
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

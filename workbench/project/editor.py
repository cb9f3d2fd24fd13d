"""The open project: its document, its history and its file."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.data.column import Role
from workbench.data.dataset import Dataset
from workbench.data.edits import set_role
from workbench.data.errors import InputError
from workbench.jobs.signals import Signal
from workbench.pictures.views import Axes
from workbench.project.changes import set_class
from workbench.project.document import Document, ViewState
from workbench.project.history import History
from workbench.project.saved import SavedFile

if TYPE_CHECKING:
    from workbench.project.inputs import TableInput

Offer = tuple[str, Callable[[], object]]  # a button's label, and what it does


class Editor:
    """The one way to change the document.

    Attributes:
        changed: It fires at every move of a drag, so listeners must be quick.
        saved_changed: Whether there is unsaved work may have changed.
        said: The arguments of `say`.
    """

    def __init__(self) -> None:
        self.opened, self.changed = Signal(), Signal()
        self.saved_changed, self.said = Signal(), Signal()
        self.open(Document.new())

    def open(
        self, document: Document, view: ViewState | None = None, file: SavedFile | None = None
    ) -> None:
        self.history, self.opening_view, self.file = History(document), view or ViewState(), file
        self._saved_serial: int | None = self.history.serial
        self.opened.emit()
        self._announce()

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def dataset(self) -> Dataset:
        return self.document.dataset

    @property
    def inputs(self) -> "dict[str, TableInput]":
        """The table behind each dataset whose file has a place on this computer, by key."""
        from workbench.project.inputs import TableInput

        links = self.document.links.items()
        return {key: TableInput(link.path, link.options) for key, link in links if link.path}

    @property
    def is_modified(self) -> bool:
        return self.history.serial != self._saved_serial

    def mark_saved(self, file: SavedFile | None, *, saved: bool = True) -> None:
        self.file, self._saved_serial = file, self.history.serial if saved else None
        self.saved_changed.emit()

    def say(self, text: str, offer: Offer | None = None, lasting: bool = False) -> None:
        """Tell the user. A `lasting` offer still stands after an edit."""
        self.said.emit(text, offer, lasting)

    def edit(
        self,
        label: str,
        change: Document | Callable[[Document], Document],
        gesture: Hashable = None,
    ) -> bool:
        """Make a change, or say why it is refused and return False.

        `label` follows "Undo". Edits in a row with the same `gesture` are undone as one.
        """
        try:
            document = change if isinstance(change, Document) else change(self.document)
        except InputError as error:
            self.say(str(error))
            return False
        if document != self.document:
            self.history.edit(label, document, gesture)
            self._announce()
        return True

    def edit_data(
        self, label: str, change: Callable[[Dataset], Dataset], gesture: Hashable = None
    ) -> bool:
        return self.edit(label, lambda old: old.with_dataset(change(old.dataset)), gesture)

    def add_dataset(self, label: str, data: Dataset, axes: Axes | None = None) -> None:
        self.edit(label, self.document.add_dataset(data, axes))

    def set_role(self, name: str, role: Role) -> None:
        if role == "class":
            self.edit("role change", lambda document: set_class(document, name))
        else:
            self.edit_data("role change", lambda data: set_role(data, name, role))

    def set_params(self, key: str, changes: Mapping[str, Any], gesture: Hashable = None) -> None:
        self.edit("parameter change", self.document.with_params(key, changes), gesture)

    def turn_to(self, dataset_key: str) -> None:
        self.turn(replace(self.document, active=dataset_key))

    def turn(self, document: Document) -> None:
        """Look at another part of the project. It is not undone, and leaves nothing to save."""
        self.history.turn(document)
        self._announce()

    def undo(self) -> None:
        self.history.undo()
        self._announce()

    def redo(self) -> None:
        self.history.redo()
        self._announce()

    def _announce(self) -> None:
        self.changed.emit()
        self.saved_changed.emit()

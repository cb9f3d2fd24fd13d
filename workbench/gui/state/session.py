"""The state that all parts of one window share. Panels read it, edit it and listen to it."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from workbench.api.arrays import Ints
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.notices import counted
from workbench.gui.state.spares import SCORE_NICENESS
from workbench.gui.state.tasks import Activity, Courier, Jobs
from workbench.jobs.pool import core_count
from workbench.jobs.process import WorkerProcess
from workbench.pictures.axes import Axes
from workbench.pictures.probe import Probe
from workbench.pictures.scatter import Scatter
from workbench.project.document import Bounds, Document, ModelEntry, ViewState
from workbench.project.history import History
from workbench.project.saved import SavedFile
from workbench.project.titles import model_titles
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec

_SETTLE_MS = 150
_MOST_SCORING_WORKERS = 4


class Session(QObject):
    """
    Signals:
        changed: The document. It fires at every move of a drag, so listeners must be quick.
        settled: The document or the catalog changed, and has now been still for a moment.
        view_changed: The bounds, the layers or the probe.
        said: The arguments of `say`, for the status bar.
        reload_requested: Plugins were installed, removed or edited.

    Attributes:
        catalog: Empty for a moment after launch, and `catalog_complete` once third parties are in.
        test_errors: Each classifier's current test error by model key, for the panes' titles.
        jobs: Low-priority workers for scores and curves.
    """

    opened = Signal()
    changed = Signal()
    settled = Signal()
    view_changed = Signal()
    selection_changed = Signal()
    current_model_changed = Signal()
    current_class_changed = Signal()
    catalog_changed = Signal()
    test_errors_changed = Signal()
    saved_state_changed = Signal()
    reload_requested = Signal()
    said = Signal(str, object, bool)

    def __init__(self, third_party: bool = True) -> None:
        super().__init__()
        self.third_party = third_party
        self.catalog, self.catalog_complete = Catalog(), False
        self.courier, self.activity = Courier(), Activity()
        workers = min(core_count(), _MOST_SCORING_WORKERS)
        self.jobs = Jobs(self.courier, workers, partial(WorkerProcess, SCORE_NICENESS))
        self._titled: object = None
        self._titles: dict[str, str] = {}
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self.settled)
        self.open(Document.new())

    def close(self) -> None:
        self._settling.stop()
        self.courier.close()
        self.jobs.close()

    # The document

    def open(
        self, document: Document, view: ViewState | None = None, file: SavedFile | None = None
    ) -> None:
        self.history, self.view = History(document), view or ViewState()
        self.scatter = Scatter.of(document)
        self._frames = {document.active: self.scatter.frame}
        self.selection: Ints = np.empty(0, np.intp)
        self.current_class = 0
        self.test_errors: dict[str, float] = {}
        self.file = file
        self._saved_serial: int | None = self.history.serial
        self._refresh()
        self.selection_changed.emit()
        self.current_class_changed.emit()
        self.current_model_changed.emit()
        self.view_changed.emit()
        self.opened.emit()

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def dataset(self) -> Dataset:
        return self.scatter.data

    @property
    def training_data(self) -> Dataset:
        """The active dataset as the models see it. It has the same rows."""
        return self.scatter.training_data

    @property
    def is_settled(self) -> bool:
        return not self._settling.isActive()

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def is_modified(self) -> bool:
        return self.history.serial != self._saved_serial

    def mark_saved(self, file: SavedFile | None, *, saved: bool = True) -> None:
        self.file, self._saved_serial = file, self.history.serial if saved else None
        self.saved_state_changed.emit()

    def edit(self, label: str, document: Document, gesture: Hashable = None) -> None:
        """`label` follows "Undo". Edits in a row with the same `gesture` are undone as one."""
        if document != self.document:
            self.history.edit(label, document, gesture)
            self._refresh()

    def edit_data(
        self, label: str, change: Callable[[Dataset], Dataset], gesture: Hashable = None
    ) -> bool:
        """Change the active dataset. If `change` refuses, say why and return False."""
        try:
            changed = change(self.dataset)
        except InputError as error:
            self.say(str(error))
            return False
        self.edit(label, self.document.with_dataset(changed), gesture)
        return True

    def add_dataset(self, label: str, data: Dataset, axes: Axes | None = None) -> None:
        self.edit(label, self.document.add_dataset(data, axes))

    def set_params(self, key: str, changes: dict[str, Any], gesture: Hashable = None) -> None:
        self.edit("parameter change", self.document.with_params(key, changes), gesture)

    def turn_to(self, dataset_key: str) -> None:
        self.history.turn_to(dataset_key)
        self._refresh()

    def undo(self) -> None:
        self.history.undo()
        self._refresh()

    def redo(self) -> None:
        self.history.redo()
        self._refresh()

    def _refresh(self) -> None:
        before, was_current = self.scatter, self.view.current_model
        self.scatter = Scatter.of(self.document, before)
        selected = self.selection
        found = self.dataset.find_rows(before.data.row_ids[selected]) if len(selected) else selected
        self.selection = found[found >= 0] if self.dataset.key == before.data.key else found[:0]
        self.view = self._reconciled_view(before)
        self.current_class = max(0, min(self.current_class, len(self.dataset.classes) - 1))
        self._settling.start()
        self.changed.emit()
        self.saved_state_changed.emit()
        if not np.array_equal(selected, self.selection):
            self.selection_changed.emit()
        if self.view.current_model != was_current:
            self.current_model_changed.emit()

    def _reconciled_view(self, before: Scatter) -> ViewState:
        view, key, frame = self.view, self.dataset.key, self.scatter.frame
        if self._frames.get(key, frame) != frame or key not in view.bounds:
            view = replace(view, bounds={**view.bounds, key: self.scatter.fitted_bounds()})
        self._frames[key] = frame
        if not self.document.find_model(view.current_model):
            models = self.document.models
            view = replace(view, current_model=models[-1].key if models else None)
        if before.frame != frame or not view.probe or not self.scatter.plane:
            return replace(view, probe=None)
        if view.probe.row is None:
            return view
        rows = self.dataset.find_rows(before.data.row_ids[view.probe.row :][:1])
        if not len(rows) or (row := int(rows[0])) < 0:
            return replace(view, probe=replace(view.probe, row=None))
        x, y = self.scatter.positions[row].tolist()
        return replace(view, probe=Probe(x, y, row))

    # Models

    def spec(self, entry: ModelEntry) -> ModelSpec:
        """The spec to fit on `training_data`."""
        return self.scatter.axes.training_spec(entry.spec)

    def titles(self) -> dict[str, str]:
        """What each model is called, by key."""
        models = self.document.models
        # Every pane asks at every frame.
        if self._titled != (models, self.catalog):
            titles = model_titles([entry.spec for entry in models], self.catalog)
            self._titles = {entry.key: title for entry, title in zip(models, titles, strict=True)}
            self._titled = models, self.catalog
        return self._titles

    @property
    def current_model(self) -> ModelEntry | None:
        return self.document.find_model(self.view.current_model)

    def choose_model(self, key: str) -> None:
        if key != self.view.current_model:
            self.view = replace(self.view, current_model=key)
            self.current_model_changed.emit()

    def add_every_classifier(self) -> None:
        """They get scores but no panes, which would crowd the canvas."""
        document = self.document
        present = {entry.spec.algorithm for entry in document.models}
        entries = [
            ModelEntry(ModelSpec(info.id), shown=False)
            for info in self.catalog.algorithms.values()
            if info.kind == "classifier" and info.id not in present
        ]
        self.edit("adding every classifier", document.add_models(*entries))
        added = f"Added {counted(len(entries), 'classifier')}. Tick one to see its regions."
        self.say(added if entries else "Every classifier is already here.")

    def set_catalog(self, catalog: Catalog, complete: bool) -> None:
        self.catalog, self.catalog_complete = catalog, complete
        self._settling.start()
        self.catalog_changed.emit()

    def set_test_errors(self, errors: dict[str, float]) -> None:
        if errors != self.test_errors:
            self.test_errors = errors
            self.test_errors_changed.emit()

    # What is looked at, selected and drawn with

    @property
    def bounds(self) -> Bounds:
        return self.view.bounds[self.dataset.key]

    def set_bounds(self, bounds: Bounds) -> None:
        self.set_view(bounds={**self.view.bounds, self.dataset.key: bounds})

    def set_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.view_changed.emit()

    def select(self, rows: Ints) -> None:
        rows = np.unique(np.asarray(rows, np.intp))
        rows = rows[rows < len(self.dataset)]
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def choose_class(self, index: int) -> None:
        """Make it the class to draw, adding classes up to it if need be."""

        def extended(data: Dataset) -> Dataset:
            while len(data.classes) <= index:
                data = edits.add_class(data)
            return data

        if self.edit_data("new class", extended):
            self.current_class = index
            self.current_class_changed.emit()

    def say(
        self, text: str, fix: tuple[str, Callable[[], object]] | None = None, lasting: bool = False
    ) -> None:
        """A `fix` is a label and a function. A `lasting` one is still offered after an edit."""
        self.said.emit(text, fix, lasting)

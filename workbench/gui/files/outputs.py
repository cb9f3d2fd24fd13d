"""Rows, predictions and clusters out of the window, and models put to work on other rows."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.data.errors import InputError
from workbench.data.notices import counted
from workbench.data.writing import save_csv, write_csv
from workbench.evaluation.clusters import Clustering
from workbench.gui.errands import Errand, WorkerErrand
from workbench.gui.model_outputs import (
    CurrentModel,
    Outputs,
    columns_with,
    current_algorithm,
    current_title,
)
from workbench.gui.results.runs import Stopped
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import action, menu_text, message_box, tell
from workbench.gui.widgets.file_dialogs import TABLES, ask_to_open, ask_to_save
from workbench.pictures.axes import Axes
from workbench.project.inputs import TableInput
from workbench.project.script import Files, NeedsSaving, python_script

if TYPE_CHECKING:
    from workbench.gui.app.window import MainWindow

_MOST_COPIED_CELLS = 2_000_000
_KINDS = [("CSV", "csv"), ("Tab-separated", "tsv")]


def copy_columns(session: Session, columns: Sequence[Column]) -> None:
    """With a header and tabs, as a spreadsheet wants them."""
    rows = len(columns[0].values)
    if rows * len(columns) > _MOST_COPIED_CELLS:
        session.say(f"The clipboard takes {_MOST_COPIED_CELLS:,} cells. Export a file instead.")
        return
    text = io.StringIO()

    def put(_: None) -> None:
        QApplication.clipboard().setText(text.getvalue())
        session.say(f"Copied {counted(rows, 'row')}.")

    Errand(
        session,
        "Copying",
        lambda tick: write_csv(columns, text, separator="\t", progress=tick),
        put,
    )


class Exporter(QObject):
    """`labelled` fires when a model's answers have become a new dataset."""

    labelled = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        add = partial(action, window)
        self.save_dataset = add("&Dataset…", lambda: self._save_dataset(self._session.dataset))
        self.save_outputs = add("", self._save_outputs)
        self.copy_dataset = add("&Copy the dataset", self._copy_dataset)
        self.copy_outputs = add("", self._copy_outputs)
        self.copy_script = add("Copy as P&ython", self._copy_script)
        self.adopt_clusters = add("Make the &clusters the classes", self._adopt_clusters)
        self.export_menu = QMenu("&Export", window)
        self.export_menu.addActions([self.save_dataset, self.save_outputs])
        self.export_menu.addSeparator()
        self.export_menu.addActions([self.copy_dataset, self.copy_outputs])
        self.apply_menu = QMenu("A&pply to another dataset", window)
        self.apply_menu.aboutToShow.connect(self._list_datasets)
        session = self._session
        for signal in (session.settled, session.current_model_changed):
            signal.connect(self._name_actions)
        self._name_actions()

    @property
    def _kind(self) -> str:
        info = current_algorithm(self._session)
        return "clusters" if info and info.kind == "clusterer" else "predictions"

    def _name_actions(self) -> None:
        kind, title = self._kind, menu_text(current_title(self._session) or "the model")
        self.save_outputs.setText(f"{kind.capitalize()} of {title}…")
        self.copy_outputs.setText(f"Copy the {kind}")
        self.adopt_clusters.setEnabled(kind == "clusters")

    def _model(self) -> CurrentModel | None:
        try:
            return CurrentModel.of(self._session)
        except InputError as error:
            self._session.say(str(error))
            return None

    def _run(
        self, model: CurrentModel, use: Callable[[Outputs], object], new: Dataset | None = None
    ) -> None:
        def take(outcome: Outputs | Exception) -> None:
            if not isinstance(outcome, Exception):
                use(outcome)
            elif not isinstance(outcome, Stopped):
                tell(self._window, f"Cannot run {model.title}", str(outcome))

        WorkerErrand(self._session, f"Running {model.title}", model.work(new), take)

    # Files and the clipboard

    def _save_dataset(self, data: Dataset) -> None:
        if path := ask_to_save(self._window, "Export the dataset", data.name, _KINDS):
            self._write(data.columns, path)

    def _save_outputs(self) -> None:
        data, kind = self._session.dataset, self._kind
        if not (model := self._model()):
            return
        if path := ask_to_save(self._window, f"Export the {kind}", f"{data.name} {kind}", _KINDS):
            self._run(model, lambda out: self._write(columns_with(data, out), path, out.notices))

    def _write(self, columns: Sequence[Column], path: Path, remarks: Sequence[str] = ()) -> None:
        def report(error: InputError | None) -> None:
            if error:
                tell(self._window, "Cannot export", str(error))
            else:
                self._session.say(" ".join([f"Saved {path.name}.", *remarks]))

        Errand(self._session, f"Writing {path.name}", partial(save_csv, columns, path), report)

    def _copy_dataset(self) -> None:
        copy_columns(self._session, self._session.dataset.columns)

    def _copy_outputs(self) -> None:
        data = self._session.dataset
        if model := self._model():
            self._run(model, lambda found: copy_columns(self._session, columns_with(data, found)))

    def _copy_script(self) -> None:
        session, sources = self._session, self._window.importer.sources
        tables = {key: (Path(each.place), each.options) for key, each in sources.items()}
        write = partial(
            python_script, session.document, session.catalog, Files(tables, session.path)
        )

        def take(script: str | InputError) -> None:
            if isinstance(script, NeedsSaving):
                self._offer_to_save(str(script))
            elif isinstance(script, InputError):
                session.say(str(script))
            else:
                QApplication.clipboard().setText(script)
                session.say("Copied a Python script that gives these numbers.")

        Errand(session, "Writing the script", lambda _: write(), take)

    def _offer_to_save(self, reason: str) -> None:
        box = message_box(self._window, "Copy as Python", reason)
        box.setStandardButtons(QMessageBox.StandardButton.Save | QMessageBox.StandardButton.Cancel)
        box.accepted.connect(self._save_and_copy_script)
        box.open()

    def _save_and_copy_script(self) -> None:
        if self._window.projects.save():
            self._copy_script()

    # Models at work

    def _list_datasets(self) -> None:
        self.apply_menu.clear()
        for data in self._session.document.datasets:
            if data is not self._session.dataset:
                self.apply_menu.addAction(menu_text(data.name), partial(self._apply_to, data))
        self.apply_menu.addSeparator()
        self.apply_menu.addAction("A &file…", self._apply_to_file)

    def _apply_to(self, new: Dataset) -> None:
        if model := self._model():
            self._apply(model, with_derived(new, model.data))

    def _apply_to_file(self) -> None:
        if model := self._model():
            for path in ask_to_open(self._window, "Choose the rows to label", f"Tables ({TABLES})"):
                source = TableInput(path, like=model.data)
                self._window.importer.read(source, lambda loaded: self._apply(model, loaded.data))

    def _apply(self, model: CurrentModel, new: Dataset) -> None:
        session, shown = self._session, self._session.scatter.axes

        def add(found: Outputs) -> None:
            origin = (
                f"The last columns are the answers of {model.title}, fitted to {model.data.name}."
            )
            result = replace(
                new,
                name=f"{new.name} {'clusters' if model.is_clusterer else 'predictions'}",
                columns=tuple(columns_with(new, found)),
                notes=(origin, *found.notices, *new.notes),
                truth=None,
            )
            session.add_dataset("predictions", result, Axes("features", shown.x, shown.y))
            export = "Export them…", partial(self._save_dataset, session.dataset)
            session.say(f"{model.title} has labelled {counted(len(new), 'row')}.", export)
            self.labelled.emit()

        self._run(model, add, new)

    def _adopt_clusters(self) -> None:
        session, data = self._session, self._session.dataset

        def adopt(found: Outputs) -> None:
            assert isinstance(found, Clustering)
            change = partial(edits.clusters_as_classes, labels=found.labels)
            if session.dataset is not data:
                session.say("The data changed while it was being clustered. Try again.")
            elif session.edit_data("clusters as classes", change):
                kept = f" “{data.target.name}” stays in the table, ignored." if data.target else ""
                session.say(f"The clusters are now the classes.{kept}")

        if (model := self._model()) and model.is_clusterer:
            self._run(model, adopt)

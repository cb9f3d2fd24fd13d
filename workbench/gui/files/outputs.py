"""Rows, predictions and clusters out of the window, and models put to work on other rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.data import edits
from workbench.data.dataset import AnswerSource, Dataset
from workbench.data.derived import with_derived
from workbench.data.errors import InputError
from workbench.data.limits import MAX_CLASSES
from workbench.data.notices import counted
from workbench.evaluation.predictions import Predictions, prediction_work
from workbench.exports.result import Exported
from workbench.exports.work import Form, export_work
from workbench.gui.canvas.scene import group_style
from workbench.gui.files import exporting
from workbench.gui.files.importing import Importer
from workbench.gui.files.projects import Projects
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import action, menu_text, message_box, tell
from workbench.gui.widgets.file_dialogs import TABLES, ask_to_open
from workbench.gui.widgets.shell import Shell
from workbench.jobs.errors import ModelError
from workbench.jobs.signals import Signal
from workbench.jobs.task import T, Work
from workbench.models.request import FitRequest
from workbench.pictures.views import Axes
from workbench.project.inputs import TableInput
from workbench.project.script import Files, NeedsSaving, python_script


class Outputs:
    """The commands that take the current model's answers. `labelled` follows a new dataset."""

    def __init__(
        self, session: Session, shell: Shell, importer: Importer, projects: Projects
    ) -> None:
        self._session, self._editor, self._window = session, session.editor, shell.window
        self._importer, self._projects, self.labelled = importer, projects, Signal()
        add, copy = partial(action, shell.window), partial(exporting.copy, session)
        self.save_dataset = add("&Dataset…", lambda: self._save_dataset(self._editor.dataset))
        self.save_answers = add("", self._save_answers)
        self.copy_dataset = add(
            "&Copy the dataset", lambda: copy(lambda to: to(self._editor.dataset.columns))
        )
        self.copy_answers = add("", lambda: copy(self._with_answers))
        self.save_model = add("", lambda: self._save_model("onnx", "model", ("ONNX", "onnx")))
        self.save_formula = add("", lambda: self._save_model("formula", "formula", ("Text", "txt")))
        rows = self.save_dataset, self.save_answers
        models = self.save_model, self.save_formula
        copies = self.copy_dataset, self.copy_answers
        menu = shell.submenu("File/export", "&Export", *rows, *models, *copies)
        for first in (self.save_model, self.copy_dataset):
            menu.insertSeparator(first)
        shell.action("Edit/clipboard", "Copy as P&ython", self._copy_script)
        self.apply_menu = shell.submenu("Models/use", "A&pply to another dataset")
        self.apply_menu.aboutToShow.connect(self._list_datasets)
        self.adopt_clusters = shell.action(
            "Models/use", "Make the &clusters the classes", self._adopt_clusters
        )
        for signal in (session.editor.changed, session.settled, session.viewer.model_chosen):
            signal.connect(self._name_actions)
        self._name_actions()

    @property
    def _kind(self) -> str:
        request = self._session.current_request
        return "clusters" if request and request.is_clusterer else "predictions"

    @property
    def _title(self) -> str:
        return self._session.titles.get(self._session.viewer.state.current_model or "", "the model")

    def _name_actions(self) -> None:
        title = self._editor.dataset.answered_by or self._title
        self.save_answers.setText(f"{self._kind.capitalize()} of {menu_text(title)}…")
        self.apply_menu.setEnabled(not self._editor.dataset.answered_by)
        self.copy_answers.setText(f"Copy the {self._kind}")
        self.adopt_clusters.setEnabled(self._kind == "clusters")
        self.save_model.setText(f"{menu_text(title)} as ONNX…")
        self.save_formula.setText(f"Formula of {menu_text(title)}…")
        for each in (self.save_model, self.save_formula):
            each.setEnabled(self._kind != "clusters" and not self._editor.dataset.answered_by)

    def _run(
        self, verb: str, plan: Callable[[FitRequest], Work[T]], use: Callable[[T], object]
    ) -> None:
        title = self._title
        try:
            if not (request := self._session.current_request):
                is_hidden = self._session.viewer.current_model is not None
                raise InputError(f"Reveal {title} first." if is_hidden else "Add a model first.")
            task = self._session.tasks.start(plan(request), f"Running {title}")
            task.then(use, lambda error: tell(self._window, f"Cannot {verb} {title}", str(error)))
        except (InputError, ModelError) as error:
            self._editor.say(str(error))

    def _predict(self, use: Callable[[Predictions], object], new: Dataset | None = None) -> None:
        self._run("run", partial(prediction_work, new=new), use)

    def _export(self, form: Form, deliver: exporting.Deliver) -> None:
        """A file that would give training rows away is written only if the user agrees."""
        title = self._title

        def confirm(found: Exported) -> None:
            write = partial(deliver, partial(bytes, found.content), *found.notices)
            if not found.cautions:
                write()
                return
            box = message_box(self._window, f"Export {title}", "\n\n".join(found.cautions))
            box.addButton("&Export anyway", QMessageBox.ButtonRole.AcceptRole)
            box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
            box.accepted.connect(write)
            box.open()

        self._run("export", partial(export_work, form=form), confirm)

    def _save_model(self, form: Form, what: str, kind: tuple[str, str]) -> None:
        name, make = f"{self._editor.dataset.name} {what}", partial(self._export, form)
        exporting.save(self._session, self._window, name, make, [kind])

    def _with_answers(self, deliver: exporting.Deliver) -> None:
        data = self._editor.dataset
        if data.answered_by:
            deliver(data.columns)
        else:
            self._predict(lambda found: deliver(found.added_to(data), *found.notices))

    def _save_dataset(self, data: Dataset) -> None:
        exporting.save(
            self._session, self._window, data.name, lambda to: to(data.columns), own_key=data.key
        )

    def _save_answers(self) -> None:
        data = self._editor.dataset
        name = data.name if data.answered_by else f"{data.name} {self._kind}"
        exporting.save(self._session, self._window, name, self._with_answers)

    def _copy_script(self) -> None:
        editor = self._editor
        tables = {
            k: (i.place, i.options) for k, i in editor.inputs.items() if isinstance(i.place, Path)
        }
        files = Files(tables, editor.file.path if editor.file else None)
        write = partial(python_script, editor.document, self._session.plugins.catalog, files)

        def put(script: str) -> None:
            QApplication.clipboard().setText(script)
            editor.say("Copied a Python script that gives these numbers.")

        def refuse(error: Exception) -> None:
            if not isinstance(error, NeedsSaving):
                editor.say(str(error))
                return
            box = message_box(self._window, "Copy as Python", str(error))
            box.setStandardButtons(
                QMessageBox.StandardButton.Save | QMessageBox.StandardButton.Cancel
            )
            box.accepted.connect(lambda: self._copy_script() if self._projects.save() else None)
            box.open()

        self._session.tasks.in_thread(lambda _: write(), "Writing the script").then(put, refuse)

    def _list_datasets(self) -> None:
        self.apply_menu.clear()
        for data in self._editor.document.datasets:
            if data is not self._editor.dataset:
                self.apply_menu.addAction(menu_text(data.name), partial(self._apply_to, data))
        self.apply_menu.addSeparator()
        self.apply_menu.addAction("A &file…", self._apply_to_file)

    def _apply_to_file(self) -> None:
        for path in ask_to_open(self._window, "Choose the rows to label", f"Tables ({TABLES})"):
            table = TableInput(path, like=self._editor.document.training_data)
            self._importer.read(table, lambda loaded: self._apply_to(loaded.data))

    def _apply_to(self, new: Dataset) -> None:
        editor, title, kind = self._editor, self._title, self._kind
        trained, shown = editor.dataset, editor.document.active_axes
        viewer = self._session.viewer
        new, scatter = with_derived(new, trained), viewer.scatter
        request = self._session.current_request
        source = AnswerSource(str(request.spec), trained.key) if request else None

        def add(found: Predictions) -> None:
            assert found.unusual
            groups, odd = range(len(found.classes)), np.flatnonzero(~found.unusual.missing)
            styles = tuple(group_style(scatter, each, found.are_clusters) for each in groups)
            origin = f"The last columns are the answers of {title}, fitted to {trained.name}."
            result = replace(
                new, name=f"{new.name} {kind}", notes=(origin, *found.notices, *new.notes)
            )
            if len(groups) <= MAX_CLASSES:
                result = replace(found.as_classes(result, title, styles), answer_source=source)
            else:
                result = replace(result, columns=found.added_to(new), truth=None)
            editor.add_dataset("predictions", result, Axes("features", shown.x, shown.y))
            viewer.select(odd)
            text = f"{title} has labelled {counted(len(new), 'row')}."
            if len(odd):
                text += f" Ringed: {len(odd):,} unlike the training rows."
            editor.say(text, ("Export all the rows…", partial(self._save_dataset, editor.dataset)))
            self.labelled.emit()

        self._predict(add, new)

    def _adopt_clusters(self) -> None:
        editor, data = self._editor, self._editor.dataset

        def adopt(found: Predictions) -> None:
            names = found.names or ()
            change = partial(edits.clusters_as_classes, labels=found.decisions, names=names)
            if editor.dataset is not data:
                editor.say("The data changed while it was being clustered. Try again.")
            elif editor.edit_data("clusters as classes", change):
                kept = f" “{data.target.name}” stays in the table, ignored." if data.target else ""
                noise = " Noise is left with no class." if (found.decisions < 0).any() else ""
                editor.say(f"The clusters are now the classes.{noise}{kept}")

        self._predict(adopt)

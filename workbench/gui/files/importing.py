"""Bringing tables, samples and simulated data into the project."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QWidget

from workbench.data.dataset import Dataset
from workbench.data.notices import counted
from workbench.data.samples import SAMPLES, Sample, load_sample
from workbench.data.simulation.generators import GENERATORS, generate
from workbench.gui.errands import Errand, WorkerErrand
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import action, message_box, tooltip_text
from workbench.gui.widgets.file_dialogs import TABLES, ask_to_open
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.preferences import remember_file
from workbench.jobs.work import Work
from workbench.pictures.axes import Axes
from workbench.project.document import ModelEntry
from workbench.project.inputs import Doubt, Loaded, TableInput, telling_axes
from workbench.registry.spec import ModelSpec

OnLoaded = Callable[[Loaded], object]
_FIRST_CLUSTERER = "kmeans"
_SAMPLE_TIME_LIMIT_S = 120


class Importer:
    """`sources` has the file behind each dataset that was opened in this run, by key."""

    def __init__(self, session: Session, window: QWidget) -> None:
        self._session, self._window = session, window
        self.sources: dict[str, TableInput] = {}
        self._waiting: list[tuple[TableInput, OnLoaded]] = []
        self._reading: Errand | None = None
        self.samples_menu = self._menu("&Samples", "table")
        for sample in SAMPLES:
            choice = self.samples_menu.addAction(sample.name, partial(self._load_sample, sample))
            choice.setToolTip(tooltip_text(f"{sample.description}.\n{sample.credit}"))
        self.generators_menu = self._menu("Si&mulated data", "source")
        for each in GENERATORS:
            choice = self.generators_menu.addAction(each.name, partial(self._generate, each.id))
            choice.setToolTip(tooltip_text(f"{each.description}."))
        self.with_options = action(window, "&Import with options…", self._import_with_options)
        self.read_again = action(window, "&Read again with options…", self._read_again)
        self.simulation = action(window, "Simula&tion settings…", self._show_simulation)
        self.derive = action(window, "Derive a &feature…", self._derive)
        session.changed.connect(self._enable_actions)
        self._enable_actions()

    def _menu(self, title: str, glyph: str) -> QMenu:
        menu = QMenu(title, self._window, toolTipsVisible=True)
        menu.setIcon(icon(glyph))
        return menu

    def fill_add_menu(self, menu: QMenu) -> None:
        menu.addAction(self.with_options)
        menu.addMenu(self.samples_menu)
        menu.addMenu(self.generators_menu)

    def _enable_actions(self) -> None:
        data = self._session.dataset
        self.read_again.setEnabled(data.key in self.sources)
        self.simulation.setEnabled(data.truth is not None)

    # Files and the clipboard

    def open_table(self, path: Path) -> None:
        self.read(TableInput(path.absolute()), self._add)

    def paste(self) -> None:
        copied = QApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        text = QApplication.clipboard().text()
        if files:
            for name in files:
                self.open_table(Path(name))
        elif "\n" in text.strip() or "\r" in text.strip():
            self.read(TableInput(text), self._add)
        else:
            self._session.say("There is no table to paste. Copy some rows in a spreadsheet first.")

    def read(self, source: TableInput, on_loaded: OnLoaded) -> None:
        """Read in the background, after those before it, and ask only if there is doubt."""
        if self._reading and self._reading.is_running:
            self._waiting.append((source, on_loaded))
        else:
            # Anything still waiting was behind a read that the user cancelled.
            self._waiting = [(source, on_loaded)]
            self._read_next()

    def _read_next(self) -> None:
        source, on_loaded = self._waiting.pop(0)

        def take(outcome: Loaded | Doubt) -> None:
            if self._waiting:
                self._read_next()
            if isinstance(outcome, Loaded):
                on_loaded(outcome)
            elif outcome.error and not outcome.preview.rows:
                self._refuse(source, on_loaded, str(outcome.error))
            else:
                self._ask(source, on_loaded)

        self._reading = Errand(self._session, f"Reading {source.name}", source.read_if_clear, take)

    def _refuse(self, source: TableInput, on_loaded: OnLoaded, reason: str) -> None:
        box = message_box(self._window, "Cannot open the table", reason)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
        if isinstance(source.place, Path) and source.place.is_file():
            options = box.addButton("Options…", QMessageBox.ButtonRole.ActionRole)
            options.clicked.connect(lambda: self._ask(source, on_loaded))
        box.open()

    def _ask(self, source: TableInput, on_loaded: OnLoaded, warning: str = "") -> None:
        from workbench.gui.files.import_preview import ImportPreview

        ImportPreview(self._session, self._window, source, on_loaded, warning).open()

    def _import_with_options(self) -> None:
        for path in ask_to_open(self._window, "Import with options", f"Tables ({TABLES})"):
            self._ask(TableInput(path), self._add)

    def _read_again(self) -> None:
        session, old = self._session, self._session.dataset

        def put_in(loaded: Loaded) -> None:
            self.sources[old.key] = loaded.source
            data = replace(loaded.data, name=old.name, key=old.key)
            session.edit("new reading", session.document.with_dataset(data).with_axes(loaded.axes))
            session.set_bounds(session.scatter.fitted_bounds())

        self._ask(self.sources[old.key], put_in, "This replaces the dataset and your edits to it.")

    def _add(self, loaded: Loaded) -> None:
        session, source = self._session, loaded.source
        session.add_dataset("import", loaded.data, loaded.axes)
        if isinstance(source.place, Path):
            self.sources[session.dataset.key] = source
            remember_file(source.place)
            self._enable_actions()
        else:
            session.say(f"Pasted {counted(len(loaded.data), 'row')} as a new dataset.")
        if not loaded.data.target and not any(map(self._is_clusterer, session.document.models)):
            text = "There is no class column. Choose one under Columns, or look for groups."
            session.say(text, ("Find clusters with k-means", self._start_clustering))

    def _is_clusterer(self, entry: ModelEntry) -> bool:
        info = self._session.catalog.algorithms.get(entry.spec.algorithm)
        return info is not None and info.kind == "clusterer"

    def _start_clustering(self) -> None:
        """The classifiers have nothing to show, so they give up their panes."""
        session, entry = self._session, ModelEntry(ModelSpec(_FIRST_CLUSTERER))
        others = session.document.models
        if not session.dataset.target:
            others = tuple(e if self._is_clusterer(e) else replace(e, shown=False) for e in others)
        session.edit("new model", replace(session.document, models=(*others, entry)))
        session.choose_model(entry.key)

    # Samples, simulations and derived features

    def _load_sample(self, sample: Sample) -> None:
        session, text = self._session, f"Loading {sample.name}"

        def add(data: Dataset | Exception) -> None:
            if isinstance(data, Exception):
                session.say(str(data))
            else:
                Errand(session, text, lambda _: telling_axes(data), partial(show, data))

        def show(data: Dataset, axes: Axes) -> None:
            session.add_dataset("sample", data, axes)
            session.say(f"{sample.description}. {sample.credit}")

        # In a worker, because importing scikit-learn would hold the window up.
        task: Any = load_sample, (sample.id,)
        WorkerErrand(session, text, Work((task,), 1, _SAMPLE_TIME_LIMIT_S, text), add)

    def _generate(self, id: str) -> None:
        self._session.add_dataset("simulation", generate(id))
        self._session.say("This data is simulated. Data ▸ Simulation settings changes it.")

    def _show_simulation(self) -> None:
        from workbench.gui.dialogs.simulation import SimulationDialog

        dialog = self._window.findChild(SimulationDialog)
        dialog = dialog or SimulationDialog(self._session, self._window)
        dialog.show()
        dialog.activateWindow()

    def _derive(self) -> None:
        from workbench.gui.dialogs.derive import ask_to_derive

        ask_to_derive(self._session, self._window)

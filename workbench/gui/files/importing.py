"""Bringing tables, samples and simulated data into the project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from workbench.api.extensions.readers import Reader
from workbench.data.dataset import Dataset, Rereading
from workbench.data.notices import counted
from workbench.data.progress import Progress
from workbench.data.reading.files import File
from workbench.data.reading.options import ReadOptions, TableError
from workbench.data.samples import SAMPLES, Sample
from workbench.data.simulation.generators import Generator, generate
from workbench.gui.files.autosave import orphans
from workbench.gui.files.folders import Folders
from workbench.gui.files.import_preview import ImportPreview
from workbench.gui.files.projects import Projects, describe
from workbench.gui.files.python_files import PythonFiles
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import menu_text, message_box, tell, tooltip_text
from workbench.gui.widgets.file_dialogs import TABLES, ask_to_open
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.preferences import recent_files, remember_file
from workbench.gui.widgets.shell import Shell
from workbench.jobs.signals import Signal
from workbench.jobs.task import Work
from workbench.pictures.views import Axes, telling_axes
from workbench.project.changes import add_table, show_only
from workbench.project.document import Document, ModelEntry
from workbench.project.inputs import Loaded, NeedsPreview, TableInput, open_sample
from workbench.project.opening import is_project
from workbench.registry.extensions.generators import generators_in
from workbench.registry.spec import ModelSpec

OnLoaded = Callable[[Loaded], object]
_FIRST_CLUSTERER = ModelSpec("kmeans", {"k": "auto"})
_SAMPLE_TIME_LIMIT_S = 120
Key = QKeySequence.StandardKey


class Importer:
    """The commands that open files, paste tables, and add samples and simulated data."""

    def __init__(self, session: Session, shell: Shell, projects: Projects) -> None:
        self._session, self._editor, self._window = session, session.editor, shell.window
        self._projects, self.clustering_started = projects, Signal()
        self.python_files = PythonFiles(session, shell)
        self._waiting: list[tuple[TableInput, OnLoaded]] = []
        shell.action("File/open Data/add Add Welcome", "&Open…", self._open, Key.Open, "open")
        self.folders = Folders(session, shell, self.read, self._add)
        recent = shell.submenu("File/open", "Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        # macOS gives its own file dialogs the Paste key only if the item has this very name.
        shell.action("Edit/clipboard", "&Paste", self._paste_where_focused, Key.Paste)
        shell.action("Data/add Add", "&Import with options…", self._import_with_options)
        self.samples_menu = shell.submenu("Data/add Add Welcome", "&Samples")
        self.samples_menu.setIcon(icon("table"))
        for sample in SAMPLES:
            choice = self.samples_menu.addAction(sample.name, partial(self._load_sample, sample))
            choice.setToolTip(tooltip_text(f"{sample.description}.\n{sample.credit}"))
        self.generators_menu = shell.submenu("Data/add Add Welcome", "Si&mulated data")
        self.generators_menu.setIcon(icon("source"))
        session.plugins.changed.connect(self._list_generators)
        self._list_generators()
        self.read_again = shell.action(
            "Data/change", "&Read again with options…", lambda: self.reread(None)
        )
        session.editor.changed.connect(self._enable_actions)
        self._enable_actions()

    def _list_generators(self) -> None:
        menu = self.generators_menu
        menu.clear()
        for each in generators_in(self._session.plugins.catalog):
            choice = menu.addAction(menu_text(each.name), partial(self._generate, each))
            choice.setToolTip(tooltip_text(f"{each.description}."))

    def _enable_actions(self) -> None:
        self.read_again.setEnabled(self._editor.dataset.key in self._editor.inputs)

    def open_paths(self, paths: Sequence[File]) -> None:
        """A project goes first, so that tables are added to it and not replaced by it."""
        projects = [path for path in paths if isinstance(path, Path) and is_project(path)]
        for project in projects:
            self._projects.open(project)
        files = self.folders.take([p for p in paths if isinstance(p, Path) and p not in projects])
        for path in (path for path in paths if path in files or not isinstance(path, Path)):
            if isinstance(path, Path) and path.suffix.lower() == ".py":
                self.python_files.open(path)
                continue
            self.read(TableInput(path.absolute() if isinstance(path, Path) else path), self._add)

    def _open(self) -> None:
        readers = (info.declared for info in self._session.plugins.catalog.of(Reader).values())
        others = "".join(f" *.{end.lstrip('.')}" for each in readers for end in each.suffixes)
        kinds = f"Data and projects ({TABLES} *.pwb *.py{others})"
        self.open_paths(ask_to_open(self._window, "Open a table or a project", kinds))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for orphan in orphans():
            text = menu_text(f"Unsaved work: {describe(orphan)}")
            menu.addAction(text, partial(self._projects.recover, orphan))
        for path in recent_files():
            menu.addAction(menu_text(str(path)), partial(self.open_paths, [path]))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _paste_where_focused(self) -> None:
        """Into the field or the cells that have the focus, or else as a new dataset."""
        getattr(self._window.focusWidget(), "paste", self.paste)()

    def paste(self) -> None:
        copied = QApplication.clipboard().mimeData()
        files = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        text = QApplication.clipboard().text()
        if files:
            self.open_paths([Path(name) for name in files])
        elif "\n" in text.strip() or "\r" in text.strip():
            self.read(TableInput(text), self._add)
        else:
            self._editor.say("There is no table to paste. Copy some rows in a spreadsheet first.")

    def read(self, source: TableInput, on_loaded: OnLoaded) -> None:
        """Read in the background, after those before it, and ask only if there is doubt."""
        self._waiting.append((source, on_loaded))
        if self not in self._session.tasks.running:
            # Anything still waiting was behind a read that the user cancelled.
            del self._waiting[:-1]
            self._read_next()

    def _read_next(self) -> None:
        source, on_loaded = self._waiting.pop(0)

        def read(progress: Progress) -> Loaded | NeedsPreview:
            return source.read_if_clear(partial(self._session.plugins.wait_for, progress), progress)

        def take(outcome: Loaded | NeedsPreview | Exception) -> None:
            if self._waiting:
                self._read_next()
            if isinstance(outcome, Loaded):
                on_loaded(outcome)
            elif isinstance(outcome, TableError) and source.is_folder and not source.like:
                self._refuse(source, on_loaded, str(outcome))
            elif isinstance(outcome, Exception):
                details = getattr(outcome, "details", "")
                tell(self._window, f"Cannot open {source.name}", str(outcome), details)
            elif outcome.error and not outcome.preview.rows:
                self._refuse(source, on_loaded, str(outcome.error))
            else:
                self._ask(source, on_loaded)

        # Gathered, so that Cancel ends it at once and the next read does not queue behind it.
        reading = (tasks := self._session.tasks).in_thread(read)
        whole = tasks.gather([reading], f"Reading {source.name}", self)
        whole.then(lambda _: reading.then(take, take))

    def _refuse(self, source: TableInput, on_loaded: OnLoaded, reason: str) -> None:
        noun = "folder" if source.is_folder else "table"
        box = message_box(self._window, f"Cannot open the {noun}", reason)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
        if isinstance(source.place, Path) and source.place.exists():
            options = box.addButton("Options…", QMessageBox.ButtonRole.ActionRole)
            options.clicked.connect(lambda: self._ask(source, on_loaded))
        box.open()

    def _ask(self, source: TableInput, on_loaded: OnLoaded, warning: str = "") -> None:
        if source.is_folder:
            self.folders.ask(source)
        else:
            ImportPreview(self._session, self._window, source, on_loaded, warning).open()

    def _import_with_options(self) -> None:
        for path in ask_to_open(self._window, "Import with options", f"Tables ({TABLES})"):
            self._ask(TableInput(path), self._add)

    def reread(self, way: Rereading | None) -> None:
        """Show the present dataset's file in the preview, as it was read or in another `way`."""
        editor, viewer, old = self._editor, self._session.viewer, self._editor.dataset
        if not (source := editor.inputs.get(old.key)):
            return
        source = replace(source, options=ReadOptions(**way.options)) if way else source

        def put_in(loaded: Loaded) -> None:
            data = replace(loaded.data, name=old.name, key=old.key)
            document = editor.document.with_dataset(data).with_link(old.key, loaded.link)
            editor.edit("new reading", document.with_axes(loaded.axes))
            viewer.set_bounds(viewer.scatter.fitted_bounds())

        self._ask(source, put_in, "This replaces the dataset and your edits to it.")

    def _add(self, loaded: Loaded) -> None:
        editor, source = self._editor, loaded.source
        editor.edit("import", add_table(editor.document, loaded.data, loaded.axes, loaded.link))
        if isinstance(source.place, Path):
            remember_file(source.place)
        else:
            editor.say(f"Added {counted(len(loaded.data), 'row')} as a new dataset.")
        self.offer_clustering()

    def start_on(self, data: Dataset) -> None:
        """Start a project on a script's dataset, which reaches the disk only if it is saved."""
        document = add_table(Document.new(), data, telling_axes(data))
        self._projects.autosave.private_key = document.active
        self._projects.start(document)
        self.offer_clustering()

    def offer_clustering(self) -> None:
        editor, requests = self._editor, self._session.requests.values()
        if not editor.dataset.target and not any(each.is_clusterer for each in requests):
            text = "There is no class column. Choose one under Columns, or look for groups."
            editor.say(text, ("Find clusters with k-means", self._start_clustering))

    def _start_clustering(self) -> None:
        """The classifiers have nothing to show, so they give up their panes."""
        document, entry = self._editor.document, ModelEntry(_FIRST_CLUSTERER)
        if not document.dataset.target:
            document = show_only(
                document, lambda e: e.shown and self._session.plugins.catalog.is_clusterer(e.spec)
            )
        self._editor.edit("new model", document.add_models(entry))
        self._session.viewer.choose_model(entry.key)
        self.clustering_started.emit()

    def _load_sample(self, sample: Sample) -> None:
        def add(loaded: tuple[Dataset, Axes]) -> None:
            self._editor.edit("sample", add_table(self._editor.document, *loaded))
            self._editor.say(f"{sample.description}. {sample.credit}")

        # In a worker, because importing scikit-learn would hold the window up.
        text = f"Loading {sample.name}"
        work = Work[tuple[Dataset, Axes]](
            [partial(open_sample, sample.id)], 1, _SAMPLE_TIME_LIMIT_S, text
        )
        self._session.tasks.start(work, text).then(add, lambda error: self._editor.say(str(error)))

    def _generate(self, generator: Generator) -> None:
        self._editor.add_dataset("simulation", generate(generator.id, among=[generator]))
        self._editor.say("This data is simulated. Data ▸ Simulation settings changes it.")

"""The main window. It only wires the parts together."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from pkgutil import ModuleInfo, walk_packages
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QTimer, Signal
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QMainWindow,
)

from workbench.data.reading.files import File
from workbench.gui.app.navigation import Navigation
from workbench.gui.app.presentation import Presentation
from workbench.gui.app.sidebar import Sidebar
from workbench.gui.app.status import StatusBar
from workbench.gui.app.tab_state import TabState
from workbench.gui.app.workspace import Workspace
from workbench.gui.canvas.grid import PaneGrid
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.files.projects import Projects
from workbench.gui.panels.axes import AxesChooser
from workbench.gui.panels.banner import ClassQuestion, ReloadBanner, Welcome
from workbench.gui.panels.columns import ColumnList
from workbench.gui.panels.datasets import DatasetList
from workbench.gui.panels.lesson.card import LessonCard
from workbench.gui.panels.models import ModelsPanel
from workbench.gui.panels.timeline import TimelineBar
from workbench.gui.panels.toolbar import CanvasCommands
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import add_choice
from workbench.gui.widgets.focus import step_focus
from workbench.gui.widgets.layouts import set_title
from workbench.gui.widgets.preferences import preferences
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import ThemeChoice, theme
from workbench.jobs.process import WorkerProcess

if TYPE_CHECKING:
    from workbench.gui.app.features import Features

TITLE = "Pattern Workbench"
_FIRST_SIZE = (1360, 860)
_THEMES: dict[ThemeChoice, str] = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_SLOW_MODULES = (
    "workbench.reports.html",
    "workbench.registry.installer",
    "workbench.data.samples",
    "workbench.project.storage",
)
_LATER = "workbench.gui.dialogs", "workbench.gui.tabs"


class MainWindow(QMainWindow):
    """The sidebar and the workspace. `completed` follows once the other features are added."""

    completed = Signal()

    def __init__(self, third_party: bool = True, first: WorkerProcess | None = None) -> None:
        super().__init__()
        theme().choose(preferences().value("theme", "system"))  # type: ignore[arg-type]
        self.session = session = Session(third_party, first)
        self.shell = shell = Shell(self)
        self.toolbox, editor = Toolbox(), session.editor
        self.lives = LiveModels(session)
        self.projects = Projects(session, shell)
        # Listeners run in order, so the grid is early: workers fit while the panels refresh.
        self.grid = PaneGrid(session, self.toolbox, self.lives)
        self.grid.menu_requested.connect(shell.menus["Canvas"].popup)
        self.commands = CanvasCommands(session, shell, self.toolbox)
        self.timeline = TimelineBar(session, shell, self.lives)
        self.lesson, self.datasets = LessonCard(session.viewer, shell), DatasetList(editor, shell)
        self.question = ClassQuestion(editor)
        self.columns = ColumnList(session.viewer)
        self.axes, self.models = AxesChooser(session), ModelsPanel(session, shell)
        self._lay_out()
        self.presentation = Presentation(self)
        for panel in (self.lesson, self.datasets, self.columns, self.models):
            self.presentation.switched.connect(panel.set_presenting)
        shell.action("Edit/selection", "Select none", self._escape, "Esc")
        self.addToolBar(self.commands.toolbar(self.sidebar.toggle, self.presentation.action))
        self._add_actions()
        Navigation(shell, self.grid, (self.sidebar, self.grid, shell.tabs))
        self.status = StatusBar(session)
        self.setStatusBar(self.status)
        for signal in (self.toolbox.changed, editor.changed, self.presentation.switched):
            signal.connect(self._show_hint)
        for signal in (self.grid.pane_entered, self.grid.rested, session.viewer.model_chosen):
            signal.connect(self._show_hint)
        self._show_hint()
        self.setAcceptDrops(True)
        self._restore_geometry()
        editor.opened.connect(self.grid.setFocus)
        editor.saved_changed.connect(self._show_title)
        self._show_title()
        self.grid.setFocus()
        self._is_painted = False

    def _lay_out(self) -> None:
        self.workspace = Workspace(self.session.viewer, self.shell, self.grid, self.timeline)
        for place, bar in enumerate((self.question, self.axes)):
            self.workspace.above.insertWidget(place, bar)
        sections = self.lesson, self.datasets, self.columns, self.models
        self.sidebar = Sidebar(self.workspace, *sections)
        self.session.viewer.arrived.connect(partial(self.sidebar.ensureVisible, 0, 0))
        self.setCentralWidget(self.sidebar.splitter)

    def _show_hint(self) -> None:
        usual = "Esc leaves the presentation." if self.presentation.is_on else self.commands.hint
        self.status.set_hint(self.grid.hint or usual)

    def _escape(self) -> None:
        """One step back at a time, so that a lecturer who drops the probe is still presenting."""
        viewer = self.session.viewer
        if viewer.state.probe or len(viewer.selection):
            viewer.select_none()
        elif self.workspace.has_enlarged:
            self.workspace.restore()
        else:
            self.presentation.leave()

    def focusNextPrevChild(self, next: bool) -> bool:
        return step_focus(self, 1 if next else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._is_painted:
            self._is_painted = True
            QTimer.singleShot(0, self, self._load_plugins)

    def _load_plugins(self) -> None:
        """Only once the window is seen, since building the catalog's forms would hold it back."""
        self.session.plugins.load(self.session.workers.pictures).on_end(self._load_the_rest)

    def _load_the_rest(self) -> None:
        """It waits for the catalog, which a first boundary needs, and takes no clicks away."""
        loading = self.session.tasks.in_thread(lambda _: list(map(import_module, _SLOW_MODULES)))
        found = (walk_packages(import_module(name).__path__, f"{name}.") for name in _LATER)
        loading.on_end(partial(self._import_in_turns, chain.from_iterable(found)))

    def _import_in_turns(self, modules: Iterator[ModuleInfo]) -> None:
        """Modules that use Qt stay on its thread, and let clicks and pictures in between them."""
        if module := next(modules, None):
            import_module(module.name)
            QTimer.singleShot(0, self, partial(self._import_in_turns, modules))
        else:
            _ = self.features

    @cached_property
    def features(self) -> "Features":
        from workbench.gui.app.features import Features
        from workbench.gui.app.handout import Handout

        parts = self.lives, self.toolbox, self.projects, self.models, self.timeline, self.status
        features = Features(self.session, self.shell, *parts)
        self.tab_state = TabState(self.session, self.shell.tabs, self.workspace)
        pictured = features.figures, self.tab_state, self.timeline
        self.handout = Handout(self.session, self.shell, *pictured)
        self.question.answered.connect(features.importer.offer_clustering)
        self.workspace.above.insertWidget(0, ReloadBanner(features.reloader))
        Welcome(self.session.editor, self.grid, self.shell.menus["Welcome"].actions())
        QTimer.singleShot(0, self, self.completed.emit)
        return features

    def _add_actions(self) -> None:
        shell = self.shell
        leave = shell.action("File/quit", "&Quit", self.close, QKeySequence.StandardKey.Quit)
        # Windows has no standard key for it.
        leave.setShortcuts(leave.shortcuts() or [QKeySequence("Ctrl+Q")])
        shell.add("View/window", self.presentation.action)
        shell.add("View/panes", self.sidebar.toggle, self.lesson.toggle)
        shell.action("View/panes", "Reset the layout", self.reset_layout)
        themes, group = shell.submenu("View/window", "T&heme"), QActionGroup(self)
        for choice, name in _THEMES.items():
            chosen = partial(_choose_theme, choice)
            group.addAction(add_choice(themes, name, choice == theme().choice, chosen))

    def reset_layout(self) -> None:
        self.sidebar.reset()
        self.workspace.reset()

    def _restore_geometry(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(_FIRST_SIZE[0], room.width()), min(_FIRST_SIZE[1], room.height() - 30))
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _show_title(self) -> None:
        mark = " •" if self.session.editor.is_modified else ""
        set_title(self, f"{self.projects.name}{mark} — {TITLE}")

    def open_paths(self, paths: Sequence[File]) -> None:
        self.features.importer.open_paths(paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Opening may ask a question, which must not keep the dragging program waiting.
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.projects.may_drop_work():
            event.ignore()
            return
        self.presentation.leave()
        preferences().setValue("geometry", self.saveGeometry())
        self.projects.autosave.stop()
        self.lives.close()
        self.session.close()


def _choose_theme(choice: ThemeChoice) -> None:
    theme().choose(choice)
    preferences().setValue("theme", choice)

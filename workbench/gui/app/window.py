"""The main window. It only wires the parts together."""

from collections.abc import Sequence
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QWidget,
)

from workbench.data.reading.files import File
from workbench.gui.app.presentation import Presentation
from workbench.gui.app.status import StatusBar
from workbench.gui.canvas.grid import PaneGrid
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.files.projects import Projects
from workbench.gui.panels.axes import AxesChooser
from workbench.gui.panels.banner import ClassQuestion, LessonBanner, ReloadBanner, Welcome
from workbench.gui.panels.classes import ClassList
from workbench.gui.panels.columns import ColumnList
from workbench.gui.panels.datasets import DatasetList
from workbench.gui.panels.models import ModelsPanel
from workbench.gui.panels.timeline import TimelineBar
from workbench.gui.panels.toolbar import CanvasCommands
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.state.spares import SpareWorker
from workbench.gui.widgets.basic import add_choice
from workbench.gui.widgets.layouts import holding, scrolling, set_title, vbox
from workbench.gui.widgets.preferences import preferences
from workbench.gui.widgets.shell import Shell
from workbench.gui.widgets.theme import ThemeChoice, theme

if TYPE_CHECKING:
    from workbench.gui.app.features import Features

TITLE = "Pattern Workbench"
Area = Qt.DockWidgetArea
_FIRST_SIZE = (1360, 860)
_THEMES: dict[ThemeChoice, str] = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_SLOW_MODULES = (
    "workbench.reports.html",
    "workbench.registry.installer",
    "workbench.data.samples",
    "workbench.project.storage",
)


class MainWindow(QMainWindow):
    """The docks around the canvas. `completed` follows once the other features have been added."""

    completed = Signal()

    def __init__(self, third_party: bool = True, spare: SpareWorker | None = None) -> None:
        super().__init__()
        theme().choose(preferences().value("theme", "system"))  # type: ignore[arg-type]
        self.session = session = Session(third_party)
        self.shell = shell = Shell(self)
        self.toolbox, editor = Toolbox(), session.editor
        self.lives = LiveModels(session, spare or SpareWorker())
        self.projects = Projects(session, shell)
        # Listeners run in order, so the grid comes early: its workers fit while the docks refresh.
        self.grid = PaneGrid(session, self.toolbox, self.lives)
        self.grid.menu_requested.connect(shell.menus["Canvas"].popup)
        self.commands = CanvasCommands(session, shell, self.toolbox)
        self.timeline = TimelineBar(session, shell, self.toolbox, self.lives)
        self.banner, self.datasets = LessonBanner(editor), DatasetList(editor, shell)
        self.question = ClassQuestion(editor)
        self.classes, self.columns = ClassList(session), ColumnList(session.viewer)
        self.axes, self.models = AxesChooser(session), ModelsPanel(session, shell)
        self._lay_out()
        self.presentation = Presentation(self, self.grid, self.toolbox, self.docks[2])
        self.commands.escape.triggered.connect(self.presentation.leave)
        self.addToolBar(self.commands.toolbar(self.presentation.action))
        self._add_actions()
        self.status = StatusBar(session)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self._restore_layout()
        editor.opened.connect(self._greet_project)
        editor.saved_changed.connect(self._show_title)
        self._show_title()
        self.grid.setFocus()
        self._is_painted = False

    def _lay_out(self) -> None:
        parts = self.banner, self.question, (self.grid, 1), self.timeline
        self._centre = vbox(*parts, margins=(0, 6, 0, 0), spacing=4)
        self.setCentralWidget(holding(self._centre))
        data = vbox(self.datasets, self.classes, (self.columns, 3), self.axes, margins=(8, 4, 3, 6))
        self.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        self.docks = [
            self._dock("Data", scrolling(data), Area.LeftDockWidgetArea),
            self._dock("Models", self.models, Area.RightDockWidgetArea),
            self._dock("Results", self.shell.tabs, Area.BottomDockWidgetArea),
        ]

    def _dock(self, title: str, content: QWidget, area: Area) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setTitleBarWidget(QWidget())
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setWidget(content)
        self.addDockWidget(area, dock)
        return dock

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._is_painted:
            self._is_painted = True
            QTimer.singleShot(0, self, self._load_the_rest)

    def _load_the_rest(self) -> None:
        """On a thread, so that the canvas takes clicks meanwhile."""
        loading = self.session.tasks.in_thread(lambda _: list(map(import_module, _SLOW_MODULES)))
        loading.on_end(lambda: self.features)

    @cached_property
    def features(self) -> "Features":
        from workbench.gui.app.features import Features

        parts = self.lives, self.toolbox, self.projects, self.models, self.status
        features = Features(self.session, self.shell, *parts)
        self.question.answered.connect(features.importer.offer_clustering)
        self._centre.insertWidget(0, ReloadBanner(features.reloader))
        Welcome(self.session.editor, self.grid, self.shell.menus["Welcome"].actions())
        QTimer.singleShot(0, self, self.completed.emit)
        return features

    def _add_actions(self) -> None:
        shell = self.shell
        leave = shell.action("File/quit", "&Quit", self.close, QKeySequence.StandardKey.Quit)
        # Windows has no standard key for it.
        leave.setShortcuts(leave.shortcuts() or [QKeySequence("Ctrl+Q")])
        shell.add("View/window", self.presentation.action)
        toggles = *(dock.toggleViewAction() for dock in self.docks), self.banner.toggle
        shell.submenu("View/window", "P&anels", *toggles).addAction(
            "Reset the layout", self.reset_layout
        )
        themes, group = shell.submenu("View/window", "T&heme"), QActionGroup(self)
        for choice, name in _THEMES.items():
            chosen = partial(_choose_theme, choice)
            group.addAction(add_choice(themes, name, choice == theme().choice, chosen))

    def reset_layout(self) -> None:
        for dock in self.docks:
            dock.show()
        unit = self.fontMetrics().horizontalAdvance("0")
        self.resizeDocks(self.docks[:2], [28 * unit, 35 * unit], Qt.Orientation.Horizontal)
        self.resizeDocks(self.docks[2:], [int(self.height() * 0.275)], Qt.Orientation.Vertical)

    def _restore_layout(self) -> None:
        saved, room = preferences(), self.screen().availableSize()
        self.resize(min(_FIRST_SIZE[0], room.width()), min(_FIRST_SIZE[1], room.height() - 30))
        geometry, layout = saved.value("geometry"), saved.value("layout")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        if not (isinstance(layout, QByteArray) and self.restoreState(layout)):
            self.reset_layout()

    def _greet_project(self) -> None:
        self.grid.setFocus()
        # On a small screen, a lesson's words take their room from the results and not the panes.
        if self.session.editor.document.lesson and self.height() < _FIRST_SIZE[1]:
            height = min(self.docks[2].height(), 11 * self.fontMetrics().height())
            self.resizeDocks(self.docks[2:], [height], Qt.Orientation.Vertical)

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
        preferences().setValue("layout", self.saveState())
        self.projects.autosave.stop()
        self.lives.close()
        self.session.close()


def _choose_theme(choice: ThemeChoice) -> None:
    theme().choose(choice)
    preferences().setValue("theme", choice)

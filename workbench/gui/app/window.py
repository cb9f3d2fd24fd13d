"""The main window. It only wires the parts together."""

from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.gui.app.presentation import Presentation
from workbench.gui.app.status import StatusBar
from workbench.gui.canvas.grid import PaneGrid
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.files.projects import Projects
from workbench.gui.panels.axes import AxesChooser
from workbench.gui.panels.banner import LessonBanner
from workbench.gui.panels.classes import ClassList
from workbench.gui.panels.columns import ColumnList
from workbench.gui.panels.datasets import DatasetList
from workbench.gui.panels.models import ModelsPanel
from workbench.gui.panels.timeline import TimelineBar
from workbench.gui.panels.toolbar import CanvasCommands
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.state.spares import SpareWorker
from workbench.gui.widgets.preferences import preferences
from workbench.gui.widgets.theme import theme

TITLE = "Pattern Workbench"
Area = Qt.DockWidgetArea
_FIRST_SIZE = (1360, 860)
_MENUS = ("File", "Edit", "Data", "Models", "View", "Plugins", "Help")
_SLOW_MODULES = (
    "workbench.evaluation.comparison",
    "workbench.data.samples",
    "workbench.project.storage",
)


class MainWindow(QMainWindow):
    completed = Signal()

    def __init__(self, third_party: bool = True, spares: SpareWorker | None = None) -> None:
        super().__init__()
        theme().choose(preferences().value("theme", "system"))  # type: ignore[arg-type]
        self.session = session = Session(third_party)
        self.toolbox = Toolbox()
        self.lives = LiveModels(session, spares or SpareWorker())
        self.projects = Projects(session, self)
        # Listeners run in order, so the grid comes early: its workers fit while the docks refresh.
        self.grid = PaneGrid(session, self.toolbox, self.lives)
        self.commands = CanvasCommands(session, self.toolbox, self)
        self.timeline = TimelineBar(session, self.toolbox, self.lives)
        self.banner = LessonBanner(session)
        self.add_data_menu = QMenu(self)
        self.datasets = DatasetList(session, self.add_data_menu)
        self.classes, self.columns = ClassList(session), ColumnList(session)
        self.axes, self.models = AxesChooser(session), ModelsPanel(session)
        self.results = QTabWidget()
        self.results.setStyleSheet("QTabWidget::pane { margin-right: 8px }")
        self._lay_out()
        self.presentation = Presentation(self, self.grid, self.toolbox, self.docks[2])
        self.menu = {title: self.menuBar().addMenu(f"&{title}") for title in _MENUS}
        self.addToolBar(self.commands.toolbar(self.presentation.action))
        self.status = StatusBar(session, lambda: self.menus.show_plugins())
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self._restore_layout()
        session.opened.connect(self._greet_project)
        session.saved_state_changed.connect(self._show_title)
        self._show_title()
        self.grid.setFocus()
        self._is_painted = False

    def _lay_out(self) -> None:
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 6, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.banner)
        column.addWidget(self.grid, 1)
        column.addWidget(self.timeline)
        self.setCentralWidget(centre)

        data = QWidget()
        column = QVBoxLayout(data)
        column.setContentsMargins(8, 4, 3, 6)
        for part, stretch in (
            (self.datasets, 0),
            (self.classes, 0),
            (self.columns, 3),
            (self.axes, 0),
        ):
            column.addWidget(part, stretch)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(data)
        self.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        self.docks = [
            self._dock("Data", scroll, Area.LeftDockWidgetArea),
            self._dock("Models", self.models, Area.RightDockWidgetArea),
            self._dock("Results", self.results, Area.BottomDockWidgetArea),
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
        self.session.courier.in_background(
            lambda: [import_module(name) for name in _SLOW_MODULES], lambda _: self.complete()
        )

    def complete(self) -> None:
        """Add the menus' items and the results tabs, which the first click does not need."""
        from workbench.gui.app.features import add_tabs
        from workbench.gui.app.menus import Menus
        from workbench.gui.files.importing import Importer

        if not self.results.count():
            self.importer = Importer(self.session, self)
            self.menus = Menus(self)
            add_tabs(self)
            self.completed.emit()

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
        if self.session.document.lesson and self.height() < _FIRST_SIZE[1]:
            height = min(self.docks[2].height(), 11 * self.fontMetrics().height())
            self.resizeDocks(self.docks[2:], [height], Qt.Orientation.Vertical)

    def _show_title(self) -> None:
        title = f"{self.projects.name}{' •' * self.session.is_modified} — {TITLE}"
        if title != self.windowTitle():
            # Qt takes [*] in a title for its own modified mark.
            self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def open_paths(self, paths: list[Path]) -> None:
        """A project goes first, so that tables are added to it and not replaced by it."""
        from workbench.project.opening import is_project

        for path in sorted(paths, key=lambda path: not is_project(path)):
            self.complete()
            if is_project(path):
                self.projects.open(path)
            else:
                self.importer.open_table(path)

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
        self.session.activity.cancel_all()
        self.projects.autosave.stop()
        self.lives.close()
        self.session.close()

"""The panes above the results, and the sharing of the height between them."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QWidget,
)
from shiboken6 import isValid

from workbench.gui.canvas.grid import PaneGrid
from workbench.gui.widgets.basic import action_button
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import STRETCH, hbox, holding, vbox
from workbench.gui.widgets.preferences import preferences
from workbench.gui.widgets.shell import SNUG_LINES, Shell
from workbench.gui.widgets.theme import theme
from workbench.project.document import ResultsSize
from workbench.project.viewer import Viewer

_USUAL_SHARE, _FEWEST_LINES = 0.37, 9


class Workspace(QSplitter):
    """A tab with a `snug_height` takes just that, and any other a share of the height.

    Attributes:
        above: The column of the panes, at whose top questions and news go.
    """

    def __init__(self, viewer: Viewer, shell: Shell, grid: PaneGrid, timeline: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=7)
        self._viewer, self._grid, self._timeline, self._tabs = viewer, grid, timeline, shell.tabs
        pages = shell.tabs.findChild(QStackedWidget)
        assert pages
        self._pages, self._size = pages, viewer.state.results
        self._share = float(str(preferences().value("results share", _USUAL_SHARE)))
        self._dragged_snug: int | None = None
        self._given_way: list[ChartView] = []
        panes = QScrollArea(widgetResizable=True)
        panes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        panes.setWidget(grid)
        panes.setMinimumSize(320, 120)
        self.above = vbox((panes, 1), margins=(0, 4, 5, 0), spacing=4)
        self._panes = holding(self.above)
        self.addWidget(self._panes)
        self.addWidget(holding(vbox(timeline, (shell.tabs, 1), margins=(0, 0, 5, 0), spacing=0)))
        self.setStretchFactor(0, 1)
        shell.tabs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._add_grip()
        self._add_actions(shell)
        self.splitterMoved.connect(self._remember_drag)
        shell.tabs.tabBarClicked.connect(self._open)
        shell.tabs.tabBarDoubleClicked.connect(lambda: self.toggle("enlarged"))
        shell.tabs.currentChanged.connect(self._turn)
        for each in (pages, timeline):
            each.installEventFilter(self)
        viewer.changed.connect(self._follow)
        grid.rested.connect(self._share_out)
        theme().changed.connect(self._share_out)

    def _add_grip(self) -> None:
        """A short bar on the results' edge, to show that it can be dragged."""
        handle, grip = self.handle(1), QFrame()
        grip.setObjectName("grip")
        handle.setToolTip("Drag to resize the results")
        grip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        grip.setFixedSize(3 * self.fontMetrics().height(), 3)
        hbox(STRETCH, grip, STRETCH, on=handle)

    def _add_actions(self, shell: Shell) -> None:
        def enlarge_pane() -> None:
            if self._size == "enlarged":
                self.toggle("enlarged")
            keys, chosen = [pane.key for pane in self._grid.panes], self._viewer.state.current_model
            self._grid.toggle_enlarged(chosen if chosen in keys else keys[0])

        shell.action("View/panes Canvas/panes", "Enlarge the pane", enlarge_pane, "Z")
        self.enlarge = shell.action(
            "View/panes",
            "Enlarge the results",
            lambda: self.toggle("enlarged"),
            "Shift+Z",
            "enlarge",
        )
        self.fold = shell.action(
            "View/panes", "Hide or show the results", lambda: self.toggle("closed"), "F10", "down"
        )
        for each in (self.enlarge, self.fold):
            each.setIconVisibleInMenu(False)
        corner = hbox(action_button(self.enlarge), action_button(self.fold), spacing=0)
        self._corner = holding(corner)
        shell.tabs.setCornerWidget(self._corner)

    def toggle(self, size: ResultsSize) -> None:
        self._viewer.set(results="open" if self._size == size else size)

    @property
    def has_enlarged(self) -> bool:
        is_pane = bool(self._viewer.state.enlarged) or self._grid.took_results
        return is_pane or self._size == "enlarged"

    def restore(self) -> None:
        """Go back from anything that is enlarged."""
        size = "open" if self._size == "enlarged" or self._grid.took_results else self._size
        self._viewer.set(enlarged=None, results=size)

    def reset(self) -> None:
        self._share, self._dragged_snug = _USUAL_SHARE, None
        preferences().remove("results share")
        self._viewer.set(enlarged=None, results="open")
        self._share_out()

    def _open(self, tab: int = 0) -> None:
        if self._size == "closed" and tab >= 0:
            self.toggle("closed")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """One that nothing in a tab had a use for. On a chart, the tab's other charts give way."""
        under, tab = self.childAt(event.position().toPoint()), self._tabs.currentWidget()
        if not under or not tab or not self._pages.isAncestorOf(under):
            return
        is_chart = isinstance(under, ChartView) and not self._given_way
        others = [each for each in tab.findChildren(ChartView) if each is not under and is_chart]
        if not others or self._size != "enlarged":
            self.toggle("enlarged")
        self._give_way(others if self._size == "enlarged" else [])

    def _charts(self) -> list[ChartView]:
        tab = self._tabs.currentWidget()
        return [each for each in tab.findChildren(ChartView) if each.isVisible()] if tab else []

    @property
    def enlarged_chart(self) -> int | None:
        """The place, among the tab's charts, of the one that the others have given way to."""
        left = (n for n, each in enumerate(self._charts()) if each not in self._given_way)
        return next(left, None) if self._given_way else None

    def enlarge_chart(self, place: int | None) -> None:
        charts = self._charts()
        is_there = place in range(len(charts)) and self._size == "enlarged"
        self._give_way([each for n, each in enumerate(charts) if n != place and is_there])

    def _give_way(self, charts: list[ChartView]) -> None:
        for each in filter(isValid, self._given_way):
            each.give_way(False)
        for each in charts:
            each.give_way(True)
        self._given_way = charts

    def _turn(self) -> None:
        self._give_way([])
        self._share_out()

    def _follow(self) -> None:
        if (size := self._viewer.state.results) != self._size:
            self._size = size
            self._grid.took_results &= size == "closed"
            # Qt would pass the focus to the toolbar, where a clicker's Space adds a class.
            if size == "enlarged" and self._panes.isAncestorOf(self.window().focusWidget()):
                self._tabs.setFocus()
            self._panes.setVisible(size != "enlarged")
            self._pages.setVisible(size != "closed")
            self.enlarge.setIcon(icon("restore" if size == "enlarged" else "enlarge"))
            self.fold.setIcon(icon("up" if size == "closed" else "down"))
            self._turn()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.LayoutRequest, kinds.Show, kinds.Hide, kinds.Resize):
            self._grid.rest_soon()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()

    def _bars_height(self) -> int:
        strip = 0 if self._timeline.isHidden() else self._timeline.maximumHeight()
        return (
            max(self._tabs.tabBar().sizeHint().height(), self._corner.sizeHint().height()) + strip
        )

    def _page_height(self) -> int:
        if self._size == "closed":
            return 0
        line, tab = self.fontMetrics().height(), self._tabs.currentWidget()
        usual = max(round(self._share * self.height()) - self._bars_height(), _FEWEST_LINES * line)
        # Until the tabs are loaded, room is kept for the first.
        snug = getattr(tab, "snug_height", None) if tab else lambda: round(SNUG_LINES * line)
        return (self._dragged_snug or min(snug(), usual)) if snug else usual

    def _share_out(self) -> None:
        self._tabs.setMinimumHeight(self._tabs.tabBar().sizeHint().height())
        below = self._bars_height() + self._page_height()
        if self._size != "enlarged" and below != self.sizes()[1]:
            self.setSizes([self.height() - self.handleWidth() - below, below])

    def _remember_drag(self) -> None:
        page = self.sizes()[1] - self._bars_height()
        if hasattr(self._tabs.currentWidget(), "snug_height"):
            self._dragged_snug = page
        elif page > _FEWEST_LINES * self.fontMetrics().height():
            self._share = self.sizes()[1] / self.height()
            preferences().setValue("results share", self._share)
        self._viewer.set(results="open" if page > self.fontMetrics().height() else "closed")

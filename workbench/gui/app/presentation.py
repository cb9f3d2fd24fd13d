"""Presentation mode: the panes alone, full screen, with large text and markers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QToolBar, QWidget

from workbench.gui.canvas.grid import PaneGrid
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.widgets.basic import action

_ENLARGEMENT = 1.6


class Presentation:
    """The toolbar stays, as the legend and for drawing, and so does the timeline."""

    def __init__(
        self, window: QMainWindow, grid: PaneGrid, toolbox: Toolbox, results: QDockWidget
    ) -> None:
        self._window, self._grid = window, grid
        self._toolbox, self._results = toolbox, results
        toolbox.changed.connect(self._follow_tool)
        self._hidden: list[QWidget] = []
        self._state = Qt.WindowState.WindowNoState
        self.is_on = False
        self.action = action(window, "&Presentation mode", self._toggle, "F5", "present")
        self.action.setCheckable(True)
        self.action.setIconVisibleInMenu(False)

    def _toggle(self) -> None:
        if self.is_on:
            self.leave()
            return
        window = self._window
        parts = [*window.findChildren(QDockWidget), window.menuBar(), window.statusBar()]
        self._hidden, self._state = [p for p in parts if p.isVisible()], window.windowState()
        self._layout = window.saveState()
        self._switch(True)
        self._follow_tool()
        window.showFullScreen()

    def _follow_tool(self) -> None:
        """The probe's answers are in the results dock."""
        if self.is_on:
            self._results.setVisible(self._toolbox.tool == "probe")

    def leave(self) -> None:
        if self.is_on:
            self._window.setWindowState(self._state)
            self._switch(False)
            self._window.restoreState(self._layout)

    def _switch(self, on: bool) -> None:
        self.is_on, window = on, self._window
        self.action.setChecked(on)
        for part in self._hidden:
            part.setVisible(not on)
        size = window.font().pointSizeF() * _ENLARGEMENT
        large = f"QLabel, QListView, ObjectivePlot {{ font-size: {size * 0.85:.1f}pt }}"
        centre = window.centralWidget()
        assert centre
        for part in (centre, *window.findChildren(QToolBar)):
            part.setStyleSheet(large if on else "")
        centre.setContentsMargins(8 * on, 0, 8 * on, 0)
        self._grid.set_size_factor(_ENLARGEMENT if on else 1.0)

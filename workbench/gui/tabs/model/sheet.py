"""The tables and figures of one section, side by side in the drawer and in rows when enlarged."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea

from workbench.api.summaries import Part
from workbench.gui.state.session import Session
from workbench.gui.tabs.model.parts import PART_VIEWS, PartView, TablePart
from workbench.gui.widgets.chart import UNLIMITED, ChartView
from workbench.gui.widgets.layouts import discard, hbox, scrolling, vbox
from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.theme import theme

_TALL_LINES = 24
_GAP = 12
_ZOOMS = 1.0, 0.9, 0.8, 0.72, 0.6, 0.5


class Sheet(QScrollArea):
    lit = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: list[PartView] = []
        self._shown: object = None
        self._row, self._grid = hbox(spacing=_GAP), QGridLayout()
        self._grid.setSpacing(_GAP)
        self._tables: list[TablePart] = []
        self._rows = vbox(self._row, self._grid)
        scrolling(self._rows, self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def display(self, section: object, parts: Sequence[Part], styles: Styles) -> None:
        """The widgets stay for as long as the `section` and its kinds of part do."""
        kinds = [type(part) for part in parts]
        if is_new := (section, kinds) != self._shown:
            discard(*self.views)
            self._shown, self._tables = (section, kinds), []
            self.views = [PART_VIEWS[kind](self._session) for kind in kinds]
            self.lit.emit(())
            for view in self.views:
                view.lit.connect(self.lit)
        for view, part in zip(self.views, parts, strict=True):
            view.display(part, styles)
        if is_new:
            self._arrange()
            for chart in (chart for view in self.views for chart in view.findChildren(ChartView)):
                chart.gave_way.connect(self._arrange)
        elif self._overflows():
            self._fit_tables()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _gridded(self, views: list[PartView]) -> tuple[list[PartView], int]:
        """The parts that go in a grid under the row, if there is the height, and its columns."""
        figures = [view for view in views if view.stretches]
        widths = [view.minimumWidth() + _GAP for view in views if not view.stretches]
        if self.height() < _TALL_LINES * self.fontMetrics().height():
            return [], 1
        if not figures:
            return views if sum(widths) > self.width() else [], 1
        has_cells = len(figures) > 2 and max(widths, default=0) < self.width() / 2
        cells = views if has_cells else figures
        return cells, math.ceil(math.sqrt(len(cells)))

    def _overflows(self) -> bool:
        return sum(each.minimumWidth() + _GAP for each in self._tables) - _GAP > self.width()

    def _fit_tables(self) -> None:
        """When presenting, the row's tables give up as much of their enlargement as shows them
        whole. If even that is not enough, they stay large, and scroll."""
        for zoom in (*(each for each in _ZOOMS if each * theme().scale >= 1), 1.0):
            for table in self._tables:
                table.zoom(zoom)
            if not self._overflows():
                break
        else:
            self._tables = []

    def _arrange(self) -> None:
        for layout in (self._row, self._grid):
            while layout.takeAt(0):
                pass
        views = [v for v in self.views if all(c.maximumWidth() for c in v.findChildren(ChartView))]
        below, across = self._gridded(views)
        above = [view for view in views if view not in below]
        self._tables = [view for view in above if isinstance(view, TablePart)]
        self._fit_tables()
        for view in above:
            view.setMaximumHeight(self.height() * 2 // 5 if below else UNLIMITED)
            self._row.addWidget(view, int(view.stretches))
        if not any(view.stretches for view in above):
            self._row.addStretch(1)
        for place, view in enumerate(below):
            if isinstance(view, TablePart):
                view.zoom(1)
            view.setMaximumHeight(UNLIMITED)
            self._grid.addWidget(view, *divmod(place, across))
        for row in range(self._grid.rowCount()):
            self._grid.setRowStretch(row, int(row * across < len(below)))
        for column in range(max(self._grid.columnCount(), across)):
            self._grid.setColumnStretch(column, int(column < across))
        for view in self.views:
            view.setVisible(view in views)
        self._rows.setSpacing(_GAP if above and below else 0)
        self._rows.setStretch(0, int(not below))
        self._rows.setStretch(1, int(bool(below)))

"""The panes side by side, all the same size and showing the same view."""

import math

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.gui.canvas.pane import Pane
from workbench.gui.canvas.plot_area import axis_sizes
from workbench.gui.canvas.points import MOST_MARKERS
from workbench.gui.canvas.repaints import RepaintQueue
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.state.live import LiveModel
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.session import Session
from workbench.gui.widgets.layouts import card, vbox
from workbench.gui.widgets.theme import theme
from workbench.pictures.picture import disagreement

_GAP = 6
_BEST_ASPECT = 1.2
_STILL_AFTER_MS = 150


def best_columns(count: int, width: float, height: float) -> int:
    """The number of columns that leaves room for the largest picture in each cell."""

    def picture_height(columns: int) -> float:
        return min(width / columns / _BEST_ASPECT, height / math.ceil(count / columns))

    return max(range(1, count + 1), key=picture_height)


class PaneGrid(QWidget):
    """The panes, of which the outer ones have axes. A plugin's panel follows its model's pane."""

    menu_requested = Signal(QPoint)

    def __init__(self, session: Session, toolbox: Toolbox, lives: LiveModels) -> None:
        super().__init__()
        self._session, self._toolbox, self._lives = session, toolbox, lives
        self.panes: list[Pane] = []
        self.repaints = RepaintQueue(self)
        self._cards: dict[QWidget, QFrame] = {}
        self._size_factor, self._frame = 1.0, session.viewer.scatter.frame
        self._stillness = QTimer(self, singleShot=True, interval=_STILL_AFTER_MS)
        self._stillness.timeout.connect(self._refresh)
        lives.changed.connect(self._rebuild)
        session.viewer.changed.connect(self._follow_view)
        session.editor.changed.connect(self._follow_edit)
        for signal in (session.plugins.changed, theme().changed):
            signal.connect(self._refresh)
        session.viewer.selection_changed.connect(self._redraw)
        for signal in (session.viewer.model_chosen, lives.test_errors_changed):
            signal.connect(self._retitle)
        self._rebuild()

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 200)

    def set_size_factor(self, factor: float) -> None:
        self._size_factor = factor
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _rebuild(self) -> None:
        old = {pane.live: pane for pane in self.panes}
        self.panes = []
        lives: list[LiveModel | None] = list(self._lives.models.values())
        for live in lives or [None]:
            if not (pane := old.pop(live, None)):
                pane = Pane(self._session, self._toolbox, live, self.repaints)
                pane.setParent(self)
                pane.panels_changed.connect(self._arrange, Qt.ConnectionType.QueuedConnection)
                pane.view.menu_requested.connect(self.menu_requested)
                if live:
                    live.picture_changed.connect(self._compare)
            self.panes.append(pane)
        for pane in old.values():
            pane.dispose()
        self._retitle()
        self._arrange()

    def _cells(self) -> list[QWidget]:
        cells: list[QWidget] = []
        for pane in self.panes:
            cells.append(pane)
            for panel in pane.renderers.panels:
                if panel not in self._cards:
                    frame = self._cards[panel] = card(QFrame(self))
                    vbox(panel, on=frame, margins=(3, 3, 3, 3))
                    frame.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                    frame.customContextMenuRequested.connect(
                        lambda at, frame=frame: self.menu_requested.emit(frame.mapToGlobal(at))
                    )
                    panel.destroyed.connect(frame.deleteLater)
                    panel.destroyed.connect(lambda _=None, gone=panel: self._cards.pop(gone, None))
                cells.append(self._cards[panel])
        return cells

    def _arrange(self) -> None:
        cells = self._cells()
        for frame in set(self._cards.values()).difference(cells):
            frame.hide()
        columns = best_columns(len(cells), self.width(), self.height())
        rows = math.ceil(len(cells) / columns)
        left, bottom = axis_sizes(self.font(), self._size_factor)
        width = (self.width() - left + _GAP) // columns
        height = (self.height() - bottom + _GAP) // rows
        for index, cell in enumerate(cells):
            row, column = divmod(index, columns)
            is_left, is_bottom = column == 0, row == rows - 1
            if isinstance(cell, Pane):
                cell.size_factor, cell.axes_shown = self._size_factor, (is_left, is_bottom)
                cell.restyle()
            cell.setGeometry(
                0 if is_left else left + column * width,
                row * height,
                width - _GAP + left * is_left,
                height - _GAP + bottom * is_bottom,
            )
            cell.show()
        self._refresh()

    def _follow_edit(self) -> None:
        frame, self._frame = self._frame, self._session.viewer.scatter.frame
        if frame != self._frame:
            self._refresh()
            return
        for pane in self.panes:
            self.repaints.take(pane.refresh)

    def _follow_view(self) -> None:
        if len(self._session.editor.dataset) > MOST_MARKERS:
            self._stillness.start()
        self._refresh()

    def _refresh(self) -> None:
        for pane in self.panes:
            pane.is_moving = self._stillness.isActive()
            pane.refresh()
        self._compare()

    def _redraw(self) -> None:
        for pane in self.panes:
            pane.redraw()

    def _retitle(self) -> None:
        for pane in self.panes:
            pane.test_error = self._lives.test_errors.get(pane.live.key) if pane.live else None
            pane.show_title(pane.scene())

    def _compare(self) -> None:
        pictures = [pane.live.picture if pane.live else None for pane in self.panes]
        differs = disagreement(pictures) if self._session.viewer.state.layers.disagreement else None
        classified = [picture for picture in pictures if picture and not picture.is_clusterer]
        for pane, picture in zip(self.panes, pictures, strict=True):
            wanted, has_key = differs if picture in classified else None, picture in classified[:1]
            if pane.disagreement is not wanted or pane.has_key != has_key:
                pane.disagreement, pane.has_key = wanted, has_key
                pane.redraw()

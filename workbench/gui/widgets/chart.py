"""The window's renderer of a `Chart`."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QFontInfo, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from workbench.api.charts import Chart
from workbench.gui.widgets.keys import ENTER
from workbench.gui.widgets.theme import theme, translucent
from workbench.reports.svg import ChartPainter

UNLIMITED = 2**24 - 1


class ChartView(QWidget):
    """A `Chart` on screen, where the pointer snaps to stops along x.

    `pointed` gives the index of the stop under the pointer, or -1, and `picked` that of one that
    is clicked or dragged to. `drag` is a new object for each press.
    """

    pointed = Signal(int)
    picked = Signal(int)
    gave_way = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.content: Chart | None = None
        self.has_legend = True
        self.guide: int | None = None
        self.drag = object()
        self._stops: Sequence[float] = ()
        self._painted: tuple[object, ChartPainter, QSvgRenderer] | None = None
        # A click may set a parameter, so it waits to see that it is not half of a double-click.
        self._click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click.timeout.connect(self._pick)
        self._picked_x = 0.0
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_chart(self, chart: Chart | None, stops: Sequence[float] = ()) -> None:
        self.content, self._stops, self.guide = chart, stops, None
        self.setAccessibleName((chart and chart.title) or "Chart")
        self.update()

    def give_way(self, is_away: bool) -> None:
        """Make room for another by shrinking, since tabs show and hide charts as they please."""
        self.setMaximumWidth(0 if is_away else UNLIMITED)
        self.gave_way.emit()

    def painted(self) -> tuple[ChartPainter, QSvgRenderer]:
        assert self.content
        key = self.content, self.size(), theme().colours, self.font(), self.has_legend
        if not self._painted or self._painted[0] != key:
            font = QFontInfo(self.font())
            look = vars(theme().colours), (font.family(), round(0.88 * font.pixelSize()))
            size = self.width(), self.height()
            painter = ChartPainter(self.content, *size, *look, self.has_legend)
            self._painted = key, painter, QSvgRenderer(painter.svg().encode())
        return self._painted[1:]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.content:
            return
        chart, picture = self.painted()
        with QPainter(self) as painter:
            picture.render(painter)
            if self.guide is not None:
                x = chart.across(self._stops[self.guide])
                painter.setPen(QPen(translucent(theme().colours.accent, 0.4), 4))
                painter.drawLine(QPointF(x, chart.top), QPointF(x, chart.bottom))

    def _stop_at(self, x: float) -> int:
        return int(np.abs(self.painted()[0].across(self._stops) - x).argmin())

    def _pick(self) -> None:
        self._click.stop()
        if len(self._stops):
            self.picked.emit(self._stop_at(self._picked_x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if len(self._stops):
            self.pointed.emit(self._stop_at(x))
        is_trembling = self._click.isActive() and abs(x - self._picked_x) < 3
        if event.buttons() & Qt.MouseButton.LeftButton and not is_trembling:
            self._picked_x = x
            self._pick()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.drag, self._picked_x = object(), event.position().x()
            self._click.start()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The results enlarge the chart."""
        self._click.stop()
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right point at a stop, and Enter or Space picks it."""
        key, count = Qt.Key(event.key()), len(self._stops)
        if count and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            order = np.argsort(self._stops).tolist()
            place = count // 2 if self.guide is None else order.index(self.guide)
            stop = order[min(max(place + (1 if key == Qt.Key.Key_Right else -1), 0), count - 1)]
            self.set_guide(stop)
            self.pointed.emit(stop)
        elif self.guide is not None and key in (*ENTER, Qt.Key.Key_Space):
            self.drag = object()
            self.picked.emit(self.guide)
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(-1)

    def set_guide(self, stop: int | None) -> None:
        self.guide = stop
        self.update()

"""The window's renderer of a `Cloud`."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.api.diagrams import Cloud
from workbench.data.styles import nth_style
from workbench.gui.widgets.drawn.cloud_painting import Box, CloudPainter, Turn
from workbench.gui.widgets.drawn.look import Look
from workbench.gui.widgets.keys import ARROWS, ENTER, claim
from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.theme import Colours, theme

_HINT = "Drag it, or use the arrow keys, to turn it. Enter looks along the plane, or goes back."
_DEGREES_PER_PIXEL, _PIXELS_PER_KEY = 0.5, 10


class CloudView(QWidget):
    """A `Cloud` on screen. It keeps its `turn` while its axes stay the same."""

    def __init__(self) -> None:
        super().__init__()
        self.content: Cloud | None = None
        self.styles: Styles = nth_style
        self.turn, self._grip = Turn(), QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setToolTip(_HINT)
        self.setAccessibleDescription(_HINT)

    def show_cloud(self, cloud: Cloud, styles: Styles) -> None:
        if not self.content or list(self.content.axes) != list(cloud.axes):
            self.turn = Box(cloud).first_turn()
        self.content, self.styles = cloud, styles
        self.setAccessibleName(cloud.title)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(34, 12) * self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return QSize(20, 6) * self.fontMetrics().height()

    def _painter(self, size: QSize, colours: Colours) -> CloudPainter:
        assert self.content
        look = Look(colours, self.font(), self.styles)
        return CloudPainter(self.content, self.turn, QRectF(QPointF(), size), look)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.content:
            return
        with QPainter(self) as painter:
            self._painter(self.size(), theme().colours).paint(painter)
            if self.hasFocus():
                painter.setPen(theme().colours.accent)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def paint_figure(self, painter: QPainter, colours: Colours) -> None:
        """The cloud as it is turned, at `figure_size`, for a file."""
        self._painter(self.figure_size(), colours).paint(painter, as_vectors=True)

    def figure_size(self) -> QSize:
        return QSize(46, 28) * self.fontMetrics().height()

    def _turn_to(self, turn: Turn) -> None:
        self.turn = turn
        self.update()

    def _turn_by(self, pixels: QPointF) -> None:
        step = pixels * _DEGREES_PER_PIXEL
        self._turn_to(Turn(self.turn.yaw - step.x(), max(min(self.turn.pitch + step.y(), 90), -90)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._turn_by(event.position() - self._grip)
            self._grip = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.ignore()  # The window enlarges the tab.

    def event(self, event: QEvent) -> bool:
        return claim(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._turn_by(QPointF(*ARROWS[event.key()]) * _PIXELS_PER_KEY)
        elif self.content and event.key() in ENTER:
            box = Box(self.content)
            along = box.edge_on(self.turn.yaw)
            self._turn_to(box.first_turn() if along == self.turn else along)
        else:
            event.ignore()

"""The parts of a form: a slider, a field as wide as its value, and a row that never clips."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QBoxLayout, QLabel, QLineEdit, QSizePolicy, QSlider, QWidget

from workbench.gui.widgets.layouts import STRETCH, hbox
from workbench.gui.widgets.markers import themed
from workbench.gui.widgets.theme import theme, translucent

_HANDLE, _HALO = 12, 3


class Slider(QSlider):
    """A slider that is filled up to its handle, and that scrolling leaves alone.

    Attributes:
        drag: A token that lasts for one drag, to make that one step of undo.
        colour: In place of the theme's accent.
    """

    def __init__(self, name: str, colour: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.colour, self.is_muted, self.drag = colour, False, object()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_handle(_HANDLE)
        theme().changed.connect(self._fit_handle)

    def set_handle(self, diameter: int) -> None:
        """It is larger than this where the enlarged text calls for it."""
        self._least = diameter
        self._fit_handle()

    def _fit_handle(self) -> None:
        """The style is told too, since it decides where a press grabs the handle."""
        side = max(self._least, round(_HANDLE * theme().scale ** 1.5)) + 2 * _HALO
        self.setFixedHeight(side)
        self.setStyleSheet(
            f"QSlider::groove:horizontal {{ height: {side}px }}"
            f"QSlider::handle:horizontal {{ width: {side}px; margin: 0 }}"
        )

    def set_muted(self, is_muted: bool) -> None:
        """A muted slider shows a value that the user has not chosen."""
        if is_muted != self.is_muted:
            self.is_muted = is_muted
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle jumps to a press beside it, as the style does only for the middle button."""
        self.drag = object()
        is_beside = not self._handle().left() <= event.position().x() < self._handle().right()
        if is_beside and event.button() == Qt.MouseButton.LeftButton:
            middle, places = Qt.MouseButton.MiddleButton, (event.position(), event.globalPosition())
            event = QMouseEvent(event.type(), *places, middle, middle, event.modifiers())
        super().mousePressEvent(event)

    def _handle(self) -> QRectF:
        """With its halo."""
        share = (self.value() - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        side = self.height()
        return QRectF(share * (self.width() - side), 0, side, side)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, side = theme().colours, self.height()
        is_muted = self.is_muted or not self.isEnabled()
        usual = colours.muted if is_muted else colours.accent
        colour = themed(self.colour) if self.colour else usual
        halo = self._handle()
        groove = QRectF(_HALO, side * 0.39, self.width() - 2 * _HALO, side * 0.22)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for fill in (QColor(colours.border), translucent(colour, 0.4 if is_muted else 1)):
                painter.setBrush(fill)
                painter.drawRoundedRect(groove, side * 0.11, side * 0.11)
                groove.setRight(halo.center().x())
            if self.hasFocus():
                painter.setBrush(translucent(colours.accent, 0.45))
                painter.drawEllipse(halo)
            inset = _HALO + 1
            painter.setPen(QPen(QColor(colour), 2))
            painter.setBrush(QColor(colours.base if is_muted else colour))
            painter.drawEllipse(halo.adjusted(inset, inset, -inset, -inset))


class ValueField(QLineEdit):
    """A field that grows to hold its value. An empty one shows a muted value in its place."""

    def __init__(self) -> None:
        super().__init__()
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setTextMargins(0, 0, 2, 0)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.returnPressed.connect(self._leave)
        self._laid_out_for = QSize()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A click selects the value, as Tab does. The press, which comes next, would undo that."""
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)

    def _leave(self) -> None:
        """Otherwise Ctrl+Z and the class keys would go on typing here. Tab goes on from its row."""
        if row := self.parentWidget():
            row.setFocus()

    def display(self, text: str, muted: str) -> None:
        # Tab selects the value, so that typing replaces it, and `setText` would undo that.
        if not self.isModified() and not (self.hasFocus() and text == self.text()):
            self.setText(text)
            self.setCursorPosition(0)
        self.setPlaceholderText(muted)
        # Or else each move of a drag would lay out the whole sidebar.
        if self.sizeHint() != self._laid_out_for:
            self._laid_out_for = self.sizeHint()
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        texts = "0.0000", self.text() or self.placeholderText()
        width = max(map(self.fontMetrics().horizontalAdvance, texts))
        return QSize(width + 14, super().sizeHint().height())


class LabelledRow(QWidget):
    """A label with its editors on the right, or under it where one line cannot hold them all."""

    def __init__(self, name: QLabel, *editors: QWidget) -> None:
        super().__init__()
        self.name, self._editors = name, hbox(STRETCH, *editors, spacing=2)
        self._line = hbox((name, 1), self._editors, on=self, spacing=2)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        wanted = self.name.minimumSizeHint().width() + self._editors.sizeHint().width() + 4
        ways = QBoxLayout.Direction
        self._line.setDirection(ways.LeftToRight if wanted <= self.width() else ways.TopToBottom)

"""Drawing from the keyboard: a cursor that the arrows move, and that acts as the mouse would."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.keys import ARROWS, ENTER
from workbench.gui.widgets.theme import theme, translucent

Kind, Button = QEvent.Type, Qt.MouseButton

_PRESSING = *ENTER, Qt.Key.Key_Space
# No point is out of a tool's reach from the places that whole steps lead to.
_STEP = 9
_ARM, _GAP = 13, 4
_HOW = "The arrows move the cursor. Enter or Space uses the tool there, and drags while it is held."


class KeyboardCursor(QWidget):
    """A layer over a `CanvasView`. It is hidden, and costs nothing, until the keyboard is used.

    It gives the view mouse events, so every tool and handle works by keyboard as it does by mouse.
    """

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self._view, self._is_held = view, False
        self._pixel, self._position = QPointF(), np.full(2, np.nan)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        view.setAccessibleName("Canvas")
        view.setAccessibleDescription(_HOW)
        view.installEventFilter(self)
        view.pressed.connect(self._give_way_to_the_mouse)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return self._take_key(event)
        if isinstance(event, QFocusEvent):
            if event.lostFocus():
                self._let_go(Qt.KeyboardModifier.NoModifier)
                self.hide()
            elif event.reason() in (
                Qt.FocusReason.TabFocusReason,
                Qt.FocusReason.BacktabFocusReason,
            ):
                self._move(0, 0)
        elif isinstance(event, QContextMenuEvent) and event.reason() == event.Reason.Keyboard:
            self._view.menu_requested.emit(event.globalPos())
            return True
        elif event.type() == Kind.Resize and self.isVisible():
            self.setGeometry(self._view.viewport().geometry())
        return False

    def _give_way_to_the_mouse(self) -> None:
        if not self._is_held:
            self.hide()

    def _take_key(self, event: QKeyEvent) -> bool:
        """Enter and Space do nothing until the cursor can be seen, so they add no stray point."""
        key, keys = event.key(), event.modifiers()
        is_ours = key in ARROWS or (key in _PRESSING and self.isVisible())
        if not is_ours or keys & Qt.KeyboardModifier.AltModifier:
            return False
        if event.type() == Kind.ShortcutOverride:
            event.setAccepted(self.isVisible())
        elif key in ARROWS:
            if event.type() == Kind.KeyPress:
                step = 1 if keys & Qt.KeyboardModifier.ShiftModifier else _STEP
                self._move(*(step * each for each in ARROWS[key]))
        elif event.type() == Kind.KeyRelease and not event.isAutoRepeat():
            self._let_go(keys)
        elif event.type() == Kind.KeyPress and not self._is_held:
            self._move(0, 0)
            self._is_held = True
            self._view.mousePressEvent(self._mouse(Kind.MouseButtonPress, keys))
        return True

    def _let_go(self, keys: Qt.KeyboardModifier) -> None:
        if self._is_held:
            self._is_held = False
            self._view.mouseReleaseEvent(self._mouse(Kind.MouseButtonRelease, keys))

    def _mouse(self, kind: QEvent.Type, keys: Qt.KeyboardModifier) -> QMouseEvent:
        point = self._pixel
        button = Button.NoButton if kind == Kind.MouseMove else Button.LeftButton
        held = Button.LeftButton if self._is_held else Button.NoButton
        return QMouseEvent(kind, point, self.mapToGlobal(point), button, held, keys)

    def _room(self) -> QRectF:
        area = self._view.area
        room: QRectF = area.box.mapRectToScene(area.screen.rect).adjusted(1, 1, -1, -1)
        return room

    @property
    def point(self) -> QPointF:
        """It keeps its place among the data as the view changes, unless it is what drags that."""
        area = self._view.area
        if self._is_held or not area.screen:
            return self._pixel
        point: QPointF = area.box.mapToScene(QPointF(*area.screen.to_pixels(self._position)))
        is_in_view = np.isfinite(self._position).all() and QRectF(self._view.rect()).contains(point)
        return point if is_in_view else self._room().center()

    def _move(self, across: int, down: int) -> None:
        area = self._view.area
        if not area.screen:
            return
        room, point = self._room(), self.point
        self._pixel = QPointF(
            min(max(point.x() + across, room.left()), room.right()),
            min(max(point.y() + down, room.top()), room.bottom()),
        )
        self._view.mouseMoveEvent(self._mouse(Kind.MouseMove, Qt.KeyboardModifier.NoModifier))
        self._position = area.screen.to_plane(
            np.array(area.box.mapFromScene(self._pixel).toTuple())
        )
        self._view.setAccessibleDescription(f"At {self._words()}. {_HOW}")
        self.setGeometry(self._view.viewport().geometry())
        self.show()
        self.update()

    def _words(self) -> str:
        """The position, to the nearest pixel or so."""
        pixel = self._view.area.screen.pixel_size
        places = np.clip(-np.floor(np.log10(pixel)), 0, 12).astype(int)
        return ", ".join(f"{x:.{n}f}" for x, n in zip(self._position, places, strict=True))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._view.area.screen:
            return
        colours, point, room, words = theme().colours, self.point, self._room(), self._words()
        box = QRectF(self.fontMetrics().boundingRect(words)).adjusted(-4, -1, 4, 1)
        fits = point.x() + _ARM + box.width() < room.right()
        box.moveLeft(point.x() + (_ARM if fits else -_ARM - box.width()))
        box.moveTop(min(point.y() + _GAP, room.bottom() - box.height()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((colours.canvas, 5), (colours.text, 2)):
                painter.setPen(QPen(QColor(colour), width))
                for way in (QPointF(*each) for each in ARROWS.values()):
                    painter.drawLine(point + way * _GAP, point + way * _ARM)
            painter.fillRect(box, translucent(colours.canvas, 0.85))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)

"""Rows, columns, cards and dialogs, each made in one expression."""

import math
from typing import TypeVar

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QLayout,
    QScrollArea,
    QWidget,
)

# A number is a gap in pixels, and a pair gives a part its share of the spare room.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int
Margins = tuple[int, int, int, int]  # left, top, right, bottom
Widget = TypeVar("Widget", bound=QWidget)

STRETCH = -1
PADDED = 9, 9, 9, 9


def hbox(
    *parts: Part, on: QWidget | None = None, margins: Margins = (0, 0, 0, 0), spacing: int = 6
) -> QBoxLayout:
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight, on)
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for each in parts:
        part, share = each if isinstance(each, tuple) else (each, 0)
        if isinstance(part, QWidget):
            layout.addWidget(part, share)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        elif part == STRETCH:
            layout.addStretch()
        else:
            layout.addSpacing(part)
    return layout


def vbox(
    *parts: Part, on: QWidget | None = None, margins: Margins = (0, 0, 0, 0), spacing: int = 6
) -> QBoxLayout:
    layout = hbox(*parts, on=on, margins=margins, spacing=spacing)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def best_columns(count: int, width: float, height: float, aspect: float, heading: float) -> int:
    """The number of columns that makes plots of this width over height largest."""

    def plot_height(columns: int) -> float:
        return min(width / columns / aspect, height / math.ceil(count / columns) - heading)

    return max(range(1, count + 1), key=plot_height)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, area: QScrollArea | None = None) -> QScrollArea:
    """It shows the background of whatever it is on."""
    area, inside = area or QScrollArea(), holding(layout)
    area.setWidgetResizable(True)
    area.setWidget(inside)
    area.setMinimumHeight(40)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    for part in (inside, area.viewport()):
        part.setAutoFillBackground(False)
    return area


def card(frame: QFrame) -> QFrame:
    frame.setProperty("card", True)
    return frame


def transient(window: Widget) -> Widget:
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return window


def move_within_screen(popup: QWidget, wanted: QPoint) -> None:
    room = (popup.parentWidget() or popup).screen().availableGeometry()
    x = min(wanted.x(), room.right() - popup.width())
    y = min(wanted.y(), room.bottom() - popup.height())
    popup.move(max(room.left(), x), max(room.top(), y))


def discard(*widgets: QWidget | None) -> None:
    for widget in filter(None, widgets):
        widget.hide()
        widget.deleteLater()


class Dialog(QDialog):
    """A dialog that is deleted once closed. Its `buttons` are Close, or `accept` and Cancel."""

    def __init__(self, parent: QWidget | None, title: str, accept: str = "") -> None:
        super().__init__(parent)
        set_title(transient(self), title)
        kinds, self.buttons = QDialogButtonBox.StandardButton, QDialogButtonBox()
        self.buttons.addButton(kinds.Cancel if accept else kinds.Close).setAutoDefault(False)
        if accept:
            self.accept_button = self.buttons.addButton(accept, self.buttons.ButtonRole.AcceptRole)
            self.accept_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    @property
    def room(self) -> QSize:
        """The most that fits on its screen, with a frame and a title bar."""
        return self.screen().availableSize() - QSize(24, 48)

    def prefer_size(self, width: int, height: int) -> None:
        self.resize(QSize(width, height).boundedTo(self.room))


def set_title(window: QWidget, title: str) -> None:
    """Qt takes [*] in a title for its own modified mark."""
    window.setWindowTitle(title.replace("[*]", "[*][*]"))

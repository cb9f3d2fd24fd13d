"""Small widgets that every panel uses. They all show users' text as text."""

import html
import textwrap
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QFont, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDoubleSpinBox,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from workbench.gui.widgets.icons import icon
from workbench.gui.widgets.layouts import hbox, transient

Box = TypeVar("Box", QSpinBox, QDoubleSpinBox)
Tone = Literal["plain", "muted", "heading", "warning", "error"]
_MOST_LINES = 22


def tooltip_text(text: str) -> str:
    """Tooltips read HTML, and only wrap when they are given some."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """Menus, tabs and buttons take a lone & for a keyboard shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", tone: Tone = "plain", *, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("tone", tone)
    widget.setWordWrap(wrap)
    widget.setText(text)
    return widget


def centred_label(text: str = "") -> QLabel:
    """Muted words in the middle of their room, as in place of a chart or under one."""
    widget = label(text, "muted", wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def prose(tone: Tone = "plain") -> QLabel:
    """A label that wraps, and whose text can be selected."""
    widget = label(tone=tone, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setCursor(Qt.CursorShape.IBeamCursor)
    return widget


def bold_font(widget: QWidget) -> QFont:
    font = widget.font()
    font.setBold(True)
    return font


def show_texts(*pairs: tuple[QLabel, str]) -> None:
    """A label with nothing to say takes no room."""
    for widget, text in pairs:
        widget.setText(text)
        widget.setVisible(bool(text))


def set_text(widget: QLabel, text: str, tone: Tone) -> None:
    widget.setText(text)
    widget.setProperty("tone", tone)
    widget.style().polish(widget)


class ElidedLabel(QLabel):
    """One line that never widens its window. The tooltip has the whole of it."""

    def __init__(self, text: str = "", tone: Tone = "plain") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip_text(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, line = self.contentsRect(), " ".join(self.text().split())
        shown = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)


class ComboBox(QComboBox):
    """A combo box that does not widen its panel for a long item, or change as it is scrolled.

    One that `fits_text` asks for the width of the item that it shows.
    """

    def __init__(self, name: str, fits_text: bool = False) -> None:
        super().__init__()
        self._fits_text = fits_text
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.currentTextChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        if not self._fits_text:
            return super().sizeHint()
        width = max(self.fontMetrics().horizontalAdvance(t) for t in (self.currentText(), "0" * 9))
        return QSize(width + 36, super().sizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name off in the middle of a letter."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width() - 2
        room -= 0 if option.currentIcon.isNull() else option.iconSize.width() + 4
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def offer(self, items: list[tuple[str, object]], current: object) -> None:
        """Show (text, value) pairs. Listen to `activated`, which only the user sets off."""
        if items != [(self.itemText(row), self.itemData(row)) for row in range(self.count())]:
            self.clear()
            for text, value in items:
                self.addItem(text, value)
            self.updateGeometry()
        values = [value for _, value in items]
        self.setCurrentIndex(values.index(current) if current in values else -1)


def tool_button(
    glyph: str, tip: str, on_click: Callable[[], object] | QMenu, text: str = ""
) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(glyph))
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    if text:
        button.setText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if isinstance(on_click, QMenu):
        button.setMenu(on_click)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        button.clicked.connect(lambda: on_click())
    return button


def action_button(command: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(command)
    return button


def push_button(text: str, on_click: Callable[[], object], tip: str = "") -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(tip)
    button.clicked.connect(lambda: on_click())
    return button


def spin_box(box: Box, name: str, on_change: Callable[[Any], object]) -> Box:
    """A half-typed number is not applied."""
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.valueChanged.connect(on_change)
    return box


def set_quietly(control: Any, value: float) -> None:
    with QSignalBlocker(control):
        control.setValue(min(value, control.maximum()))


def heading_row(title: str | QLabel, *buttons: QWidget) -> QLayout:
    heading = label(title, "heading") if isinstance(title, str) else title
    return hbox((heading, 1), *buttons, spacing=0)


def add_choice(menu: QMenu, text: str, is_on: bool, on_trigger: Callable[[], object]) -> QAction:
    choice = menu.addAction(menu_text(text), on_trigger)
    choice.setCheckable(True)
    choice.setChecked(is_on)
    return choice


def action(
    parent: QWidget,
    text: str,
    on_trigger: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey | None = None,
    glyph: str | None = None,
    tip: str = "",
) -> QAction:
    """An action that is added to `parent`, with its shortcut in its tooltip."""
    result = QAction(text, parent)
    result.triggered.connect(lambda: on_trigger())
    if isinstance(shortcut, str):
        result.setShortcut(QKeySequence(shortcut))
    elif shortcut is not None:
        result.setShortcuts(shortcut)
    if glyph:
        result.setIcon(icon(glyph))
    result.setObjectName(result.iconText())  # Its text may come to say more, as Undo's does.
    keys = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    name = result.iconText() + (f" ({keys})" if keys else "")
    result.setToolTip(tooltip_text(f"{name}\n{tip}") if tip else name)
    parent.addAction(result)
    return result


def message_box(parent: QWidget | None, title: str, text: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    # A message box does not scroll, and a plugin's error may be of any length.
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 60) or [""]]
    if len(lines) > _MOST_LINES:
        details = f"{text}\n\n{details}".strip()
        text = "\n".join([*lines[: _MOST_LINES // 2], "", "The details have the rest."])
    box.setText(text)
    box.setDetailedText(details)
    return transient(box)


def tell(parent: QWidget | None, title: str, text: str, details: str = "") -> None:
    """Show a message without waiting for it to be dismissed."""
    box = message_box(parent, title, text, details)
    box.addButton(QMessageBox.StandardButton.Close)
    box.open()


def finish_typing(window: QWidget) -> None:
    """Commit the cell or field that is being typed into, which it does when it loses the focus."""
    if isinstance(field := window.focusWidget(), QLineEdit | QAbstractSpinBox):
        field.clearFocus()

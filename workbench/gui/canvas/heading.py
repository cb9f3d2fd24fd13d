"""The heading of a pane: its model's name, its figures, and what it found or why it failed."""

import re
from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from workbench.gui.widgets.basic import label, menu_text, tooltip_text
from workbench.gui.widgets.icons import icon
from workbench.project.editor import Offer

_GAP, _PADDING = 10, 4


class PaneHeading(QWidget):
    """One line if all fits, and otherwise more. Nothing is cut short, and nothing covers data.

    While it has less than its `heightForWidth`, the `sign` stands in for the `words`.
    """

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.name, self.figures = label(tone="heading", wrap=True), label(tone="muted")
        self.words, self.sign, self.button = label(wrap=True), QLabel(), QToolButton()
        self.figures.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.button.setStyleSheet("color: palette(link); padding: 0")
        self.button.clicked.connect(lambda: self._on_click())
        self._on_click: Callable[[], object] = self.update
        self._shown: tuple[str, ...] = ()
        self._all_figures, self._warning = "", ""
        for part in (self.name, self.figures, self.words, self.sign, self.button):
            part.setParent(self)
        self.setToolTip("Double-click to enlarge, or to go back")

    def display(self, name: str, figures: str, words: str, fix: Offer | None, warning: str) -> bool:
        """Returns whether anything changed. The `warning` is the sign's tooltip."""
        text, self._on_click = fix or ("", self.update)
        if (shown := (name, figures, words, text, warning)) == self._shown:
            return False
        self._shown, self._all_figures, self._warning = shown, figures, warning
        self.name.setText(name)
        self.words.setText(words)
        self.button.setText(menu_text(text))
        self._place()
        return True

    def heightForWidth(self, width: int) -> int:
        return max(place.bottom() for place in self._places(width).values()) + _PADDING

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _figures_for(self, room: int) -> tuple[str, int]:
        """All of them, or else the one that matters most, and a width that suits any digits."""
        for text in (self._all_figures, self._all_figures.rpartition(" · ")[2].split(", ")[0]):
            widest = re.sub(r"\d+\.\d%", "00.0%", text)
            if (width := self.fontMetrics().horizontalAdvance(widest) + 2) <= room:
                break
        return text, width

    def _places(self, width: int) -> dict[QWidget, QRect]:
        line = self.fontMetrics().height()
        named = self.name.fontMetrics().horizontalAdvance(self.name.text()) + 2
        named = min(named, width - line - _PADDING)
        name = QRect(0, _PADDING, named, max(self.name.heightForWidth(named), line))
        sign = QRect(named + _PADDING, _PADDING, line, line)
        places: dict[QWidget, QRect] = {self.name: name, self.sign: sign}
        free = QRect(sign.right() + _PADDING, _PADDING, width - sign.right() - _PADDING, line)
        if self._all_figures:
            figured = self._figures_for(free.width())[1]
            if figured > free.width():
                free = QRect(0, name.bottom() + 1, width, line)
            places[self.figures] = QRect(width - figured, free.top(), figured, line)
            free.setRight(width - figured - _GAP)
        if not self.words.text():
            return places
        pushed = self.button.sizeHint().width() if self.button.text() else 0
        worded = self.fontMetrics().horizontalAdvance(self.words.text()) + 2
        if worded + pushed + _GAP <= free.width():
            places[self.words] = QRect(free.left(), free.top(), worded, line)
            corner = free.left() + worded + _GAP, free.top()
        else:
            top = max(name.bottom(), free.bottom()) + 1
            places[self.words] = QRect(0, top, width, self.words.heightForWidth(width))
            corner = 0, places[self.words].bottom() + 1
        if pushed:
            places[self.button] = QRect(corner[0], corner[1] - 2, pushed, line + 4)
        return places

    def _place(self) -> None:
        places = self._places(self.width())
        places = {part: place for part, place in places.items() if place.bottom() < self.height()}
        warning = self._warning or ("" if self.words in places else self.words.text())
        if figures := places.get(self.figures):
            self.figures.setText(self._figures_for(figures.width())[0])
        if warning:
            self.sign.setPixmap(icon("warning").pixmap(self.fontMetrics().height() - 2))
            self.sign.setToolTip(tooltip_text(warning))
        else:
            places.pop(self.sign, None)
        for part in (self.figures, self.words, self.sign, self.button):
            part.setVisible(part in places)
        for each, place in places.items():
            each.setGeometry(place)

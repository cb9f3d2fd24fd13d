"""What tabs share: arrangements that scroll in a low drawer, fading, and pacing their redraws."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QScrollArea, QTableView, QWidget

from workbench.gui.widgets.layouts import STRETCH, Part, scrolling, vbox
from workbench.gui.widgets.theme import theme, translucent

_USUAL_DIGITS, _MOST_DIGITS = 29, 42
_SCROLL_BAR = 10
_VEIL, _ANY_SCREEN = 0.65, 16_000
_FEWEST_LINES, _ENOUGH_LINES, _LINES_UNDER_WORDS = 5.5, 8, 4.5  # for a table or a chart


class _Column(QScrollArea):
    """An area that scrolls only downwards, and fits again when its font or contents change."""

    def __init__(self, *parts: Part, spacing: int) -> None:
        super().__init__()
        scrolling(column := vbox(*parts, spacing=spacing), self)
        self._inside = cast(QWidget, column.parentWidget())
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def event(self, event: QEvent) -> bool:
        kinds, is_handled = QEvent.Type, super().event(event)
        if event.type() in (kinds.Show, kinds.FontChange, kinds.LayoutRequest):
            self.fit()
        return is_handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The viewport's, which a scroll bar narrows."""
        super().resizeEvent(event)
        self.fit()

    def fit(self) -> None:
        raise NotImplementedError


class Side(_Column):
    """A tab's controls and words. Given a share of the width, it takes no more than they need."""

    def __init__(self, *parts: Part) -> None:
        super().__init__(*parts, STRETCH, spacing=4)
        for box in self.findChildren(QComboBox):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)

    def fit(self) -> None:
        digit, inside = self.fontMetrics().horizontalAdvance("0"), self._inside

        tables = inside.findChildren(QTableView)
        shown = [each for each in (*tables, *inside.findChildren(QComboBox)) if not each.isHidden()]
        widest = max((each.sizeHint().width() for each in shown), default=0)
        least = max(inside.minimumSizeHint().width(), min(widest, _MOST_DIGITS * digit))
        self.setMinimumWidth(least + _SCROLL_BAR)
        self.setMaximumWidth(max(least, _USUAL_DIGITS * digit, widest) + _SCROLL_BAR)
        for table in tables:
            whole = table.sizeHint()
            table.setFixedHeight(whole.height() + (_SCROLL_BAR if whole.width() > least else 0))


class Captioned(_Column):
    """A table or charts, with words that wrap beneath or above, and never squeeze them flat.

    Attributes:
        rows: How many charts lie one above another.
        least: The pixels of height that each of those rows needs.
    """

    def __init__(self, main: QWidget, caption: QWidget, is_above: bool = False) -> None:
        super().__init__(*((caption, main) if is_above else (main, caption)), STRETCH, spacing=2)
        self._main, self._caption, self._is_above = main, caption, is_above
        self.rows, self.least = 1, 0
        for each in (main, caption):
            each.setMinimumWidth(1)

    def fit(self) -> None:
        line, room, caption = self.fontMetrics().height(), self.viewport().size(), self._caption
        words = 0 if caption.isHidden() else max(caption.heightForWidth(room.width()), line) + 2
        height = room.height() - words
        if self._is_above:
            height = max(height, round(_LINES_UNDER_WORDS * line))
        elif height < self.rows * max(_ENOUGH_LINES * line, self.least):
            # A row then fills the view, and the words are a scroll away.
            row = min(room.height(), _ENOUGH_LINES * line) if self.rows > 1 else room.height()
            height = self.rows * max(row, round(_FEWEST_LINES * line), self.least)
        self._main.setFixedHeight(height)
        self._inside.setMinimumHeight(height + words)
        self._inside.setMaximumWidth(room.width())  # Qt may leave it under a new scroll bar.


class Throttle(QTimer):
    """A timer that gathers a burst of changes into one redraw, and none while its tab is hidden."""

    def __init__(self, tab: QWidget, milliseconds: int, redraw: Callable[[], object]) -> None:
        super().__init__(tab, singleShot=True, interval=milliseconds)
        self._tab = tab
        self.timeout.connect(redraw)

    def ask(self) -> None:
        if self._tab.isVisible() and not self.isActive():
            self.start()


class Fade(QWidget):
    """A veil that marks a widget as out of date, while it is shown.

    An opacity effect would walk all the window's widgets at each paint, and so stall a drag.
    """

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(_ANY_SCREEN, _ANY_SCREEN)
        self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), translucent(theme().colours.window, _VEIL))

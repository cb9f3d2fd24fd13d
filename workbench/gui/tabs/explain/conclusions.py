"""Every model's conclusion, all in sight at once."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.gui.tabs.explain.steps import Page
from workbench.gui.widgets.basic import tooltip_text
from workbench.gui.widgets.icons import style_icon

_PADDING = 18
# Shares of the tab's width. Beyond the first it drops the reasons, and then wraps if it has the
# height. Beyond the second it scrolls, unless the third brings several columns wholly into sight.
_ROOMY, _MOST, _MOST_IN_COLUMNS = 0.33, 0.45, 0.66


class Conclusions(QListWidget):
    """A line for each model. Where they are too many for the height, they take more columns."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Each model's conclusion")
        self.setWrapping(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(1)
        self.setViewportMargins(1, 1, 1, 1)
        self._widest, self._is_brief = 0, False

    def forget_width(self) -> None:
        self._widest, self._is_brief = 0, False

    def display(self, pages: Sequence[Page], current: int, room: QSize) -> None:
        metrics = self.fontMetrics()
        side, height = metrics.height(), room.height() - 2 * self.frameWidth() - 3
        columns = math.ceil(len(pages) / max(height // side, 1))
        line = min(height // math.ceil(len(pages) / columns), round(1.6 * side))

        def width_of(texts: list[str]) -> int:
            return max(map(metrics.horizontalAdvance, texts)) + side + _PADDING

        # It only drops its reasons, or widens, so that it holds still while the probe is dragged.
        texts = [page.conclusion for page in pages]
        if not self._is_brief and columns * width_of(texts) > _ROOMY * room.width():
            self._widest, self._is_brief = 0, True
        texts = [page.heading for page in pages] if self._is_brief else texts
        self._widest = max(self._widest, width_of(texts))
        width, lines = self._widest, [line] * len(pages)
        if width > (narrow := round(_ROOMY * room.width())):
            box, wrap = QRect(0, 0, narrow - side - _PADDING, 0), Qt.TextFlag.TextWordWrap
            wrapped = [metrics.boundingRect(box, wrap, text) for text in texts]
            heights = [each.height() + 6 for each in wrapped]
            if sum(heights) <= height and all(each.width() <= box.width() for each in wrapped):
                width, lines = narrow, heights
        self.setWordWrap(width < self._widest)
        while self.count() > len(pages):
            self.takeItem(self.count() - 1)
        self.setIconSize(QSize(side - 3, side - 3))
        for row, (page, text) in enumerate(zip(pages, texts, strict=True)):
            item = self.item(row) or QListWidgetItem(self)
            item.setText(text)
            item.setToolTip(tooltip_text(page.conclusion))
            item.setIcon(style_icon(page.marker) if page.marker else QIcon())
            item.setSizeHint(QSize(width, lines[row]))
        whole = columns * width + 2 * self.frameWidth() + 3
        fits = whole <= (_MOST_IN_COLUMNS if columns > 1 else _MOST) * room.width()
        self.setFixedWidth(whole if fits else round(_MOST * room.width()))
        # Qt keeps room for a bar that it might need, which would push the last line out.
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if fits else policy.ScrollBarAsNeeded
        )
        self.setCurrentRow(current)

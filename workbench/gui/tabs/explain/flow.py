"""Widgets that are set like words: left to right, and on as many lines as they need."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget


class Flow(QWidget):
    """Lines of parts, each as wide as its `sizeHint`. If it `fills`, they share any spare room."""

    def __init__(self, gap: QSize, fills: bool) -> None:
        super().__init__()
        self._gap, self._fills = gap, fills
        self.parts: Sequence[QWidget] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.arrange()

    def arrange(self) -> None:
        top, gap = 0, self._gap
        for line in self._lines():
            spare = self.width() - sum(line.values()) - gap.width() * (len(line) - 1)
            extra, left = spare // len(line) if self._fills else 0, 0
            heights = [
                max(p.heightForWidth(w + extra), p.minimumSizeHint().height())
                for p, w in line.items()
            ]
            for part, width in line.items():
                part.setGeometry(left, top, width + extra, max(heights))
                left += width + extra + gap.width()
            top += max(heights) + gap.height()
        self.setFixedHeight(max(top - gap.height(), 0))

    def _lines(self) -> list[dict[QWidget, int]]:
        lines: list[dict[QWidget, int]] = []
        room = 0
        for part in (each for each in self.parts if not each.isHidden()):
            width = min(part.sizeHint().width(), self.width())
            if not lines or width > room:
                lines.append({})
                room = self.width()
            lines[-1][part] = width
            room -= width + self._gap.width()
        return lines

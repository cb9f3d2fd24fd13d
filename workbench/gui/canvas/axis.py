"""An axis of the canvas, which shows numbers or the names of categories."""

import math
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from workbench.gui.widgets.plots import CanvasAxis
from workbench.models.plane import Levels

_FEWEST_LETTERS = 4


class FeatureAxis(CanvasAxis):
    """Categories stand at whole numbers. Their names run along the axis, whose width is fixed."""

    _levels: tuple[tuple[int, str], ...] = ()

    def set_levels(self, levels: Levels | None) -> None:
        names = tuple(enumerate(levels.names, levels.first)) if levels else ()
        if names != self._levels:
            self._levels, self.picture = names, None
            self.update()

    def drawPicture(self, painter: QPainter, line: Any, ticks: Any, texts: Any) -> None:
        if not self._levels:
            super().drawPicture(painter, line, ticks, texts)
            return
        super().drawPicture(painter, line, [], [])
        metrics, (low, high) = QFontMetricsF(painter.font()), self.range
        length, top = self.width(), 2.0
        if self.orientation == "left":
            painter.translate(QPointF(self.width(), self.height()))
            painter.rotate(-90)
            length, top = self.height(), -metrics.height() - 3
        band = length / (high - low)
        stride = math.ceil(_FEWEST_LETTERS * metrics.averageCharWidth() / max(band, 1e-9))
        room = min(band * stride, length)
        for place, name in self._levels[::stride]:
            if low < place < high:
                text = " ".join(name.split())
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room - 4)
                box = QRectF((place - low) * band - room / 2, top, room, metrics.height())
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

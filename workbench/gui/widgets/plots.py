"""pyqtgraph axes that follow the theme, show names as text, and tell large numbers apart."""

import html
import math
from collections.abc import Sequence

import PySide6  # noqa: F401  pyqtgraph uses whichever Qt binding is already imported

# isort: split
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from workbench.gui.widgets.theme import Colours

__all__ = ["CanvasAxis", "pg"]


class CanvasAxis(pg.AxisItem):  # type: ignore[misc]
    _name = ""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        # With the prefix on, 0.2 is shown as 200.
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, maxTextLevel=0, tickTextOffset=3, tickAlpha=255)
        self.setStyle(hideOverlappingLabels=True)
        self.setTickDensity(1.4)
        self.lowest_tick = -math.inf

    def set_name(self, name: str) -> None:
        if name != self._name:
            self._name = name
            self.setLabel(html.escape(name))
            self.resizeEvent()

    def restyle(self, colours: Colours, font: QFont) -> None:
        self.setPen(colours.border)
        self.setTextPen(colours.muted)
        self.setTickFont(font)
        self.label.setFont(font)
        self.label.document().setDocumentMargin(0)
        self.resizeEvent()

    def resizeEvent(self, event: object = None) -> None:
        """pyqtgraph centres the name only here, and lets a long one run off the ends."""
        if self._name:
            room = self.width() if self.orientation == "bottom" else self.height()
            metrics = QFontMetricsF(self.label.font())
            shown = metrics.elidedText(self._name, Qt.TextElideMode.ElideMiddle, max(room, 40))
            self.labelText = html.escape(shown)
            self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        texts = zip(values, tick_texts(values, spacing), strict=True)
        return [text if value > self.lowest_tick - spacing / 2 else "" for value, text in texts]


def tick_texts(values: Sequence[float], spacing: float) -> list[str]:
    """With as many digits as it takes for neighbours to differ."""
    largest = max([spacing, *map(abs, values)])
    digits = math.floor(math.log10(largest)) - math.floor(math.log10(spacing)) + 2
    if 1e-4 <= largest < 1e6:
        digits = max(digits, 6)
    texts = (f"{value if abs(value) > spacing / 1e3 else 0:.{digits}g}" for value in values)
    return [text.replace("e+0", "e").replace("e-0", "e-").replace("e+", "e") for text in texts]

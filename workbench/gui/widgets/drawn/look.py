"""What a drawing is painted with."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from workbench.gui.widgets.markers import Styles
from workbench.gui.widgets.theme import Colours


@dataclass(frozen=True)
class Look:
    """Colours, the widget's font, and the style of each class or cluster."""

    colours: Colours
    base_font: QFont
    styles: Styles

    @cached_property
    def font(self) -> QFont:
        """Sized in pixels, so that a file has the screen's layout at any resolution."""
        font = QFont(self.base_font)
        font.setPixelSize(round(0.9 * QFontInfo(self.base_font).pixelSize()))
        return font

    @cached_property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font)

    @cached_property
    def line(self) -> float:
        """The height of a line of text, which every other length is a multiple of."""
        return self.metrics.height()

    def width(self, text: str) -> float:
        return max(map(self.metrics.horizontalAdvance, text.split("\n"))) + 2

    def fitted(self, text: str, lines: float) -> str:
        """At most so many line heights wide. The middle goes, since a test ends in its value."""
        middle, room = Qt.TextElideMode.ElideMiddle, lines * self.line
        return "\n".join(self.metrics.elidedText(each, middle, room) for each in text.split("\n"))

    def signed(self, is_positive: bool) -> QColor:
        """Violet and green, which colour-blind eyes part, and which the first two classes lack."""
        is_dark = QColor(self.colours.canvas).lightness() < 128
        pair = ("#4cc38a", "#b794f6") if is_dark else ("#1f8a4c", "#7c3fc4")
        return QColor(pair[is_positive])

    def write(
        self,
        painter: QPainter,
        rect: QRectF,
        text: str,
        flags: int = Qt.AlignmentFlag.AlignCenter,
        is_muted: bool = False,
    ) -> None:
        painter.setFont(self.font)
        painter.setPen(QColor(self.colours.muted if is_muted else self.colours.text))
        painter.drawText(rect, flags, text)

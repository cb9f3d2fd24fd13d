"""An axis of the canvas, which shows numbers or the names of categories."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from workbench.gui.widgets.plots import CanvasAxis
from workbench.models.plane import Levels

_MOST_LINES, _LONGEST_NAME = 3, 90
_GAP = 4
# Single lines may stand a little closer than their height, which includes space for accents.
_PITCH = 0.85
_MOST_DEPTH, _UPRIGHT_DEPTH = 0.4, 0.2  # as shares of the plot


@dataclass(frozen=True)
class _Setting:
    """A way to set names along an axis or across it. They reach `depth` away from it."""

    texts: tuple[str, ...]
    depth: float
    is_across: bool = False
    is_staggered: bool = False


@lru_cache(maxsize=32)
def _wrapped(names: tuple[str, ...], lines: int) -> tuple[str, ...]:
    """The names, as narrow as they can be in this many lines."""
    names = tuple(" ".join(name.split())[:_LONGEST_NAME] for name in names)
    width = max(map(len, names)) // lines + 1
    while True:
        texts = tuple(textwrap.fill(name, width, break_long_words=False) for name in names)
        if all(text.count("\n") < lines for text in texts):
            return texts
        width += 1


def _settings(names: tuple[str, ...], metrics: QFontMetricsF, band: float) -> Iterator[_Setting]:
    """The ways to show every name whole, with `band` pixels of the axis for each."""
    line = metrics.height()
    for lines in range(1, _MOST_LINES + 1) if band >= _PITCH * line else ():
        texts = _wrapped(names, lines)
        width = max(metrics.size(0, text).width() for text in texts)
        if width + _GAP <= band:
            yield _Setting(texts, lines * line)
        elif width + 2 * _GAP <= 2 * band and lines == 1:
            yield _Setting(texts, 2 * line, is_staggered=True)
        if (lines - 1 + _PITCH) * line <= band:
            yield _Setting(texts, width, is_across=True)


def depth_for_names(
    levels: Levels, metrics: QFontMetricsF, is_left: bool, length: float, breadth: float
) -> int:
    """The room that an axis of this length needs for its names, beside a plot of this breadth."""
    ways = list(_settings(tuple(levels.names), metrics, length / len(levels.names)))
    upright = [way.depth for way in ways if way.is_across == is_left]
    if modest := [depth for depth in upright if depth <= _UPRIGHT_DEPTH * breadth]:
        return math.ceil(modest[0]) + _GAP
    least = min((way.depth for way in ways), default=_UPRIGHT_DEPTH * breadth)
    return math.ceil(max(min(least, _MOST_DEPTH * breadth), metrics.height())) + _GAP


class FeatureAxis(CanvasAxis):
    """An axis with any categories at whole numbers, their names wrapped, staggered or turned."""

    _levels: tuple[tuple[str, ...], int] = (), 0

    def set_levels(self, levels: Levels | None) -> None:
        own = (tuple(levels.names), levels.first) if levels else ((), 0)
        if own != self._levels:
            self._levels, self.picture = own, None
            self.update()

    def drawPicture(self, painter: QPainter, line: Any, ticks: Any, texts: Any) -> None:
        names, first = self._levels
        if not names:
            super().drawPicture(painter, line, ticks, texts)
            return
        super().drawPicture(painter, line, [], [])
        is_left, (low, high) = self.orientation == "left", self.range
        length, depth = (self.height(), self.width()) if is_left else (self.width(), self.height())
        metrics, band = QFontMetricsF(painter.font()), max(length / (high - low), 1e-9)
        way = self._setting(metrics, band, depth - metrics.height() + _GAP / 2)
        # Names are left out only where not even single lines fit side by side.
        stride = math.ceil(_PITCH * metrics.height() / band)
        for index in range(0, len(names), stride):
            if low < first + index < high:
                outwards = _GAP / 2 + (metrics.height() if way.is_staggered and index % 2 else 0)
                self._write(painter, way.texts[index], (first + index - low) * band, outwards, way)

    def _setting(self, metrics: QFontMetricsF, band: float, depth: float) -> _Setting:
        """Upright if there is room, and cut short only if there is none for any way."""
        names, is_left = self._levels[0], self.orientation == "left"
        if ways := [way for way in _settings(names, metrics, band) if way.depth <= depth]:
            return min(ways, key=lambda way: way.is_across != is_left)
        elide, room = Qt.TextElideMode.ElideMiddle, max(depth, band) - _GAP
        texts = tuple(metrics.elidedText(text, elide, room) for text in _wrapped(names, 1))
        return _Setting(texts, depth, is_across=depth > band)

    def _write(
        self, painter: QPainter, text: str, along: float, outwards: float, way: _Setting
    ) -> None:
        is_left, align = self.orientation == "left", Qt.AlignmentFlag
        size = QFontMetricsF(painter.font()).size(0, text)
        length, depth = size.transposed().toTuple() if way.is_across else size.toTuple()
        # The names at the ends stay inside the axis.
        along = max(
            min(along, (self.height() if is_left else self.width()) - length / 2), length / 2
        )
        painter.save()
        if is_left:
            painter.translate(self.width() - outwards - depth / 2 - 1, self.height() - along)
        else:
            painter.translate(along, outwards + depth / 2)
        painter.rotate(0 if way.is_across == is_left else -90)
        box = QRectF(-size.width() / 2, -size.height() / 2, size.width(), size.height())
        side = align.AlignRight if way.is_across else align.AlignHCenter
        painter.drawText(box, side | Qt.TextFlag.TextDontClip, text)
        painter.restore()

"""Markers' shapes, and stamping thousands of them in one call."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from workbench.api.arrays import Floats, Ints
from workbench.data.colours import readable
from workbench.data.styles import ClassStyle
from workbench.gui.widgets.theme import theme

Styles = Callable[[int], ClassStyle]  # of each class or cluster


def themed(colour: str) -> str:
    """A class's or a model's colour, as it is painted in the present theme."""
    return readable(colour, theme().colours.canvas)


def _star(points: int, outer: float, inner: float | None = None) -> list[tuple[float, float]]:
    radii = [outer, inner] * points if inner else [outer] * points
    angles = [2 * math.pi * index / len(radii) for index in range(len(radii))]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


_ARM, _REACH = 0.21, 0.6
_QUARTER = [(-_ARM, -_ARM), (-_ARM, -_REACH), (_ARM, -_REACH)]
_PLUS = [
    corner
    for turned in zip(*[[(x, y), (-y, x), (-x, -y), (y, -x)] for x, y in _QUARTER], strict=True)
    for corner in turned
]
# Corners and a rotation in degrees, sized so that all look as heavy as a circle of diameter 1.
_POLYGONS = {
    "triangle": (_star(3, 0.7), 0),
    "down": (_star(3, 0.7), 180),
    "right": (_star(3, 0.7), 90),
    "square": (_star(4, 0.62), 45),
    "diamond": (_star(4, 0.66), 0),
    "pentagon": (_star(5, 0.58), 0),
    "star": (_star(5, 0.74, 0.34), 0),
    "plus": (_PLUS, 0),
    "cross": (_PLUS, 45),
}

# Samples of a chart's lines, for legends: where each piece starts, and its length.
_LINES = {"solid": [(-0.8, 1.6)], "dashed": [(-0.8, 0.6), (0.2, 0.6)]}


@lru_cache(maxsize=256)
def marker_path(marker: str, size: float) -> QPainterPath:
    path = QPainterPath()
    if marker == "circle":
        path.addEllipse(QPointF(), size / 2, size / 2)
        return path
    if marker in _LINES:
        for start, length in _LINES[marker]:
            path.addRect(start * size, -0.14 * size, length * size, 0.28 * size)
        return path
    corners, rotation = _POLYGONS[marker]
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners]))
    path.closeSubpath()
    return QTransform().scale(size, size).rotate(rotation).map(path)


@dataclass(frozen=True)
class Stamp:
    """One marker's look. Colours are `#rrggbb` or `#aarrggbb`."""

    marker: str
    size: float
    fill: str | None
    outline: str | None
    line_width: float = 1.0

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        pen = (
            QPen(QColor(self.outline), self.line_width) if self.outline else QPen(Qt.PenStyle.NoPen)
        )
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(marker_path(self.marker, self.size).translated(x, y))


@lru_cache(maxsize=64)
def _atlas(stamps: tuple[Stamp, ...], ratio: float) -> QPixmap:
    """The stamps in a row of squares."""
    reach = max(
        each.size * (1 if each.marker == "circle" else 1.5) + each.line_width for each in stamps
    )
    side = 2 * math.ceil(reach * ratio / 2 + 0.5)
    atlas = QPixmap(side * len(stamps), side)
    atlas.fill(Qt.GlobalColor.transparent)
    with QPainter(atlas) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for index, each in enumerate(stamps):
            each.draw(painter, (index + 0.5) * side / ratio, side / 2 / ratio)
    return atlas


def stamp_vectors(
    painter: QPainter, stamps: Sequence[Stamp], which: Ints, pixels: Floats, opacity: Floats | float
) -> None:
    for index, (x, y), alpha in zip(
        which, pixels, np.broadcast_to(opacity, len(which)), strict=True
    ):
        painter.setOpacity(alpha)
        stamps[index].draw(painter, x, y)
    painter.setOpacity(1)


def stamp_pixmaps(
    painter: QPainter, stamps: Sequence[Stamp], which: Ints, pixels: Floats, opacity: Floats | float
) -> None:
    """Draw `stamps[which[i]]` at `pixels[i]`, in row order so that no class always lies on top."""
    # pyqtgraph's scatter plot is built on this array. Using it directly gives each point its own
    # stamp at the speed of a single one.
    from pyqtgraph.Qt.internals import PrimitiveArray

    ratio = painter.device().devicePixelRatio()
    atlas = _atlas(tuple(stamps), ratio)
    side = atlas.height()
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(which))
    fields = fragments.ndarray()
    fields[:] = (0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1)
    fields[:, :2], fields[:, 2], fields[:, 9] = pixels, which * side, opacity
    first, count = fragments.drawargs()
    painter.drawPixmapFragments(first, count, atlas)

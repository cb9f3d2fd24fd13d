"""Painting the marks that point things out: arrows, names and lit regions."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from workbench.api.arrays import Floats
from workbench.data.describing.names import name_column, row_names
from workbench.gui.canvas.scene import FAR, Scene, Screen
from workbench.gui.widgets.theme import translucent
from workbench.pictures.annotations import Annotation, Outline, Pointer

_MOST_NAMES = 100
_ARROW = 56
_HEAD = np.array([[0, 0], [-11, 4.5], [-11, -4.5]])
# Where a name may stand beside its point, best first.
_SIDES = ((1, -1), (-1, -1), (1, 1), (-1, 1))


def paint_annotation(painter: QPainter, scene: Scene, screen: Screen, each: Annotation) -> None:
    painter.save()
    match each:
        case Outline():
            _paint_outline(painter, scene, screen, screen.to_pixels(each.positions))
        case Pointer():
            _paint_arrow(painter, scene, screen.to_pixels(each.positions), each.label)
        case _:
            _paint_names(painter, scene, screen)
    painter.restore()


def _polygon(pixels: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in pixels.clip(-FAR, FAR).tolist()])


def _paint_outline(painter: QPainter, scene: Scene, screen: Screen, pixels: Floats) -> None:
    """Everything outside it fades."""
    outside = QPainterPath()
    outside.addRect(screen.rect)
    outside.addPolygon(_polygon(pixels))
    painter.fillPath(outside, translucent(scene.colours.canvas, 0.65))
    painter.setPen(QPen(QColor(scene.colours.accent), 2 * scene.size))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon(_polygon(pixels))


def _paint_arrow(painter: QPainter, scene: Scene, pixels: Floats, label: str) -> None:
    if not np.isfinite(pixels).all() or np.abs(pixels).max() > FAR:
        return
    start, along = pixels.mean(axis=0), pixels[1] - pixels[0]
    x, y = heading = np.array([-along[1], along[0]]) / np.hypot(*along)
    end = start + heading * _ARROW * scene.size
    ink = QColor(scene.colours.text)
    painter.setPen(QPen(ink, 2 * scene.size))
    painter.drawLine(QPointF(*start), QPointF(*(end - heading * 8 * scene.size)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawPolygon(_polygon(end + scene.size * _HEAD @ [[x, y], [-y, x]]))
    place = _room_for(painter, label)
    place.moveCenter(QPointF(*(end + heading * (place.width() + 6, place.height()) * 0.6)))
    _write(painter, scene, place, label)


def _paint_names(painter: QPainter, scene: Scene, screen: Screen) -> None:
    """A name that would cover another, or a point, on every side is left out."""
    rows = screen.within(scene.scatter.positions, screen.rect)[:_MOST_NAMES]
    pixels, reach = screen.to_pixels(scene.scatter.positions[rows]), 4 * scene.size
    texts = row_names(name_column(scene.scatter.data), rows.tolist())
    taken = [QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in pixels.tolist()]
    for pixel, text in zip(pixels, texts, strict=True):
        place = _room_for(painter, text)
        away = np.array([place.width(), place.height()]) / 2 + (reach + 1, -1)
        for side in _SIDES:
            place.moveCenter(QPointF(*(pixel + away * side)))
            if screen.rect.contains(place) and not any(map(place.intersects, taken)):
                taken.append(place)
                _write(painter, scene, place, text)
                break


def _room_for(painter: QPainter, text: str) -> QRectF:
    metrics = painter.fontMetrics()
    return QRectF(0, 0, metrics.horizontalAdvance(text) + 2, metrics.height())


def _write(painter: QPainter, scene: Scene, place: QRectF, text: str) -> None:
    painter.setPen(QColor(scene.colours.text))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

"""Rows' thumbnails: in place of markers, in tooltips, and on files dropped in to be classified."""

import base64
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPen

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.extensions.readers import MAX_THUMBNAIL_SIDE
from workbench.data.dataset import Dataset
from workbench.gui.canvas.scene import Scene, Screen

_SIDES = 22, 30, 40, 52
_COVER = 0.4  # the share of the pane that they would fill if none overlapped
_SPACING = 0.7  # in thumbnails
_NEWCOMER_SIDE = 52
_MOST_NEWCOMERS = 100


def decoded(jpeg: bytes | None) -> QImage:
    """A null image if it is no small JPEG. It may be from anyone's project."""
    buffer = QBuffer()
    buffer.setData(jpeg or b"")
    reader = QImageReader(buffer, QByteArray(b"jpeg"))
    reader.setAutoDetectImageFormat(False)
    size = reader.size()
    return reader.read() if 0 < max(size.width(), size.height()) <= MAX_THUMBNAIL_SIDE else QImage()


@lru_cache(maxsize=2000)
def _shrunk(jpeg: bytes | None, side: int) -> QImage:
    if (image := decoded(jpeg)).isNull():
        return image
    smooth = Qt.TransformationMode.SmoothTransformation
    return image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, smooth)


def thumbnail_html(data: Dataset, row: int) -> str:
    """Encoded afresh, because rich text would decode the stored bytes as whatever they are."""
    if (image := decoded(data.thumbnail(row))).isNull():
        return ""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    content = base64.b64encode(buffer.data().data()).decode()
    return f'<p><img src="data:image/png;base64,{content}"></p>'


def shows_thumbnails(scene: Scene) -> bool:
    return scene.layers.thumbnails and scene.scatter.data.pictured is not None


def _side(scene: Scene, screen: Screen, count: int) -> float:
    room = (_COVER * screen.rect.width() * screen.rect.height() / max(count, 1)) ** 0.5
    return scene.size * max(side for side in _SIDES if side <= max(room / scene.size, _SIDES[0]))


def laid_out(scene: Scene, screen: Screen, rows: Ints, is_wrong: Bools) -> tuple[Ints, float]:
    """Which of the rows get a thumbnail, back to front, and its side. The rest keep their markers.

    Mistakes have first claim, and lie on top. No thumbnail hides much of another.
    """
    side, pixels = _side(scene, screen, len(rows)), screen.to_pixels(scene.scatter.positions[rows])
    order = np.argsort(~is_wrong, kind="stable")
    cells = (pixels[order] // (side * _SPACING / 2)) @ (1, 1j)
    taken = np.empty(0, np.intp)
    for at in order[np.sort(np.unique(cells, return_index=True)[1])].tolist():
        gap = side * _SPACING * (0.5 if is_wrong[at] else 1)
        if (np.abs(pixels[taken] - pixels[at]).max(axis=1) >= gap).all():
            taken = np.append(taken, at)
    return taken[::-1], side


def paint_thumbnails(
    painter: QPainter, scene: Scene, screen: Screen, rows: Ints, is_wrong: Bools
) -> None:
    chosen, side = laid_out(scene, screen, rows, is_wrong)
    pixels = screen.to_pixels(scene.scatter.positions[rows[chosen]])
    for at, pixel in zip(chosen.tolist(), pixels, strict=True):
        colour = scene.style(int(scene.colour_groups[rows[at]])).colour
        jpeg = scene.scatter.data.thumbnail(int(rows[at]))
        frame = _paint_framed(painter, scene, jpeg, pixel, side, colour)
        if frame and is_wrong[at]:
            _paint_cross(painter, scene, frame)


def _paint_framed(
    painter: QPainter, scene: Scene, jpeg: bytes | None, pixel: Floats, side: float, colour: str
) -> QRectF | None:
    # Twice the size serves a dense screen, and a figure is enlarged further.
    image = _shrunk(jpeg, round(side * (3 if scene.is_export else 2)))
    if image.isNull():
        return None
    size = QSizeF(image.size()).scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
    place, width = QRectF(QPointF(), size), 2 * scene.size
    place.moveCenter(QPointF(*pixel))
    frame = place.adjusted(-width, -width, width, width)
    painter.setPen(QPen(QColor(scene.colours.canvas), 0.75 * scene.size))
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(frame.adjusted(-0.4, -0.4, 0.4, 0.4), width * 1.5, width * 1.5)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, image)
    return frame


def _paint_cross(painter: QPainter, scene: Scene, frame: QRectF) -> None:
    """A badge, since some class's own colour may be red."""
    corner, size, ink = frame.topRight(), scene.size, QColor(scene.colours.canvas)
    painter.setPen(QPen(QColor(scene.colours.error), 2 * size))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(frame.adjusted(*(2.2 * size * np.array([-1, -1, 1, 1]))), 4, 4)
    painter.setPen(QPen(ink, 1.5 * size))
    painter.setBrush(QColor(scene.colours.error))
    painter.drawEllipse(corner, 7 * size, 7 * size)
    for arm in (QPointF(2.4, 2.4) * size, QPointF(2.4, -2.4) * size):
        painter.drawLine(corner - arm, corner + arm)


def thumbnail_at(scene: Scene, screen: Screen, pixel: Floats) -> int | None:
    """The row whose thumbnail is on top there."""
    if not shows_thumbnails(scene):
        return None
    rows = screen.within(scene.scatter.positions, screen.rect.adjusted(-8, -8, 8, 8))
    chosen, side = laid_out(scene, screen, rows, scene.ringed(rows))
    offsets = np.abs(screen.to_pixels(scene.scatter.positions[rows[chosen]]) - pixel)
    under = rows[chosen][offsets.max(axis=1) <= side / 2]
    return int(under[-1]) if len(under) else None


def newcomer_at(scene: Scene, screen: Screen, pixel: Floats) -> int | None:
    if not scene.newcomers:
        return None
    near = screen.near(scene.newcomers.positions, pixel, scene.size * _NEWCOMER_SIDE / 2)
    return int(near[0]) if len(near) else None


def paint_newcomers(painter: QPainter, scene: Scene, screen: Screen) -> None:
    """Each is framed in the colour of the model's answer, with the answer written under it."""
    if not (new := scene.newcomers):
        return
    for row in screen.within(new.positions, screen.rect)[:_MOST_NEWCOMERS].tolist():
        group = None if new.groups is None else int(new.groups[row])
        colour = scene.colours.muted if group is None else scene.style(group).colour
        pixel, side = screen.to_pixels(new.positions[row]), _NEWCOMER_SIDE * scene.size
        frame = _paint_framed(painter, scene, new.data.thumbnail(row), pixel, side, colour)
        text = "New" if group is None else f"New: {scene.name(group)}"
        _paint_tag(painter, scene, screen, frame or QRectF(pixel[0], pixel[1], 0, 0), text)


def _paint_tag(painter: QPainter, scene: Scene, screen: Screen, frame: QRectF, text: str) -> None:
    metrics, area = painter.fontMetrics(), screen.rect
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(area.width() / 2))
    height = metrics.height() + 2 * scene.size
    width = metrics.horizontalAdvance(text) + height
    left = np.clip(frame.center().x() - width / 2, area.left(), area.right() - width)
    is_low = frame.bottom() + height + 2 > area.bottom()
    tag = QRectF(left, frame.top() - height - 2 if is_low else frame.bottom() + 2, width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scene.colours.text))
    painter.drawRoundedRect(tag, height / 2, height / 2)
    painter.setPen(QColor(scene.colours.canvas))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

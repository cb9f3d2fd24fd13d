"""Painting the parts of a picture that cover the view: regions, shading and hatching."""

from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from workbench.api.arrays import Bools, Floats
from workbench.gui.canvas.scene import Scene, Screen
from workbench.pictures.picture import Picture
from workbench.pictures.regions import NO_ANSWER, Bytes

_REGION_TINT = 0.2
_SURE_TINT = 0.42
_SMOOTHED_TINT = 0.3
_NO_ANSWER_TINT = 0.38
_UNCERTAINTY = np.linspace(0, 0.92, 256)
_FADE = np.linspace(0, 1, 256)
_EXCESS = np.linspace(0, 0.7, 256)
_HATCH_SPACING = 7

_made: WeakKeyDictionary[object, dict[Hashable, QImage]] = WeakKeyDictionary()


def rgb(colour: str) -> Floats:
    return np.array(QColor(colour).getRgb()[:3], np.float64)  # type: ignore[index]


def _indexed(pixels: Bytes, colours: Floats, opacity: Floats | float = 1.0) -> QImage:
    """`pixels` have row 0 at the bottom, and index the rows of `colours`."""
    channels = np.column_stack([np.broadcast_to(opacity, len(colours)) * 255, colours])
    table = channels.round().astype(np.uint32) @ np.array([1 << 24, 1 << 16, 1 << 8, 1], np.uint32)
    flipped = np.ascontiguousarray(pixels[::-1])
    height, width = flipped.shape
    image = QImage(flipped.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(table.tolist())
    is_opaque = np.all(np.equal(opacity, 1))
    formats = QImage.Format
    return image.convertToFormat(
        formats.Format_RGB32 if is_opaque else formats.Format_ARGB32_Premultiplied
    )


def cached_image(owner: object, key: Hashable, make: Callable[[], QImage]) -> QImage:
    """Kept for as long as `owner` is, so that a repaint costs only the drawing."""
    images = _made.setdefault(owner, {})
    if key not in images:
        if len(images) > 4:
            images.clear()
        images[key] = make()
    return images[key]


def _veil(pixels: Bytes, colour: str, opacities: Floats) -> QImage:
    return _indexed(pixels, np.tile(rgb(colour), (len(opacities), 1)), opacities)


def draw_image(painter: QPainter, target: QRectF, image: QImage, smooth: bool = False) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.drawImage(target, image)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def paint_regions(painter: QPainter, scene: Scene, screen: Screen, picture: Picture) -> None:
    regions, colours, target = picture.regions, scene.colours, screen.rect_of(picture.viewport)
    if regions is None:
        return
    is_smoothed = picture.kind == "smoothed"
    uncertainty = picture.uncertainty if scene.layers.confidence or is_smoothed else None
    excess = picture.excess if scene.layers.excess else None
    hues = tuple(scene.style(group).colour for group in regions.groups)

    def fill() -> QImage:
        tint = (
            _REGION_TINT if uncertainty is None else _SMOOTHED_TINT if is_smoothed else _SURE_TINT
        )
        tints = np.where(regions.groups == NO_ANSWER, _NO_ANSWER_TINT, tint)[:, None]
        table = rgb(colours.canvas) * (1 - tints) + np.array([rgb(hue) for hue in hues]) * tints
        return _indexed(regions.pixels, table)

    key = (hues, colours, uncertainty is None)
    draw_image(painter, target, cached_image(regions, key, fill))
    if uncertainty is not None:
        veil = _veil(uncertainty, colours.canvas, _FADE if is_smoothed else _UNCERTAINTY)
        draw_image(painter, target, veil, smooth=True)
    if excess is not None:
        draw_image(painter, target, _veil(excess, colours.error, _EXCESS), smooth=True)


def paint_hatching(
    painter: QPainter, target: QRectF, mask: Bools, colour: str, opacity: float
) -> None:
    """Diagonal lines wherever `mask`, stretched over `target`, is true."""
    width, height = (int(np.clip(side, 1, 4000)) for side in (target.width(), target.height()))
    rows, columns = np.arange(height), np.arange(width)
    covered = mask[rows * mask.shape[0] // height][:, columns * mask.shape[1] // width]
    phase = (rows % _HATCH_SPACING).astype(np.uint8)[:, None]
    stripes = phase == (columns % _HATCH_SPACING).astype(np.uint8)
    pixels = covered.view(np.uint8) + (covered & stripes)
    draw_image(painter, target, _veil(pixels, colour, np.array([0, opacity / 5, opacity])))

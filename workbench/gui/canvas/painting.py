"""Painting a scene, back to front."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from workbench.api.arrays import Floats
from workbench.gui.canvas.annotations import paint_annotation
from workbench.gui.canvas.images import paint_hatching, paint_regions, traced_boundary
from workbench.gui.canvas.points import MOST_MARKERS, marker_size, paint_points, stamp
from workbench.gui.canvas.scene import Scene, Screen, group_style
from workbench.gui.widgets.markers import Stamp
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import translucent
from workbench.pictures import line
from workbench.pictures.annotations import Annotation
from workbench.pictures.drawings import Dots, Drawing, Grips, Hatching, Stroke
from workbench.pictures.picture import Picture

_LATE_OPACITY = 0.35
# Qt's rasteriser overflows or crawls on coordinates far outside the screen.
_FAR = 30_000
_HAIRLINES = np.array([[0, 1], [0.87, -0.5], [-0.87, -0.5], [0, 0]])


def paint_scene(painter: QPainter, scene: Scene, screen: Screen) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    picture = scene.picture
    drawings = picture.drawings if picture and not scene.is_late else ()
    if picture:
        painter.setOpacity(_LATE_OPACITY if scene.is_late else 1)
        _paint_picture(painter, scene, screen, picture)
        painter.setOpacity(1)
    if scene.scatter.is_line and len(scene.scatter.data):
        _paint_histograms(painter, scene, screen)
    drawings = (*drawings, *scene.probe_drawings)
    _paint_drawings(painter, scene, screen, (d for d in drawings if not _is_on_top(d)))
    paint_points(painter, scene, screen)
    _paint_drawings(painter, scene, screen, filter(_is_on_top, drawings))
    if scene.probe:
        _paint_probe(painter, scene, screen.to_pixels(np.array([scene.probe.x, scene.probe.y])))


def draw_line(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """The line breaks at NaN."""
    if len(pixels) > 1:
        painter.strokePath(_path(pixels), pen)


def _path(pixels: Floats) -> QPainterPath:
    x, y = np.clip(pixels, -_FAR, _FAR).T
    is_whole = bool(np.isfinite(pixels).all())
    path: QPainterPath = pg.arrayToQPath(
        x, y, connect="all" if is_whole else "finite", finiteCheck=not is_whole
    )
    return path


def _draw_quickly(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """Qt draws hairlines ten times faster than wider lines, so a few side by side stand in."""
    ratio = painter.device().devicePixelRatio()
    spread = pen.widthF() * ratio - 1
    if len(pixels) < 2 or not 0 < spread <= 2 or pen.style() != Qt.PenStyle.SolidLine:
        draw_line(painter, pixels, pen)
        return
    path, hairline = _path(pixels), QPen(pen.color(), 0)
    for x, y in (_HAIRLINES[: 3 if spread < 1.2 else 4] * spread / 2 / ratio).tolist():
        painter.strokePath(path.translated(x, y), hairline)


def _dotted(pixels: Floats, spacing: float) -> Floats:
    """Evenly spaced positions along a line that breaks at NaN."""
    steps = np.diff(pixels.clip(-_FAR, _FAR), axis=0)
    lengths = np.nan_to_num(np.hypot(*steps.T))
    ends = np.cumsum(lengths)
    along = np.arange(spacing / 2, lengths.sum(), spacing)
    step = np.searchsorted(ends, along).clip(max=len(ends) - 1)
    dots: Floats = pixels[step + 1] - steps[step] * ((ends[step] - along) / lengths[step])[:, None]
    return dots


def _is_on_top(drawing: Drawing) -> bool:
    return isinstance(drawing, Grips | Annotation) or (
        isinstance(drawing, Dots) and drawing.shape != "halo"
    )


def _paint_picture(painter: QPainter, scene: Scene, screen: Screen, picture: Picture) -> None:
    text = scene.colours.text
    paint_regions(painter, scene, screen, picture)
    if scene.is_export and picture.regions and picture.kind != "smoothed":
        boundary = screen.to_pixels(traced_boundary(picture, picture.regions))
        draw_line(painter, boundary, QPen(QColor(text).lighter(180), 0.8 * scene.size))
    if scene.disagreement is not None:
        paint_hatching(painter, screen.rect_of(picture.viewport), scene.disagreement, text, 0.6)
    if picture.true_boundary is not None and scene.layers.true_boundary:
        dots = _dotted(screen.to_pixels(picture.true_boundary), 6 * scene.size)
        stamp(painter, scene, [Stamp("circle", 2.8 * scene.size, text, None)], dots)


def _paint_drawings(
    painter: QPainter, scene: Scene, screen: Screen, drawings: Iterable[Drawing]
) -> None:
    for drawing in drawings:
        if isinstance(drawing, Stroke):
            draw = draw_line if scene.is_export else _draw_quickly
            draw(painter, screen.to_pixels(drawing.positions), _pen(scene, drawing))
        elif isinstance(drawing, Dots | Grips):
            _paint_dots(painter, scene, screen, drawing)
        elif isinstance(drawing, Hatching) and scene.picture:
            target = screen.rect_of(scene.picture.viewport)
            paint_hatching(painter, target, drawing.mask, scene.colours.muted, 0.35)
        elif isinstance(drawing, Annotation):
            paint_annotation(painter, scene, screen, drawing)


def _colour(scene: Scene, group: int) -> str:
    return scene.colours.text if group < 0 else scene.style(group).colour


def _pen(scene: Scene, stroke: Stroke) -> QPen:
    colour = _colour(scene, stroke.group)
    if stroke.style == "faint":
        return QPen(translucent(colour, 0.55), scene.size)
    if stroke.style == "dashed":
        return QPen(translucent(colour, 0.9), scene.size, Qt.PenStyle.DashLine)
    return QPen(QColor(colour), (0.8 + 1.6 * float(np.clip(stroke.weight, 0, 1))) * scene.size)


def _paint_dots(painter: QPainter, scene: Scene, screen: Screen, dots: Dots | Grips) -> None:
    rows = screen.within(dots.positions, screen.rect.adjusted(-12, -12, 12, 12))[:MOST_MARKERS]
    groups, which = np.unique(dots.groups[rows], return_inverse=True)
    colours, size = scene.colours, scene.size
    halo = marker_size(scene, screen, len(scene.scatter.data)) * 2

    def look(colour: str) -> Stamp:
        if isinstance(dots, Grips):
            return Stamp("square", 13 * size, colours.canvas, colour, 3 * size)
        if dots.shape == "centre":
            return Stamp("cross", halo * 0.45 + 5 * size, colour, colours.text, size)
        if dots.shape == "halo":
            return Stamp("circle", halo, "#48" + colour[1:], None)
        return Stamp("circle", 4 * size, colour, None)

    stamps = [look(_colour(scene, group)) for group in groups.tolist()]
    stamp(painter, scene, stamps, screen.to_pixels(dots.positions[rows]), which)


def _paint_histograms(painter: QPainter, scene: Scene, screen: Screen) -> None:
    scatter = scene.scatter
    edges, bars, _ = line.histograms(scatter.positions[:, 0], scatter.data.codes.astype(int))
    painter.setPen(QPen(QColor(scene.colours.canvas), 0.5))
    for group, heights in bars.items():
        colour = group_style(
            scatter, -1 if scene.shows_clusters else group, is_cluster=False
        ).colour
        painter.setBrush(translucent(colour, 0.38))
        tops = screen.to_pixels(np.column_stack([edges[:-1], heights])).clip(-_FAR, _FAR)
        feet = screen.to_pixels(np.column_stack([edges[1:], 0 * heights])).clip(-_FAR, _FAR)
        for top, foot in zip(tops[heights > 0], feet[heights > 0], strict=True):
            painter.drawRect(QRectF(QPointF(*top), QPointF(*foot)))
    baseline = screen.to_pixels(np.array([[screen.viewport.x0, 0], [screen.viewport.x1, 0]]))
    draw_line(painter, baseline, QPen(QColor(scene.colours.muted), 1))


def _paint_probe(painter: QPainter, scene: Scene, pixel: Floats) -> None:
    centre, size = QPointF(*pixel.clip(-_FAR, _FAR)), scene.size
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((scene.colours.canvas, 4.0), (scene.colours.text, 1.8)):
        painter.setPen(QPen(QColor(colour), width * size))
        painter.drawEllipse(centre, 7 * size, 7 * size)
        for direction in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
            painter.drawLine(centre + direction * 7 * size, centre + direction * 12 * size)

"""Painting a scene, back to front."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from workbench.api.arrays import Floats
from workbench.gui.canvas.annotations import paint_annotation
from workbench.gui.canvas.images import paint_hatching, paint_regions
from workbench.gui.canvas.points import MOST_MARKERS, is_crowded, marker_size, paint_points, stamp
from workbench.gui.canvas.scene import FAR, Scene, Screen
from workbench.gui.canvas.thumbnails import paint_newcomers
from workbench.gui.widgets.markers import Stamp
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import translucent
from workbench.pictures import line
from workbench.pictures.annotations import Annotation
from workbench.pictures.drawings import Dots, Drawing, Grips, Hatching, Stroke
from workbench.pictures.picture import Picture

_LATE_OPACITY, _SAMPLE_OPACITY = 0.35, 0.22
_BOUNDARY_WIDTH = 1.4
_DOT, _CASING = 2.6, 2.2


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
    # A few points are clearest on top of the boundaries, but a crowd would bury them.
    if is_crowded(scene, screen):
        paint_points(painter, scene, screen)
        _paint_boundaries(painter, scene, screen, is_cased=True)
    else:
        _paint_boundaries(painter, scene, screen, is_cased=False)
        paint_points(painter, scene, screen)
    _paint_drawings(painter, scene, screen, filter(_is_on_top, drawings))
    paint_newcomers(painter, scene, screen)
    if scene.probe:
        _paint_probe(painter, scene, screen.to_pixels(np.array([scene.probe.x, scene.probe.y])))


def draw_line(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """The line breaks at NaN."""
    if len(pixels) > 1:
        painter.strokePath(_path(pixels), pen)


def _path(pixels: Floats) -> QPainterPath:
    x, y = np.clip(pixels, -FAR, FAR).T
    is_whole = bool(np.isfinite(pixels).all())
    path: QPainterPath = pg.arrayToQPath(
        x, y, connect="all" if is_whole else "finite", finiteCheck=not is_whole
    )
    return path


def _stroke(painter: QPainter, scene: Scene, pixels: Floats, pen: QPen) -> None:
    """On screen a solid line goes piece by piece, which Qt draws up to 30 times faster."""
    from pyqtgraph.Qt.internals import PrimitiveArray

    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if scene.is_export or pen.style() != Qt.PenStyle.SolidLine:
        draw_line(painter, pixels, pen)
        return
    ends = np.hstack([pixels[:-1], pixels[1:]]).clip(-FAR, FAR)
    ends = ends[np.isfinite(ends).all(axis=1)]
    if len(ends):
        pieces = PrimitiveArray(QLineF, 4)
        pieces.resize(len(ends))
        pieces.ndarray()[:] = ends
        painter.setPen(pen)
        painter.drawLines(*pieces.drawargs())


def _dotted(pixels: Floats, dot: float) -> Floats:
    """A line as pieces of this length. Qt's dashes are slow, and stamps would snap to pixels."""
    steps = np.diff(pixels.clip(-FAR, FAR), axis=0)
    lengths = np.nan_to_num(np.hypot(*steps.T))
    ends = np.cumsum(lengths)
    along = np.arange(dot, lengths.sum(), 2.2 * dot)
    step = np.searchsorted(ends, along).clip(max=len(ends) - 1)
    heading = steps[step] / lengths[step, None]
    centres = pixels[step + 1] - heading * (ends[step] - along)[:, None]
    pieces: Floats = centres[:, None] + heading[:, None] * [[-dot / 2], [dot / 2], [np.nan]]
    return pieces.reshape(-1, 2)


def _is_on_top(drawing: Drawing) -> bool:
    return isinstance(drawing, Grips | Annotation) or (
        isinstance(drawing, Dots) and drawing.shape != "halo"
    )


def _paint_picture(painter: QPainter, scene: Scene, screen: Screen, picture: Picture) -> None:
    paint_regions(painter, scene, screen, picture)
    if scene.disagreement is not None:
        target = screen.rect_of(picture.viewport)
        paint_hatching(painter, target, scene.disagreement, scene.colours.text, 0.6)
    if variance := scene.variance:
        opacity = _SAMPLE_OPACITY * (_LATE_OPACITY if variance.is_stale else 1)
        pen = QPen(translucent(scene.colours.text, opacity), 0.9 * scene.size)
        for positions in variance.lines:
            _stroke(painter, scene, screen.to_pixels(positions), pen)


def _paint_boundaries(painter: QPainter, scene: Scene, screen: Screen, is_cased: bool) -> None:
    """The model's, and the true one. A casing of the canvas's colour clears their way."""
    picture, colours, size = scene.picture, scene.colours, scene.size
    if not picture:
        return
    own, true = (
        np.empty((0, 2)) if each is None else screen.to_pixels(each)
        for each in (
            picture.boundary,
            picture.true_boundary if scene.layers.true_boundary else None,
        )
    )
    painter.setOpacity(_LATE_OPACITY if scene.is_late else 1)
    for pixels, width in ((own, _BOUNDARY_WIDTH), (true, _DOT)) if is_cased else ():
        casing = QPen(translucent(colours.canvas, 0.8), (width + _CASING) * size)
        _stroke(painter, scene, pixels, casing)
    _stroke(painter, scene, own, QPen(translucent(colours.text, 0.8), _BOUNDARY_WIDTH * size))
    _stroke(painter, scene, _dotted(true, _DOT * size), QPen(QColor(colours.text), _DOT * size))
    painter.setOpacity(1)


def _paint_drawings(
    painter: QPainter, scene: Scene, screen: Screen, drawings: Iterable[Drawing]
) -> None:
    for drawing in drawings:
        if isinstance(drawing, Stroke):
            _stroke(painter, scene, screen.to_pixels(drawing.positions), _pen(scene, drawing))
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
        colour = scene.style(-1 if scene.shows_clusters else group).colour
        painter.setBrush(translucent(colour, 0.38))
        tops = screen.to_pixels(np.column_stack([edges[:-1], heights])).clip(-FAR, FAR)
        feet = screen.to_pixels(np.column_stack([edges[1:], 0 * heights])).clip(-FAR, FAR)
        for top, foot in zip(tops[heights > 0], feet[heights > 0], strict=True):
            painter.drawRect(QRectF(QPointF(*top), QPointF(*foot)))
    baseline = screen.to_pixels(np.array([[screen.viewport.x0, 0], [screen.viewport.x1, 0]]))
    draw_line(painter, baseline, QPen(QColor(scene.colours.muted), 1))


def _paint_probe(painter: QPainter, scene: Scene, pixel: Floats) -> None:
    centre, size = QPointF(*pixel.clip(-FAR, FAR)), scene.size
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((scene.colours.canvas, 4.0), (scene.colours.text, 1.8)):
        painter.setPen(QPen(QColor(colour), width * size))
        painter.drawEllipse(centre, 7 * size, 7 * size)
        for direction in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
            painter.drawLine(centre + direction * 7 * size, centre + direction * 12 * size)

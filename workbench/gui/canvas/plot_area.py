"""A scene with its axes, as a pyqtgraph layout. Panes and exported figures both use it."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPen

from workbench.gui.canvas.axis import FeatureAxis
from workbench.gui.canvas.captions import captions
from workbench.gui.canvas.cluster_legend import paint_cluster_legend
from workbench.gui.canvas.painting import paint_scene
from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import Colours, translucent
from workbench.pictures.scatter import Bounds, Scatter
from workbench.pictures.viewport import Viewport

Overlay = Callable[[QPainter, Screen], None]
_MOST_COUNTED_POINTS = 2000
_BRIEF_BELOW_CHARACTERS = 66
# pyqtgraph sets an axis's name this far outside the axis.
_LABEL_MARGIN = 5


def _small(font: QFont, size: float) -> QFont:
    small = QFont(font)
    small.setPixelSize(round(QFontInfo(font).pixelSize() * 0.88 * size))
    return small


def axis_sizes(font: QFont, size: float) -> tuple[int, int]:
    """The y axis's width and the x axis's height: fixed, so that long ticks never shift a view."""
    metrics = QFontMetricsF(_small(font, size))
    width, height = metrics.height() + metrics.horizontalAdvance("-0.000"), 2 * metrics.height()
    return round(width) + _LABEL_MARGIN, round(height) + _LABEL_MARGIN + 1


class _SceneItem(pg.GraphicsObject):  # type: ignore[misc]
    """The item that paints in the view box's own pixels, beneath any that a plugin adds."""

    def __init__(self, area: "PlotArea") -> None:
        super().__init__()
        self._area, self._rect = area, QRectF()
        self.setZValue(-1000)

    def cover(self, rect: QRectF) -> None:
        if rect != self._rect:
            self.prepareGeometryChange()
            self._rect = rect
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self._rect, Qt.ClipOperation.IntersectClip)
        self._area.paint_contents(painter)


class PlotArea(pg.GraphicsLayout):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self._x, self._y = FeatureAxis("bottom"), FeatureAxis("left")
        self.addItem(self._y, 0, 0)
        self.addItem(self.box, 0, 1)
        self.addItem(self._x, 1, 1)
        self.layout.setSpacing(0)
        self._item = _SceneItem(self)
        self._item.setParentItem(self.box)
        self.contents: Scene | None = None
        self.screen: Screen | None = None
        self.notices: Sequence[str] = ()
        self.words, self.words_area = "", QRectF()
        self.overlay: Overlay | None = None
        self._look: object = None
        self._font = QFont()

    def restyle(
        self, colours: Colours, size: float, font: QFont, left: bool = True, bottom: bool = True
    ) -> None:
        """`left` and `bottom` say which axes to show."""
        look = (colours, size, font.toString(), left, bottom)
        if look == self._look:
            return
        self._look, self._font = look, _small(font, size)
        width, height = axis_sizes(font, size)
        for axis, is_shown in ((self._x, bottom), (self._y, left)):
            axis.restyle(colours, self._font)
            axis.setVisible(is_shown)
        self._x.setHeight(height - _LABEL_MARGIN if bottom else 0)
        self._y.setWidth(width - _LABEL_MARGIN if left else 0)
        self.layout.setContentsMargins(2 + _LABEL_MARGIN * left, 0, 2, 2 + _LABEL_MARGIN * bottom)
        self.layout.activate()

    def viewport(self, scatter: Scatter, bounds: Bounds, ratio: float) -> Viewport:
        """What the box would show, at `ratio` device pixels to each of its own."""
        size = self.box.size() * ratio
        return scatter.viewport(bounds, round(size.width()), round(size.height()))

    def display(self, scene: Scene, viewport: Viewport) -> None:
        rect = self.box.rect()
        x_name, y_name = scene.scatter.view.names if scene.scatter.view else ("", "")
        self._x.set_name(x_name)
        self._y.set_name("posterior (dashed)" if scene.scatter.is_line else y_name)
        levels = scene.scatter.view.levels if scene.scatter.view else (None, None)
        for axis, own in zip((self._x, self._y), levels, strict=True):
            axis.set_levels(own)
        self._y.lowest_tick = 0 if scene.scatter.is_line else -math.inf
        if not self.screen or self.screen.viewport != viewport:
            self._x.setRange(viewport.x0, viewport.x1)
            self._y.setRange(viewport.y0, viewport.y1)
            self.box.setRange(xRange=(viewport.x0, viewport.x1), yRange=(viewport.y0, viewport.y1))
        self.contents, self.screen = scene, Screen(viewport, rect)
        self._item.cover(rect)

    def repaint_contents(self) -> None:
        self._item.update()

    def paint_contents(self, painter: QPainter) -> None:
        if not self.contents or not self.screen:
            return
        scene, rect = self.contents, self.screen.rect
        paint_scene(painter, scene, self.screen)
        if self.overlay:
            self.overlay(painter, self.screen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(scene.colours.border), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect.adjusted(0, 0, -1, -1))
        room = rect.adjusted(7, 5, -7, -5)
        self._paint_words(painter, scene, rect, room)
        paint_cluster_legend(painter, scene, self.screen, room)

    def _has_more_room_on_top(self, scene: Scene, depth: float) -> bool:
        assert self.screen
        positions, rect = scene.scatter.positions, self.screen.rect
        sample = positions[:: 1 + len(positions) // _MOST_COUNTED_POINTS]
        top, bottom = (
            len(self.screen.within(sample, QRectF(0, y, 0.75 * rect.width(), depth)))
            for y in (0, rect.height() - depth)
        )
        return top + 1 < bottom

    def _paint_words(self, painter: QPainter, scene: Scene, rect: QRectF, room: QRectF) -> None:
        """Over the picture, since a footer would move the view. `room` shrinks to what is left."""
        self.words_area = QRectF()
        painter.setFont(self._font)
        metrics, colours = QFontMetricsF(self._font), scene.colours
        is_narrow = rect.width() < _BRIEF_BELOW_CHARACTERS * metrics.averageCharWidth()
        blocks = [(". ".join(captions(scene, is_narrow)), colours.muted)]
        blocks += [(" ".join(self.notices), colours.warning)]
        if not any(text for text, _ in blocks):
            return
        self.words = "\n".join([*captions(scene, brief=False), *self.notices])
        is_on_top = scene.scatter.is_line or self._has_more_room_on_top(scene, 3 * metrics.height())
        side = Qt.AlignmentFlag.AlignTop if is_on_top else Qt.AlignmentFlag.AlignBottom
        flags = int(side) | int(Qt.TextFlag.TextWordWrap)
        for text, colour in blocks:
            if not text:
                continue
            # A pane can spare one line, and its tooltip has the rest. A figure has no tooltip.
            width = room.width() * (1.8 if scene.is_export else 0.98)
            text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, width)
            used = metrics.boundingRect(room, flags, text)
            painter.fillRect(used + QMarginsF(4, 1, 4, 1), translucent(colours.canvas, 0.85))
            self.words_area = self.words_area.united(used)
            painter.setPen(QColor(colour))
            painter.drawText(room, flags, text)
            if is_on_top:
                room.setTop(used.bottom() + 3)
            else:
                room.setBottom(used.top() - 3)

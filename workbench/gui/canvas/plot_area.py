"""A scene with its axes, as a pyqtgraph layout. Panes and exported figures both use it."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPen

from workbench.gui.canvas.axis import FeatureAxis, depth_for_names
from workbench.gui.canvas.painting import paint_scene
from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.widgets.plots import pg
from workbench.gui.widgets.theme import Colours
from workbench.pictures.scatter import Bounds, Scatter
from workbench.pictures.viewport import Viewport

Overlay = Callable[[QPainter, Screen], None]
Sizes = tuple[int, int]
# pyqtgraph sets an axis's name this far outside the axis.
_LABEL_MARGIN = 5


def _small(font: QFont) -> QFont:
    small = QFont(font)
    small.setPixelSize(round(QFontInfo(font).pixelSize() * 0.88))
    return small


def axis_sizes(font: QFont) -> Sizes:
    """The y axis's width and the x axis's height: fixed, so that long ticks never shift a view."""
    metrics = QFontMetricsF(_small(font))
    width, height = metrics.height() + metrics.horizontalAdvance("-0.000"), 2 * metrics.height()
    return round(width) + _LABEL_MARGIN, round(height) + _LABEL_MARGIN + 1


def named_axis_sizes(font: QFont, scatter: Scatter, area: QSize, grid: Sizes = (1, 1)) -> Sizes:
    """With room for the names of categories, where columns and rows of plots share `area`."""
    metrics, (left, bottom) = QFontMetricsF(_small(font)), axis_sizes(font)
    across, up = scatter.view.levels if scatter.view else (None, None)
    line, (columns, rows) = round(metrics.height()), grid
    # A plot loses about this much to its frame and its heading.
    width, height = area.width() / columns - 16, (area.height() - bottom - line) / rows - 2.5 * line
    if up:
        left = max(left, depth_for_names(up, metrics, True, height, width) + line + _LABEL_MARGIN)
    if across:
        depth = depth_for_names(across, metrics, False, width - left / columns, height)
        bottom = depth + line + _LABEL_MARGIN
    return left, bottom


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
        self.overlay: Overlay | None = None
        self._look: object = None
        self._font = QFont()

    def restyle(
        self,
        colours: Colours,
        font: QFont,
        left: bool = True,
        bottom: bool = True,
        sizes: Sizes | None = None,
    ) -> None:
        """`left` and `bottom` say which axes to show."""
        look = (colours, font.toString(), left, bottom, sizes)
        if look == self._look:
            return
        self._look, self._font = look, _small(font)
        width, height = sizes or axis_sizes(font)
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
        self._y.set_name("posterior" if scene.scatter.is_line else y_name)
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
        if not self.contents or not self.screen or self.screen.rect.isEmpty():
            return
        scene, rect = self.contents, self.screen.rect
        painter.setFont(self._font)
        paint_scene(painter, scene, self.screen)
        if self.overlay:
            self.overlay(painter, self.screen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(scene.colours.border), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect.adjusted(0, 0, -1, -1))

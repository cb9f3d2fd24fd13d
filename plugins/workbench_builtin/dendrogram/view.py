"""The dendrogram panel. Drag the cut to choose k, and click a branch to select its points."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication

# pyqtgraph binds to whichever Qt is already imported.
# isort: split
import pyqtgraph as pg

from workbench.api import Floats, Host, Ints

REACH_PIXELS = 6
# Thick, smooth lines are slow to paint, and run together when there are many.
FEW_POINTS = 150
HEADROOM = 1.12
# In heights of a line of text.
LONGEST_NAME = 5
_NAMELESS = "Rows (zoom in for names)"
_ARROWS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right
_PLAIN = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier


class LeafAxis(pg.AxisItem):  # type: ignore[misc]
    """The leaves' names: level if they fit, else upright, and else not until it is zoomed in."""

    def __init__(self) -> None:
        super().__init__("bottom")
        self.names: list[str] = []
        self.shown: list[tuple[float, str]] = []
        self.ink, self.is_level = "#000000", True

    def name_leaves(self, order: Ints, host: Host) -> None:
        self.names, self.ink = host.row_names(order.tolist()), host.foreground
        self._lay_out()

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if hasattr(self, "names"):  # pyqtgraph's own constructor sets a range.
            self._lay_out()

    def _lay_out(self) -> None:
        (low, high), metrics = self.range, QFontMetrics(QApplication.font())
        room = self.width() / ((high - low) or 1)
        seen = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(self.names)))
        longest, elide = LONGEST_NAME * metrics.height(), Qt.TextElideMode.ElideRight
        self.shown = [
            ((leaf - low) * room, metrics.elidedText(self.names[leaf], elide, longest))
            for leaf in (seen if room >= metrics.ascent() else ())
        ]
        widest = max((metrics.horizontalAdvance(name) for _, name in self.shown), default=0)
        self.is_level = widest + 4 <= room
        self.setHeight(4 + (metrics.height() if self.is_level or not widest else widest))
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(QApplication.font())
        painter.setPen(self.ink)
        metrics = painter.fontMetrics()
        if self.names and not self.shown:
            has_room = metrics.horizontalAdvance(_NAMELESS) <= self.rect().width()
            text = _NAMELESS if has_room else "Rows"
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
        for x, name in self.shown:
            width = metrics.horizontalAdvance(name)
            painter.save()
            painter.translate(x, 2)
            painter.rotate(0 if self.is_level else -90)
            level, upright = (-width / 2, metrics.ascent()), (-width, metrics.capHeight() / 2)
            painter.drawText(QPointF(*(level if self.is_level else upright)), name)
            painter.restore()


class TreePlot(pg.PlotWidget):  # type: ignore[misc]
    """A plot that takes the arrow keys ahead of the window's shortcuts, and hears of Esc."""

    arrow_pressed, escaped = Signal(object), Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.modifiers() in _PLAIN:
            if event.key() == Qt.Key.Key_Escape:
                self.escaped.emit()
            elif event.key() in _ARROWS:
                if event.type() == QEvent.Type.KeyPress:
                    self.arrow_pressed.emit(event.key())
                event.accept()
                return True
        return bool(super().event(event))


class DendrogramView:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.data: Mapping[str, Any] = {}
        self.branches: dict[int, Any] = {}
        self.k, self.theme = 0, ("", "")
        self.node: int | None = None

        self.widget = TreePlot(enableMenu=False, axisItems={"bottom": LeafAxis()})
        self.widget.setAccessibleName("Dendrogram")
        self.widget.setToolTip(
            "Drag the dashed line to cut the tree. Click a branch to select its points, or go to "
            "it with the arrow keys. Scroll to zoom."
        )
        self.widget.hideButtons()
        self.widget.getAxis("left").enableAutoSIPrefix(False)
        self.box = self.widget.getViewBox()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(x=True, y=False)

        self.selection = pg.BarGraphItem(x0=[0], x1=[0], y0=[0], y1=[0], pen=pg.mkPen(None))
        self.cut = pg.InfiniteLine(angle=0, movable=True)
        self.cut.setCursor(Qt.CursorShape.SizeVerCursor)
        self.cut.setZValue(1)
        self.label = pg.InfLineLabel(self.cut, position=0.99, anchors=[(1, 1), (1, 1)])
        self.box.addItem(self.selection)
        self.box.addItem(self.cut)
        self.box.sigResized.connect(
            lambda: self.widget.getAxis("bottom").setRange(*self.box.viewRange()[0])
        )
        self.cut.sigDragged.connect(self._dragged)
        self.cut.sigPositionChangeFinished.connect(self._settle_cut)
        self.widget.scene().sigMouseClicked.connect(self._clicked)
        self.widget.arrow_pressed.connect(self._step)
        self.widget.escaped.connect(self._drop_branch)  # The window drops its rows.

    def display(self, data: Mapping[str, Any]) -> None:
        is_new_tree = not all(np.array_equal(data[key], self.data.get(key, ())) for key in "xy")
        self.data, count = data, len(data["order"])
        self.top = HEADROOM * float(data["y"].max()) or 1.0
        # Centroid linkage can merge below an earlier merge. The cut goes by their order.
        self.levels = np.maximum.accumulate(data["y"][count:])
        self.lines = _lines(data)
        if is_new_tree:
            margin = 0.5 + 0.01 * count
            self.box.setLimits(xMin=-margin, xMax=count - 1 + margin, minXRange=min(count, 5))
            self.box.setRange(
                xRange=(-margin, count - 1 + margin), yRange=(-0.02 * self.top, self.top), padding=0
            )
            self.cut.setBounds((0, 0.97 * self.top))
            self._drop_branch()
        self.widget.getAxis("bottom").name_leaves(data["order"], self.host)
        if (theme := (self.host.foreground, self.host.background)) != self.theme:
            self.theme = theme
            self._apply_theme()
        self._draw_branches()
        # An answer to an earlier part of the drag must not pull the line from under the pointer.
        if not self.cut.moving:
            self.k = data["k"]
            self._settle_cut()

    def _apply_theme(self) -> None:
        ink = self.host.foreground
        self.widget.setBackground(self.host.background)
        for side in ("left", "bottom"):
            axis = self.widget.getAxis(side)
            axis.setPen(ink)
            axis.setTextPen(ink)
        self.widget.getAxis("left").setLabel("Height", color=ink)
        self.cut.setPen(pg.mkPen(ink, width=2, style=Qt.PenStyle.DashLine))
        self.cut.setHoverPen(pg.mkPen(ink, width=4))
        self.label.setColor(ink)
        self.label.fill = pg.mkBrush(self.host.background)
        self.selection.setOpts(brush=pg.mkBrush(f"{ink}30"), pen=pg.mkPen(f"{ink}80"))

    def _draw_branches(self) -> None:
        """One item for each colour: an item for each branch would take seconds."""
        own, is_small = self.data["clusters"], len(self.data["order"]) <= FEW_POINTS
        clusters = np.column_stack([own, own[self.data["parents"]]]).ravel()
        for item in self.branches.values():
            self.box.removeItem(item)
        self.branches = {}
        for cluster in np.unique(clusters).tolist():
            colour = self.host.foreground if cluster < 0 else self.host.colour(cluster)
            x, y = (ends[clusters == cluster].ravel() for ends in self.lines)
            pen = pg.mkPen(colour, width=2 if is_small else 1)
            item = pg.PlotCurveItem(x, y, pen=pen, connect="pairs", antialias=False)
            item.setSegmentedLineMode("on")
            self.box.addItem(item)
            self.branches[cluster] = item

    def _settle_cut(self) -> None:
        """Put the line halfway between the last merge that is made and the first that is not."""
        levels = np.concatenate([[0], self.levels, [self.top]])
        self.cut.setValue(levels[-self.k - 1 :][:2].mean())
        self.label.setFormat(f"k = {self.k}")

    def _dragged(self) -> None:
        k = min(1 + int((self.levels > self.cut.value()).sum()), self.data["most"])
        if k != self.k:
            self.k = k
            self.label.setFormat(f"k = {k}")
            self.host.set_parameter("k", k)

    def _clicked(self, event: Any) -> None:
        if not self.data or event.button() != Qt.MouseButton.LeftButton:
            return
        self._select(self._node_at(self.box.mapSceneToView(event.scenePos())))

    def _step(self, key: Qt.Key) -> None:
        """From the root: up to the parent, down to the left child, or across to the sibling."""
        if not self.data:
            return
        parents, node = self.data["parents"], self.node
        if node is None or key == Qt.Key.Key_Up:
            self._select(int(parents[-1 if node is None else node]))
            return
        parent = node if key == Qt.Key.Key_Down else parents[node]
        children = np.flatnonzero(parents[:-1] == parent)
        if len(children):
            side = np.argmax if key == Qt.Key.Key_Right else np.argmin
            self._select(int(children[side(self.data["x"][children])]))

    def _drop_branch(self) -> None:
        self.selection.hide()
        self.node = None

    def _select(self, node: int | None) -> None:
        self.node = node
        self.selection.setVisible(node is not None)
        if node is None:
            self.host.select_rows([])
            return
        first, size = self.data["firsts"][node], self.data["sizes"][node]
        height = max(self.data["y"][node], 0.05 * self.top)
        self.selection.setOpts(x0=[first - 0.5], x1=[first + size - 0.5], y1=[height])
        self.host.select_rows(self.data["order"][first : first + size].tolist())

    def _node_at(self, point: QPointF) -> int | None:
        """An upright belongs to the node below it, and a crossbar to the merge that it draws."""
        x, y = self.lines
        width, height = self.box.viewPixelSize()
        gaps = np.hypot(
            (np.clip(point.x(), x.min(axis=1), x.max(axis=1)) - point.x()) / width,
            (np.clip(point.y(), y.min(axis=1), y.max(axis=1)) - point.y()) / height,
        )
        if gaps.min() > REACH_PIXELS:
            return None
        node, is_crossbar = divmod(int(gaps.argmin()), 2)
        return int(self.data["parents"][node]) if is_crossbar else node


def _lines(data: Mapping[str, Any]) -> tuple[Floats, Floats]:
    """The ends of two lines for each node: up to its parent's height, then across to it."""
    x, y, parents = data["x"], data["y"], data["parents"]
    across = np.column_stack([x, x, x, x[parents]])
    up = np.column_stack([y, y[parents], y[parents], y[parents]])
    return across.reshape(-1, 2), up.reshape(-1, 2)

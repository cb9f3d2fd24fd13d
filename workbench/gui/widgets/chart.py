"""A small fixed plot of a few lines, where the pointer can pick a value along x."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent

from workbench.api.arrays import Floats
from workbench.gui.widgets.plots import Axis, tick_texts
from workbench.gui.widgets.theme import theme, translucent

# isort: split
import pyqtgraph as pg


@dataclass(frozen=True, eq=False)
class Series:
    """`band` is a lower and an upper y for each x."""

    name: str
    colour: str
    x: Floats
    y: Floats
    dots: bool = False
    dashed: bool = False
    band: tuple[Floats, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Plot:
    """What a chart shows.

    Attributes:
        ticks: Positions and their labels. Without any, x is a share from 0 to 1.
        y_range: For a y that is a share; None as the top fits the lines. Without it, y is a number.
        stops: The x positions that the pointer snaps to, each with its `readouts` entry.
        marked: An x to rule, such as the parameter's present value.
    """

    x_label: str
    y_label: str
    series: Sequence[Series]
    ticks: Sequence[tuple[float, str]] = ()
    y_range: tuple[float, float | None] | None = (0, None)
    stops: Sequence[float] = ()
    readouts: Sequence[str] = ()
    marked: float | None = None
    is_clickable: bool = False


class _ShareAxis(Axis):
    shows_shares = True

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if not self.shows_shares:
            return super().tickStrings(values, scale, spacing)
        return [f"{text}%" for text in tick_texts([100 * each for each in values], 100 * spacing)]


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """`picked` gives the index of a clicked stop, and `read` the readout under the pointer."""

    picked = Signal(int)
    read = Signal(str)

    def __init__(self) -> None:
        axes = {side: _ShareAxis(side) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self._x, self._y = axes["bottom"], axes["left"]
        self.shown = Plot("", "", ())
        self._guide = pg.InfiniteLine(angle=90)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setMinimumSize(130, 70)
        self.getPlotItem().layout.setContentsMargins(8, 8, 18, 6)
        self._x.setStyle(hideOverlappingLabels=False)

    def show_plot(self, plot: Plot) -> None:
        colours, item = theme().colours, self.getPlotItem()
        self.shown = plot
        self.setAccessibleName(f"{plot.y_label} against {plot.x_label}")
        self.setBackground(colours.window)
        item.getViewBox().setBackgroundColor(colours.canvas)
        item.clear()
        small = self.font()
        small.setPointSizeF(max(small.pointSizeF() - 1, 7))
        self._y.shows_shares = plot.y_range is not None
        self._x.setTicks([list(plot.ticks)] if plot.ticks else None)
        self._x.setTickSpacing(0.25, 0.25)
        for axis, name in ((self._x, plot.x_label), (self._y, plot.y_label)):
            axis.set_name(name)
            axis.restyle(colours, small)
        if plot.marked is not None:
            item.addItem(pg.InfiniteLine(plot.marked, pen=pg.mkPen(colours.text, dash=[3, 3])))
        for series in plot.series:
            self._draw(series)
        self._guide.setPen(pg.mkPen(translucent(colours.accent, 0.35), width=5))
        self._guide.hide()
        item.addItem(self._guide)
        self._fit_view()
        shape = Qt.CursorShape
        self.setCursor(shape.PointingHandCursor if plot.is_clickable else shape.ArrowCursor)

    def _draw(self, series: Series) -> None:
        item = self.getPlotItem()
        if series.band and len(series.x) > 1:
            edges = [pg.PlotCurveItem(series.x, edge) for edge in series.band]
            item.addItem(pg.FillBetweenItem(*edges, brush=translucent(series.colour, 0.14)))
        pen = pg.mkPen(series.colour, width=1.2 if series.dashed else 1.8)
        pen.setStyle(Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine)
        item.addItem(pg.PlotCurveItem(series.x, series.y, pen=pen, antialias=True))
        if series.dots:
            dots = pg.ScatterPlotItem(series.x, series.y, size=6, pen=None, brush=series.colour)
            item.addItem(dots)

    def _fit_view(self) -> None:
        plot = self.shown
        xs = [position for position, _ in plot.ticks] or [0, 1]
        ys = np.concatenate([[], *(s.band[1] if s.band else s.y for s in plot.series)])
        low, high = plot.y_range or (ys.min() if len(ys) else 0, None)
        high = high or float(ys.max(initial=low + (0.01 if plot.y_range else 0)))
        self.setXRange(min(xs), max(xs), padding=0.04 if plot.ticks else 0.015)
        self.setYRange(low, high if high > low else low + 1, padding=0.06)

    def _stop_at(self, event: QMouseEvent) -> int | None:
        if not len(self.shown.stops):
            return None
        point = self.mapToScene(event.position().toPoint())
        x = self.getPlotItem().getViewBox().mapSceneToView(point).x()
        return int(np.abs(np.subtract(self.shown.stops, x)).argmin())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (stop := self._stop_at(event)) is not None:
            self._guide.setPos(self.shown.stops[stop])
            self._guide.show()
            self.read.emit(self.shown.readouts[stop])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        stop, is_left = self._stop_at(event), event.button() == Qt.MouseButton.LeftButton
        if stop is not None and is_left and self.shown.is_clickable:
            self.picked.emit(stop)

    def leaveEvent(self, event: QEvent) -> None:
        self._guide.hide()
        self.read.emit("")

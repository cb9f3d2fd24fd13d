"""What pressing, dragging and releasing do on the canvas. A `Gesture` lasts for one such stroke."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.api.arrays import Floats, Ints
from workbench.data import edits
from workbench.gui.canvas.points import MOST_MARKERS
from workbench.gui.canvas.scene import Screen, group_style
from workbench.gui.widgets.markers import Stamp, stamp_pixmaps, themed
from workbench.gui.widgets.theme import theme, translucent
from workbench.pictures.drawings import Grips
from workbench.pictures.probe import Probe
from workbench.pictures.scatter import Bounds
from workbench.project.viewer import Viewer

Tool = Literal["point", "brush", "eraser", "select", "probe", "source", "pan"]
GRAB_RADIUS, HANDLE_RADIUS = 7, 10
_DRAG_THRESHOLD = 3
_BRUSH_SPACING = 6


class Toolbox(QObject):
    """The chosen tool and its settings. `radius` is in pixels."""

    changed = Signal()
    typing_wanted = Signal()  # for the chosen source

    def __init__(self) -> None:
        super().__init__()
        self.tool: Tool = "point"
        self.radius = 24
        self.source: int | None = None

    @cached_property
    def random(self) -> "np.random.Generator":
        return np.random.default_rng(0)

    @property
    def edits(self) -> bool:
        """Whether a click changes the data."""
        return self.tool not in ("select", "probe", "pan")

    def choose(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def set_radius(self, radius: int) -> None:
        self.radius = radius
        self.changed.emit()


@dataclass(eq=False)
class Gesture:
    """One stroke of the pointer, and the token that makes it one step of undo.

    One that `paints` something of its own needs a repaint even when it has changed nothing.
    """

    paints: ClassVar[bool] = False
    viewer: Viewer
    screen: Screen
    start: Floats

    def press(self) -> None:
        pass

    def drag(self, pixel: Floats) -> None:
        pass

    def release(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        pass

    def position(self, pixels: Floats) -> Floats:
        """Rounded to a tenth of a pixel or finer, so that drawn points make a tidy table."""
        pixel_size = self.screen.pixel_size.min()
        return self.screen.to_plane(pixels).round(1 - int(np.floor(np.log10(pixel_size))))

    def shift(self, pixel: Floats) -> Floats:
        return self.position(pixel) - self.position(self.start)

    def add(self, label: str, pixels: Floats) -> bool:
        viewer, positions = self.viewer, self.position(np.atleast_2d(pixels))
        index = viewer.current_class if viewer.editor.dataset.classes else None
        return viewer.editor.edit_data(
            label, lambda _: viewer.scatter.with_points(positions, index), self
        )


@dataclass(eq=False)
class Move(Gesture):
    """A drag of rows. With `adds_on_click`, a press that goes nowhere adds a point instead."""

    rows: Ints
    adds_on_click: bool = False
    label: str = "move"
    _moved: bool = field(default=False, init=False)

    def press(self) -> None:
        self._scatter = self.viewer.scatter

    def drag(self, pixel: Floats) -> None:
        self._moved |= bool(np.hypot(*(pixel - self.start)) > _DRAG_THRESHOLD)
        if self._moved:
            moved = self._scatter.with_moved
            self.viewer.editor.edit_data(
                self.label, lambda _: moved(self.rows, self.shift(pixel)), self
            )

    def release(self) -> None:
        if self.adds_on_click and not self._moved:
            self.add("point", self.start)


@dataclass(eq=False)
class Place(Move):
    """A new point, which follows the pointer until it is let go."""

    def press(self) -> None:
        if self.add(self.label, self.start):
            self.rows = np.array([len(self.viewer.editor.dataset) - 1])
        super().press()


@dataclass(eq=False)
class Brush(Gesture):
    paints = True
    toolbox: Toolbox

    def press(self) -> None:
        self._last = self.start
        # Copying a huge table at every move would stall the stroke, so its points wait for the end.
        self._waits = len(self.viewer.editor.dataset) > MOST_MARKERS
        self._waiting = np.empty((0, 2))
        self._spray(np.tile(self.start, (3, 1)))

    def drag(self, pixel: Floats) -> None:
        count = int(np.hypot(*(pixel - self._last)) / _BRUSH_SPACING)
        if count:
            self._spray(np.linspace(self._last, pixel, count + 1)[1:])
            self._last = pixel

    def release(self) -> None:
        if len(self._waiting):
            self.add("brush stroke", self._waiting)

    def _spray(self, centres: Floats) -> None:
        """A Gaussian cloud that stays inside the brush's circle."""
        offsets = self.toolbox.random.normal(0, 0.5, centres.shape)
        offsets /= np.maximum(np.hypot(*offsets.T), 1)[:, None]
        pixels = centres + offsets * self.toolbox.radius
        if self._waits:
            self._waiting = np.concatenate([self._waiting, pixels])
        else:
            self.add("brush stroke", pixels)

    def paint(self, painter: QPainter) -> None:
        if len(self._waiting):
            style = group_style(self.viewer.scatter, self.viewer.current_class, is_cluster=False)
            look = Stamp(style.marker, 7, themed(style.colour), theme().colours.text)
            stamp_pixmaps(painter, [look], np.zeros(len(self._waiting), np.intp), self._waiting, 1)


@dataclass(eq=False)
class Erase(Gesture):
    paints = True
    radius: float

    def press(self) -> None:
        self._last = self.start
        self.drag(self.start)

    def drag(self, pixel: Floats) -> None:
        """A quick hand skips pixels, so the whole way from the last one is swept."""
        count = int(2 * np.hypot(*(pixel - self._last)) / self.radius) + 2
        positions, way = self.viewer.scatter.positions, np.linspace(self._last, pixel, count)
        rows = np.concatenate([self.screen.near(positions, each, self.radius) for each in way])
        self._last = pixel
        if len(rows):
            self.viewer.editor.edit_data("erase", lambda data: edits.remove_rows(data, rows), self)


@dataclass(eq=False)
class Band(Gesture):
    """A box that selects its rows, and those in `kept`. A click toggles those `under` it."""

    paints = True
    kept: Ints
    under: Ints

    def press(self) -> None:
        self._area = QRectF()
        self.viewer.select(np.setxor1d(self.kept, self.under))

    def drag(self, pixel: Floats) -> None:
        if self._area.isNull() and np.hypot(*(pixel - self.start)) <= _DRAG_THRESHOLD:
            return
        self._area = QRectF(QPointF(*self.start), QPointF(*pixel)).normalized()
        inside = self.screen.within(self.viewer.scatter.positions, self._area)
        self.viewer.select(np.concatenate([self.kept, inside]))

    def paint(self, painter: QPainter) -> None:
        accent = theme().colours.accent
        painter.setPen(QPen(QColor(accent), 1, Qt.PenStyle.DashLine))
        painter.setBrush(translucent(accent, 0.1))
        painter.drawRect(self._area)


@dataclass(eq=False)
class MoveProbe(Gesture):
    """A probe: of the very row that is pressed, or of the plane once it is dragged.

    Where a position leaves other features unknown, it takes them from the nearest row.
    """

    def press(self) -> None:
        scatter = self.viewer.scatter
        rows = self.screen.near(scatter.positions, self.start, GRAB_RADIUS)
        if not len(rows) and not scatter.shows_all:
            rows = self._nearest(self.start)
        self._row = None if scatter.shows_all or not len(rows) else int(rows[0])
        self._probe(rows, self.start)

    def drag(self, pixel: Floats) -> None:
        view = self.viewer.scatter.view
        if np.hypot(*(pixel - self.start)) <= _DRAG_THRESHOLD or not view:
            return
        if view.plane:
            x, y = self.position(pixel).tolist()
            self.viewer.set(probe=Probe(x, y, self._row, is_moved=self._row is not None))
        else:
            self._probe(self._nearest(pixel), pixel)

    def _nearest(self, pixel: Floats) -> Ints:
        distances = np.hypot(*(self.screen.to_pixels(self.viewer.scatter.positions) - pixel).T)
        return np.flatnonzero(distances == np.fmin.reduce(distances, initial=np.inf))

    def _probe(self, rows: Ints, pixel: Floats) -> None:
        x, y = (
            self.viewer.scatter.positions[rows[0]] if len(rows) else self.position(pixel)
        ).tolist()
        self.viewer.set(probe=Probe(x, y, int(rows[0]) if len(rows) else None))


@dataclass(eq=False)
class Pan(Gesture):
    def press(self) -> None:
        self._bounds = self.viewer.bounds

    def drag(self, pixel: Floats) -> None:
        x0, x1, y0, y1 = self._bounds
        dx, dy = (self.screen.to_plane(self.start) - self.screen.to_plane(pixel)).tolist()
        self.viewer.set_bounds((x0 + dx, x1 + dx, y0 + dy, y1 + dy))


@dataclass(eq=False)
class MoveGrip(Gesture):
    model: str
    grips: Grips
    index: int

    def drag(self, pixel: Floats) -> None:
        grips, values = self.grips, self.grips.values.copy()
        values[self.index] += self.shift(pixel) @ grips.rates
        self.viewer.editor.set_params(
            self.model, {**grips.also, grips.parameter: values.tolist()}, self
        )


def start_gesture(
    viewer: Viewer, toolbox: Toolbox, screen: Screen, pixel: Floats, extend: bool
) -> Gesture:
    """What the left button does with any tool but the source tool. `extend` keeps the selection."""
    common = viewer, screen, pixel
    match toolbox.tool:
        case "brush":
            return Brush(*common, toolbox)
        case "eraser":
            return Erase(*common, toolbox.radius)
        case "probe":
            return MoveProbe(*common)
        case "pan":
            return Pan(*common)
    under = screen.near(viewer.scatter.positions, pixel, GRAB_RADIUS)[:1]
    is_selected = bool(np.isin(under, viewer.selection).any())
    if toolbox.tool == "point":
        if len(under):
            return Move(*common, viewer.selection if is_selected else under, adds_on_click=True)
        return Place(*common, under, label="point")
    # In a cloud, every press is near some row, and measurements must not move by accident.
    if is_selected and not extend and viewer.editor.dataset.origin != "table":
        return Move(*common, viewer.selection)
    return Band(*common, viewer.selection if extend else under[:0], under)


def zoom(viewer: Viewer, bounds: Bounds, about: tuple[float, float], factor: float) -> None:
    """Scale the view about a position, unless its pixels would outrun floating point."""
    x, y = about
    x0, x1 = (x + (edge - x) * factor for edge in bounds[:2])
    y0, y1 = (y + (edge - y) * factor for edge in bounds[2:])
    spans = ((x1 - x0, x), (y1 - y0, y))
    if all(max(abs(centre) * 1e-11, 1e-100) < span < 1e100 for span, centre in spans):
        viewer.set_bounds((x0, x1, y0, y1))

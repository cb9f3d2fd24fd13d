"""Painting a `Cloud`: an orthographic view of a box, back to front."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from workbench.api.arrays import Floats
from workbench.api.diagrams import Cloud
from workbench.gui.widgets.drawn.look import Look
from workbench.gui.widgets.markers import Stamp, stamp_pixmaps, stamp_vectors
from workbench.gui.widgets.theme import translucent
from workbench.reports.ticks import ticks_within

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_EDGES = np.array(
    [pair for pair in itertools.combinations(_CORNERS, 2) if (pair[0] != pair[1]).sum() == 1]
)
_PADDING = 1.08
_MOST_WIDENING = 1.9


@dataclass(frozen=True)
class Turn:
    """Where the eye is, in degrees: round the upright axis, and above the floor."""

    yaw: float = 30.0
    pitch: float = 16.0

    @property
    def frame(self) -> Floats:
        """The directions that are right, up and towards the eye, as rows."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        right = np.array([math.cos(yaw), math.sin(yaw), 0])
        eye = np.append(math.cos(pitch) * np.array([right[1], -right[0]]), math.sin(pitch))
        return np.array([right, np.cross(eye, right), eye])


class Box:
    """A cloud in the cube from −1 to 1, in which its plane is `normal · point + offset = 0`."""

    def __init__(self, cloud: Cloud) -> None:
        low, high = cloud.points.min(axis=0), cloud.points.max(axis=0)
        self.middle = (low + high) / 2
        self.half = np.where(high > low, _PADDING * (high - low) / 2, 1.0)
        self.points = (cloud.points - self.middle) / self.half
        self.normal = cloud.normal * self.half
        self.offset = float(cloud.offset + cloud.normal @ self.middle)

    def plane(self) -> Floats:
        """The corners of the plane's part in the cube, in order round it."""
        sides = _EDGES @ self.normal + self.offset
        is_cut = (sides[:, 0] > 0) != (sides[:, 1] > 0)
        if not is_cut.any():
            return np.empty((0, 3))
        (first, last), sides = _EDGES[is_cut].swapaxes(0, 1), sides[is_cut]
        corners: Floats = first + (last - first) * sides[:, :1] / -np.diff(sides)
        flat = np.delete(corners - corners.mean(axis=0), np.abs(self.normal).argmax(), axis=1)
        return corners[np.argsort(np.arctan2(*flat.T))]

    def edge_on(self, yaw: float) -> Turn:
        """The turn from which the plane is a line."""
        level = float(self.normal @ Turn(yaw, 0).frame[2])
        return Turn(yaw, (math.degrees(math.atan2(-level, self.normal[2])) + 90) % 180 - 90)

    def first_turn(self) -> Turn:
        """A view from a corner, from which the plane is seen at a glancing angle."""
        turns = [Turn(yaw) for yaw in (30, 60, 120, 150, 210, 240, 300, 330)]
        unit = self.normal / (np.linalg.norm(self.normal) or 1)
        return min(turns, key=lambda turn: round(abs(abs(unit @ turn.frame[2]) - 0.2), 1))

    def ticks(self, axis: int) -> list[float]:
        middle, half = self.middle[axis], self.half[axis]
        return ticks_within(middle - half, middle + half, half / 2)


class CloudPainter:
    """One painting of a cloud. `texts` holds the labels and numbers that found room."""

    def __init__(self, cloud: Cloud, turn: Turn, rect: QRectF, look: Look) -> None:
        self.cloud, self.box, self.frame = cloud, Box(cloud), turn.frame
        self.rect, self.look = rect, look
        self.texts: list[tuple[str, QRectF]] = []
        self._labels = [look.fitted(each, 0.27 * rect.width() / look.line) for each in cloud.axes]
        side = max(map(look.width, self._labels)) + 3 * look.line
        room = rect.adjusted(side, 0.4 * look.line, -side, -2.2 * look.line)
        # The scale ignores the yaw, so that the box keeps its size as it is turned.
        tall = abs(self.frame[1, 2]) + math.sqrt(2) * abs(self.frame[2, 2])
        down = max(room.height(), 1) / 2 / tall
        across = min(max(room.width(), 1) / 2 / math.sqrt(2), _MOST_WIDENING * down)
        self._scale = np.array([across, -min(down, 1.2 * across)])
        self._centre = np.array([room.center().x(), room.center().y()])

    def pixels(self, points: Floats) -> Floats:
        pixels: Floats = points @ self.frame[:2].T * self._scale + self._centre
        return pixels

    def paint(self, painter: QPainter, as_vectors: bool = False) -> None:
        colours, box = self.look.colours, self.box
        painter.fillRect(self.rect, QColor(colours.canvas))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_walls(painter)
        order = np.argsort(box.points @ self.frame[2], kind="stable")
        is_before = (self.cloud.sides[order] > 0) == (box.normal @ self.frame[2] > 0)
        self._paint_points(painter, order[~is_before], as_vectors)
        painter.setPen(QPen(QColor(colours.text), 1.3))
        painter.setBrush(translucent(colours.muted, 0.3))
        painter.drawPolygon(self._polygon(box.plane()))
        self._paint_points(painter, order[is_before], as_vectors)
        if self.cloud.probe is not None:
            x, y = self.pixels((self.cloud.probe - box.middle) / box.half).clip(-1e4, 1e4)
            for colour, width in ((colours.canvas, 4.0), (colours.text, 1.8)):
                Stamp("circle", self.look.line, None, colour, width).draw(painter, x, y)
        self._paint_axes(painter)

    def _polygon(self, corners: Floats) -> QPolygonF:
        return QPolygonF([QPointF(x, y) for x, y in self.pixels(corners).tolist()])

    def _paint_walls(self, painter: QPainter) -> None:
        """The three faces that lie behind the points, ruled at the ticks."""
        far, box = np.where(self.frame[2] > 0, -1, 1), self.box
        painter.setPen(QPen(QColor(self.look.colours.border), 1))
        for wall, axis in itertools.permutations(range(3), 2):
            ticks = (np.array(box.ticks(axis)) - box.middle[axis]) / box.half[axis]
            for at in (-1, 1, *ticks):
                ends = np.array([[-1.0] * 3, [1.0] * 3])
                ends[:, wall], ends[:, axis] = far[wall], at
                painter.drawLine(QLineF(*self.pixels(ends).ravel()))

    def _paint_points(self, painter: QPainter, rows: np.ndarray, as_vectors: bool) -> None:
        if not len(rows):
            return
        cloud, colours = self.cloud, self.look.colours
        size = float(np.clip(-self._scale[1] / len(cloud.points) ** 0.5, 4.5, 0.6 * self.look.line))
        is_ringed = cloud.ringed[rows] if cloud.ringed is not None else 0
        kinds, which = np.unique(2 * cloud.groups[rows] + is_ringed, return_inverse=True)
        stamps = []
        for group, has_ring in (divmod(kind, 2) for kind in kinds.tolist()):
            style = self.look.styles(group)
            outline = (colours.text, 1.3) if has_ring else (colours.canvas, 0.5)
            stamps.append(Stamp(style.marker, round(size) + 2 * has_ring, style.colour, *outline))
        points = self.box.points[rows]
        nearness = (0.85 + 0.15 * points @ self.frame[2]).clip(0, 1)
        stamp = stamp_vectors if as_vectors else stamp_pixmaps
        stamp(painter, stamps, which, self.pixels(points), nearness)

    def _paint_axes(self, painter: QPainter) -> None:
        """The floor's axes on its lowest edges, and the upright one on the leftmost."""
        numbers = []
        for axis in (2, 0, 1):
            edges = _EDGES[_EDGES[:, 0, axis] != _EDGES[:, 1, axis]]
            middles = self.pixels(edges.mean(axis=1))
            chosen = middles[:, 0].argmin() if axis == 2 else middles[:, 1].argmax()
            start, end = self.pixels(edges[chosen])
            painter.setPen(QPen(QColor(self.look.colours.muted), 1))
            painter.drawLine(QLineF(*start, *end))
            outward = np.array([start[1] - end[1], end[0] - start[0]])
            outward = outward if outward.any() else np.array([-1.0, 0.0])
            outward *= math.copysign(1 / np.hypot(*outward), outward @ (start - self._centre))
            places = []
            for tick in self.box.ticks(axis):
                along = (1 + (tick - self.box.middle[axis]) / self.box.half[axis]) / 2
                text = f"{tick:.12g}".replace("-", "−")
                places.append((text, self._beyond(start + (end - start) * along, outward, text)))
            widest = max((place.width() for _, place in places), default=0)
            clear = np.abs(outward) @ (widest, self.look.line) + 3
            label = self._labels[axis]
            place = self._beyond((start + end) / 2 + outward * clear, outward, label, is_aside=True)
            self._write(painter, label, self._made_room_for(place), is_muted=False)
            numbers += places
        for text, place in numbers:
            if self.rect.contains(place) and not self._collides(place.adjusted(-4, 0, 4, 0)):
                self._write(painter, text, place, is_muted=True)

    def _beyond(self, point: Floats, outward: Floats, text: str, is_aside: bool = False) -> QRectF:
        """A place for a text that lies wholly on the `outward` side of a point."""
        size = np.array([self.look.width(text), self.look.line])
        shift = (4 * outward).clip(-1, 1) * (1, 0.3) if is_aside else (1.5 * outward).clip(-1, 1)
        return QRectF(*(point + 2 * outward + (shift - 1) * size / 2), *size)

    def _made_room_for(self, place: QRectF) -> QRectF:
        """An axis always gets its label, even if that must leave its usual place."""
        place.moveLeft(max(min(place.left(), self.rect.right() - place.width()), self.rect.left()))
        place.moveTop(max(min(place.top(), self.rect.bottom() - place.height()), self.rect.top()))
        while self._collides(place):
            place.translate(0, -self.look.line)
        return place

    def _collides(self, place: QRectF) -> bool:
        return any(place.intersects(other) for _, other in self.texts)

    def _write(self, painter: QPainter, text: str, place: QRectF, is_muted: bool) -> None:
        self.texts.append((text, place))
        self.look.write(painter, place, text, is_muted=is_muted)

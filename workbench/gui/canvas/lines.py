"""Drawing a model's boundary by hand: freehand lines, or thresholds, and their handles."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.api.arrays import Floats
from workbench.gui.canvas.painting import draw_line
from workbench.gui.canvas.scene import Screen
from workbench.gui.canvas.tools import HANDLE_RADIUS, Gesture, Toolbox
from workbench.gui.widgets.markers import Stamp
from workbench.gui.widgets.theme import theme
from workbench.project.lines import as_parameter, lines_on, simplified
from workbench.project.viewer import Viewer

# A table opens with Select, and a drawing leaves the Brush in hand, so these draw as well.
_PENS = ("point", "brush", "select")
_TOLERANCE, _SHORTEST, _CLOSING = 3.0, 12.0, 26.0  # in pixels
_HANDLE_HEIGHT = 0.5


@dataclass(frozen=True)
class Sketch:
    """The lines of one model's `parameter` that lie on the present axes."""

    viewer: Viewer
    model: str
    parameter: str

    @property
    def names(self) -> list[str]:
        """The features on the axes, or none if a line cannot be drawn on these."""
        view = self.viewer.scatter.view
        is_usable = view and view.shows_features and not any(view.levels)
        return list(filter(None, view.names)) if view and is_usable else []

    @property
    def lines(self) -> list[Floats]:
        entry = self.viewer.editor.document.find_model(self.model)
        return lines_on(entry.spec.params.get(self.parameter), self.names) if entry else []

    @classmethod
    def of(cls, viewer: Viewer, model: str | None, parameter: str | None) -> Self | None:
        """None until there are two classes to part, so that clicks add points as usual."""
        has_classes = parameter and np.count_nonzero(viewer.editor.dataset.class_counts) > 1
        return cls(viewer, model, parameter) if model and parameter and has_classes else None

    @property
    def advice(self) -> str:
        if not self.names:
            return "To draw a boundary, choose features that are numbers as the axes."
        if self.lines:
            return ""
        if len(self.names) == 1:
            return "Click to place the threshold."
        return "Drag to draw the boundary."

    def hint(self, tool: str) -> str:
        """How to use a tool that works otherwise here, and nothing for any other."""
        if tool == "eraser":
            return "Drag over a line to erase it. Hold Shift to erase points."
        if tool not in _PENS:
            return ""
        points = f"Hold Shift to {'select' if tool == 'select' else 'add'} points."
        if len(self.names) == 1:
            return f"Click to place a threshold, or drag one to move it. {points}"
        drawing = "Drag to draw a line or a loop, or drag a square to adjust it. "
        return drawing + points if self.names else points

    def store(self, label: str, lines: list[Floats], gesture: Gesture) -> None:
        """Lines that were drawn on other features give way."""
        editor, value = self.viewer.editor, as_parameter(lines, self.names) or None
        editor.edit(
            label, editor.document.with_params(self.model, {self.parameter: value}), gesture
        )

    def handle_at(self, screen: Screen, pixel: Floats) -> Gesture | None:
        """The drag of the handle under the pointer. A threshold is one all the way up."""
        for index, corners in reversed(list(enumerate(self.lines))):
            offsets = (_handles(corners, screen) - pixel)[:, : corners.shape[1]]
            if (distances := np.linalg.norm(offsets, axis=1)).min() <= HANDLE_RADIUS:
                return MoveCorner(self.viewer, screen, pixel, self, index, int(distances.argmin()))
        return None

    def start_gesture(self, toolbox: Toolbox, screen: Screen, pixel: Floats) -> Gesture | None:
        """None for a tool that works here as it does anywhere."""
        common = self.viewer, screen, pixel, self
        if toolbox.tool == "eraser":
            return EraseLines(*common, toolbox.radius)
        if toolbox.tool not in _PENS:
            return None
        if len(self.names) == 1:
            return PlaceThreshold(*common, len(self.lines), 0)
        return DrawLine(*common) if self.names else Gesture(self.viewer, screen, pixel)

    def paint(self, painter: QPainter, screen: Screen) -> None:
        colours = theme().colours
        for corners in self.lines:
            draw_line(painter, _way(corners, screen), _pen())
            size = (8 if corners.shape[1] == 2 else 13) * theme().scale
            handle = Stamp("square", size, colours.canvas, colours.text, 1.8)
            for x, y in _handles(corners, screen).tolist():
                handle.draw(painter, x, y)


def _pen() -> QPen:
    return QPen(QColor(theme().colours.text), 2.2 * theme().scale)


def _handles(corners: Floats, screen: Screen) -> Floats:
    is_threshold = corners.shape[1] == 1
    return screen.to_pixels(
        np.array([[corners[0, 0], _HANDLE_HEIGHT]]) if is_threshold else corners
    )


def _way(corners: Floats, screen: Screen) -> Floats:
    if corners.shape[1] == 2:
        return screen.to_pixels(corners)
    x, view = corners[0, 0], screen.viewport
    return screen.to_pixels(np.array([[x, view.y0], [x, view.y1]]))


@dataclass(eq=False)
class DrawLine(Gesture):
    paints = True
    sketch: Sketch

    def press(self) -> None:
        self._way = [self.start]

    def drag(self, pixel: Floats) -> None:
        self._way.append(pixel)

    def release(self) -> None:
        corners = simplified(np.array(self._way), _TOLERANCE)
        lengths = np.hypot(*np.diff(corners, axis=0).T)
        if lengths.sum() < _SHORTEST:
            self.viewer.editor.say("Drag to draw a line. Hold Shift to use the tool as usual.")
            return
        if np.hypot(*(corners[-1] - corners[0])) < min(_CLOSING, lengths.sum() / 4):
            corners = np.vstack([corners[:-1], corners[:1]])
        else:
            # The line runs on in the direction of its ends, which a last twitch must not decide.
            keep = np.ones(len(corners), bool)
            keep[[1, -2]] = lengths[[0, -1]] >= _SHORTEST
            keep[[0, -1]] = True
            corners = corners[keep]
        self.sketch.store("line", [*self.sketch.lines, self.position(corners)], self)

    def paint(self, painter: QPainter) -> None:
        draw_line(painter, np.array(self._way), _pen())


@dataclass(eq=False)
class MoveCorner(Gesture):
    paints = True
    sketch: Sketch
    line: int
    corner: int

    def press(self) -> None:
        self._lines = self.sketch.lines

    def drag(self, pixel: Floats) -> None:
        lines = [corners.copy() for corners in self._lines]
        corners = lines[self.line]
        # A loop's first corner is also its last.
        together = (corners == corners[self.corner]).all(axis=1)
        place = _handles(corners, self.screen)[self.corner] + pixel - self.start
        corners[together] = self.position(place)[: corners.shape[1]]
        self.sketch.store("line change", lines, self)


@dataclass(eq=False)
class PlaceThreshold(MoveCorner):
    def press(self) -> None:
        new = self.position(self.start)[None, :1]
        self.sketch.store("threshold", [*self.sketch.lines, new], self)
        super().press()


@dataclass(eq=False)
class EraseLines(Gesture):
    paints = True
    sketch: Sketch
    radius: float

    def press(self) -> None:
        self.drag(self.start)

    def drag(self, pixel: Floats) -> None:
        lines = self.sketch.lines
        kept = [each for each in lines if _distance(_way(each, self.screen), pixel) > self.radius]
        if len(kept) < len(lines):
            self.sketch.store("line removal", kept, self)


def _distance(way: Floats, pixel: Floats) -> float:
    steps, offsets = np.diff(way, axis=0), pixel - way[:-1]
    along = (offsets * steps).sum(axis=1) / np.square(steps).sum(axis=1).clip(min=1e-9)
    return float(np.hypot(*(offsets - along.clip(0, 1)[:, None] * steps).T).min(initial=np.inf))

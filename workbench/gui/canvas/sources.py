"""The source tool: placing and shaping the true Gaussians that a sample is drawn from."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.api.arrays import Floats
from workbench.data.notices import listed
from workbench.data.simulation.sources import marginal
from workbench.data.truth import Source, Truth
from workbench.gui.canvas.painting import draw_line
from workbench.gui.canvas.scene import Screen, group_style
from workbench.gui.canvas.tools import HANDLE_RADIUS, Gesture, Toolbox
from workbench.gui.widgets.markers import Stamp, themed
from workbench.gui.widgets.theme import theme
from workbench.project.sources import FEATURES, SAMPLE_SIZE, set_source, set_truth, without_source
from workbench.project.viewer import Viewer

CENTRE, FIRST_AXIS, SECOND_AXIS, WEIGHT = range(4)
_RADIUS = 2  # in standard deviations
_STEM = np.array([-36.0, -36.0])  # the weight handle's offset for a source of average weight
_MOST_OUTLINED = 30
_ANGLES = np.linspace(0, 2 * np.pi, 61)


def _features(viewer: Viewer) -> list[str]:
    return list(filter(None, viewer.scatter.view.names)) if viewer.scatter.view else []


def _sources(viewer: Viewer) -> tuple[Source, ...]:
    """As the axes show them. There are none unless those are some of the truth's features."""
    truth = viewer.editor.dataset.truth
    shown = truth and marginal(truth, _features(viewer))
    return shown.sources if shown else ()


def _shape(source: Source) -> tuple[Floats, Floats]:
    """Its centre on the canvas, and its two half-axes as rows."""
    variances, directions = np.linalg.eigh(source.covariance)
    half_axes = (directions * np.sqrt(variances)).T[::-1] * _RADIUS
    if len(source.mean) == 1:
        return np.array([source.mean[0], 0.5]), np.array([[half_axes[0, 0], 0], [0, 0]])
    return np.array(source.mean), half_axes * np.where(half_axes[:, :1] < 0, -1, 1)


def _handles(sources: tuple[Source, ...], index: int, screen: Screen) -> dict[int, Floats]:
    centre, half_axes = _shape(sources[index])
    pixels = screen.to_pixels(np.vstack([centre, centre + half_axes]))
    relative = sources[index].weight / np.mean([source.weight for source in sources])
    handles = {CENTRE: pixels[0], WEIGHT: pixels[0] + _STEM * np.sqrt(relative)}
    return handles | dict(
        zip((FIRST_AXIS, SECOND_AXIS), pixels[1 : 1 + len(sources[0].mean)], strict=False)
    )


@dataclass(eq=False)
class ShapeSource(Gesture):
    paints = True
    index: int
    handle: int

    def press(self) -> None:
        self._before = _sources(self.viewer)

    def drag(self, pixel: Floats) -> None:
        source = self._before[self.index]
        width = len(source.mean)
        if self.handle == CENTRE:
            mean = np.add(source.mean, self.shift(pixel)[:width])
            source = replace(source, mean=tuple(mean.tolist()))
        elif self.handle == WEIGHT:
            centre = _handles(self._before, self.index, self.screen)[CENTRE]
            stretch = np.hypot(*(pixel - centre)) / max(np.hypot(*(self.start - centre)), 1)
            source = replace(source, weight=source.weight * float(np.clip(stretch**2, 0.01, 100)))
        else:
            source = replace(source, covariance=self._stretched(source, pixel))
        self._store("source change", source)

    def _store(self, label: str, source: Source) -> None:
        change = partial(set_source, features=_features(self.viewer), index=self.index, part=source)
        self.viewer.editor.edit_data(label, change, self)

    def _stretched(self, source: Source, pixel: Floats) -> tuple[tuple[float, ...], ...]:
        """The dragged axis ends at the pointer. The other stays square to it, at its own length."""
        (centre, half_axes), width = _shape(source), len(source.mean)
        dragged = (self.position(pixel) - centre)[:width]
        if np.linalg.norm(dragged) < 0.02 * np.linalg.norm(half_axes[0]):
            return source.covariance
        covariance = np.outer(dragged, dragged)
        if width == 2:
            other = np.linalg.norm(half_axes[1 if self.handle == FIRST_AXIS else 0])
            across = np.array([-dragged[1], dragged[0]]) * other / np.linalg.norm(dragged)
            covariance += np.outer(across, across)
        return tuple(map(tuple, (covariance / _RADIUS**2).tolist()))


@dataclass(eq=False)
class PlaceSource(ShapeSource):
    def press(self) -> None:
        viewer, sources, data = self.viewer, _sources(self.viewer), self.viewer.editor.dataset
        width, unit = len(_features(viewer)), self.screen.pixel_size
        unit = unit if sources or width == 1 else unit.max().repeat(2)
        spread = unit * self.screen.rect.height() / 14
        source = Source(
            data.classes[viewer.current_class] if data.classes else "Class 1",
            tuple(self.position(self.start)[:width].tolist()),
            tuple(map(tuple, np.diag(spread[:width] ** 2).tolist())),
            float(np.mean([each.weight for each in sources])) if sources else 1.0,
        )
        if sources:
            self._store("new source", source)
        else:
            self._start_truth(source)
        super().press()

    def _start_truth(self, source: Source) -> None:
        viewer, bounds = self.viewer, self.viewer.bounds
        truth = Truth(FEATURES[: len(source.mean)], (source,), SAMPLE_SIZE, 0)
        viewer.editor.edit("new source", partial(set_truth, truth=truth), self)
        viewer.set_bounds(bounds)


def source_handle_at(
    viewer: Viewer, toolbox: Toolbox, screen: Screen, pixel: Floats
) -> tuple[int, int] | None:
    """The source and its handle, of those that are drawn."""
    sources = _sources(viewer) if toolbox.tool == "source" else ()
    chosen = [index for index in range(len(sources)) if index == toolbox.source]
    for index in (*chosen, *range(len(sources))):
        for handle, place in _handles(sources, index, screen).items():
            is_near = np.hypot(*(place - pixel)) <= HANDLE_RADIUS
            if is_near and (handle == CENTRE or index in chosen):
                return index, handle
    return None


def start_source_gesture(
    viewer: Viewer, toolbox: Toolbox, screen: Screen, pixel: Floats
) -> Gesture:
    if (truth := viewer.editor.dataset.truth) and not _sources(viewer):
        viewer.editor.say(f"To shape the sources, put {listed(truth.features)} on the axes.")
        return Gesture(viewer, screen, pixel)
    found = source_handle_at(viewer, toolbox, screen, pixel)
    toolbox.source, handle = found or (len(_sources(viewer)), CENTRE)
    return (ShapeSource if found else PlaceSource)(viewer, screen, pixel, toolbox.source, handle)


def remove_source(viewer: Viewer, toolbox: Toolbox) -> None:
    index, toolbox.source = toolbox.source, None
    if index is not None and index < len(_sources(viewer)):
        viewer.editor.edit_data("source removal", partial(without_source, index=index))


def paint_sources(painter: QPainter, screen: Screen, viewer: Viewer, chosen: int | None) -> None:
    sources, colours = _sources(viewer), theme().colours
    for index, source in enumerate(sources):
        group = viewer.editor.dataset.classes.index(source.class_name)
        colour = themed(group_style(viewer.scatter, group, is_cluster=False).colour)
        centre, half_axes = _shape(source)
        if index == chosen or len(sources) <= _MOST_OUTLINED:
            outline = centre + np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) @ half_axes
            draw_line(painter, screen.to_pixels(outline), QPen(QColor(colours.text), 1.2))
        if index != chosen:
            Stamp("circle", 11, colour, colours.text, 1.5).draw(painter, *screen.to_pixels(centre))
            continue
        handles = _handles(sources, index, screen)
        for handle, place in reversed(handles.items()):
            spoke = QPen(QColor(colours.text), 1, Qt.PenStyle.DotLine)
            draw_line(painter, np.array([handles[CENTRE], place]), spoke)
            marker = {CENTRE: "circle", WEIGHT: "diamond"}.get(handle, "square")
            fill = colour if handle == CENTRE else colours.canvas
            Stamp(marker, 14 if handle == CENTRE else 10, fill, colours.text, 2).draw(
                painter, *place
            )
        share = source.weight / sum(each.weight for each in sources)
        x, y = handles[WEIGHT]
        painter.drawText(QPointF(x - 14, y - 10), f"{share:.0%}")

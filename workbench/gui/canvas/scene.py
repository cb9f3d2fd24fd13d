"""What one pane draws at one moment, and where on the screen it falls."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from workbench.api.arrays import Bools, Floats, Ints
from workbench.data.colours import readable
from workbench.data.dataset import Dataset
from workbench.data.styles import NO_CLASS_COLOUR, ClassStyle, cluster_style
from workbench.gui.widgets.theme import Colours
from workbench.models.clusters.names import cluster_names, numbered
from workbench.pictures.drawings import Drawing
from workbench.pictures.newcomers import Newcomers
from workbench.pictures.picture import Layers, Picture
from workbench.pictures.probe import Probe
from workbench.pictures.scatter import Scatter
from workbench.pictures.variance import Boundaries
from workbench.pictures.viewport import Viewport

NO_CLASS = ClassStyle(NO_CLASS_COLOUR, "circle")
# Qt's rasteriser overflows or crawls on coordinates far outside the screen.
FAR = 30_000


@dataclass(frozen=True)
class Screen:
    """A mapping of the plane's `viewport` onto `rect`, in logical pixels with y downwards."""

    viewport: Viewport
    rect: QRectF

    @cached_property
    def _scale(self) -> Floats:
        spans = self.viewport.x1 - self.viewport.x0, self.viewport.y0 - self.viewport.y1
        return np.array([self.rect.width() / spans[0], self.rect.height() / spans[1]])

    @property
    def pixel_size(self) -> Floats:
        """The width and the height of one pixel, on the plane."""
        size: Floats = np.abs(np.diff(self.to_plane(np.eye(2)), axis=0))[0]
        return size

    def to_pixels(self, positions: Floats) -> Floats:
        offset = np.asarray(positions) - (self.viewport.x0, self.viewport.y1)
        pixels: Floats = offset * self._scale + (self.rect.left(), self.rect.top())
        return pixels

    def to_plane(self, pixels: Floats) -> Floats:
        offset = np.asarray(pixels) - (self.rect.left(), self.rect.top())
        positions: Floats = offset / self._scale + (self.viewport.x0, self.viewport.y1)
        return positions

    def rect_of(self, viewport: Viewport) -> QRectF:
        (left, top), (right, bottom) = self.to_pixels(
            np.array([[viewport.x0, viewport.y1], [viewport.x1, viewport.y0]])
        )
        return QRectF(QPointF(left, top), QPointF(right, bottom))

    def within(self, positions: Floats, area: QRectF) -> Ints:
        """The rows whose positions fall in an area of the screen."""
        corners = np.array([[area.left(), area.bottom()], [area.right(), area.top()]])
        (x0, y0), (x1, y1) = self.to_plane(corners)
        x, y = positions[:, 0], positions[:, 1]
        return np.flatnonzero((x >= x0) & (x <= x1) & (y >= y0) & (y <= y1))

    def near(self, positions: Floats, pixel: Floats, radius: float) -> Ints:
        """The rows within `radius` pixels, nearest first."""
        left, top = pixel - radius
        rows = self.within(positions, QRectF(left, top, 2 * radius, 2 * radius))
        distances = np.hypot(*(self.to_pixels(positions[rows]) - pixel).T)
        order = np.argsort(distances, kind="stable")
        nearest_first: Ints = rows[order[distances[order] <= radius]]
        return nearest_first


@dataclass(frozen=True, eq=False)
class Scene:
    """All that one pane draws.

    Attributes:
        picture_scatter: What `picture` was made from, which may be an edit behind `scatter`.
        is_late: Whether to fade the picture as out of date.
        is_moving: Whether the view is being dragged, so that speed matters more than detail.
        size: Multiplies the size of markers, lines and text.
        is_export: Draw vectors in place of pixmaps.
    """

    scatter: Scatter
    colours: Colours
    layers: Layers
    picture: Picture | None = None
    picture_scatter: Scatter | None = None
    is_late: bool = False
    is_moving: bool = False
    selection: Ints | None = None
    probe: Probe | None = None
    probe_drawings: tuple[Drawing, ...] = ()
    disagreement: Bools | None = None
    size: float = 1.0
    is_export: bool = False
    variance: Boundaries | None = None
    newcomers: Newcomers | None = None

    @property
    def shows_clusters(self) -> bool:
        return bool(self.picture and self.picture.is_clusterer)

    def style(self, group: int) -> ClassStyle:
        """With its colour as it is painted on this canvas."""
        style = group_style(self.scatter, group, self.shows_clusters)
        return ClassStyle(readable(style.colour, self.colours.canvas), style.marker)

    def name(self, group: int) -> str:
        return group_name(self.scatter, group, self.shows_clusters, self.cluster_names)

    @cached_property
    def cluster_names(self) -> tuple[str, ...]:
        return names_in(self.picture, (self.picture_scatter or self.scatter).data)

    @property
    def has_named_clusters(self) -> bool:
        return self.cluster_names != numbered(len(self.cluster_names))

    @cached_property
    def noise(self) -> int:
        """How many rows are in no cluster."""
        picture = self.picture
        return int((picture.row_groups < 0).sum()) if picture and picture.is_clusterer else 0

    @cached_property
    def _picture_rows(self) -> Ints | None:
        """The picture's row for each present one, or -1 for a new one. None if the same."""
        before, now = (self.picture_scatter or self.scatter).data, self.scatter.data
        return None if before.row_ids is now.row_ids else before.find_rows(now.row_ids)

    def by_row(self, values: NDArray[Any], unknown: int) -> NDArray[Any]:
        """One of the picture's per-row arrays, brought up to the present rows."""
        rows = self._picture_rows
        return values if rows is None else np.append(values, unknown)[rows]

    @cached_property
    def colour_groups(self) -> NDArray[Any]:
        """Each row's class, or its cluster in a clusterer's pane."""
        if self.picture and self.shows_clusters:
            return self.by_row(self.picture.row_groups, -1)
        return self.scatter.data.codes

    @cached_property
    def marks_mistakes(self) -> bool:
        return self.layers.mistakes and bool(self.mistakes(slice(None)).any())

    def ringed(self, rows: Ints) -> Bools:
        """Which of these rows are drawn as mistakes."""
        return self.mistakes(rows) & (self.layers.mistakes and not self.is_late)

    def mistakes(self, rows: Ints | slice) -> Bools:
        """Which of these rows the classifier gets wrong."""
        classes = self.scatter.data.codes[rows]
        if not self.picture or self.shows_clusters:
            return np.zeros(len(classes), bool)
        answers = self.by_row(self.picture.row_groups, -1)[rows]
        wrong: Bools = (answers != classes) & (answers >= 0) & (classes >= 0)
        return wrong


def group_style(scatter: Scatter, group: int, is_cluster: bool) -> ClassStyle:
    if is_cluster and group >= 0:
        return ClassStyle(cluster_style(group).colour, "circle")
    return scatter.data.styles[group] if 0 <= group < len(scatter.data.styles) else NO_CLASS


def names_in(picture: Picture | None, data: Dataset) -> tuple[str, ...]:
    """The names of the clusters in a picture of `data`."""
    if not picture or not picture.is_clusterer:
        return ()
    return cluster_names(data, picture.row_groups, picture.suggested_names)


def group_name(scatter: Scatter, group: int, is_cluster: bool, names: Sequence[str] = ()) -> str:
    """`names` are the clusters', where they are known."""
    if is_cluster and 0 <= group < len(names):
        return names[group]
    if is_cluster:
        return f"Cluster {group}" if group >= 0 else "noise"
    return scatter.data.classes[group] if 0 <= group < len(scatter.data.classes) else "no answer"

"""A model's marks, brought from its own space onto the plane as things that a pane can draw."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import workbench.api.marks as marks
from workbench.api.arrays import Bools, Floats, Ints
from workbench.jobs.errors import blamed_on
from workbench.models.fitted import FittedModel
from workbench.models.plane import Plane
from workbench.pictures.annotations import Annotation, Outline, Pointer, corners_within
from workbench.pictures.viewport import Viewport

NO_GROUP = -1
_CONTOUR_SAMPLES = 6_000
_HATCH_SAMPLES = 40_000
_MOST_COLUMNS = 1_000
_CIRCLE = np.array([f(np.linspace(0, 2 * np.pi, 73)) for f in (np.cos, np.sin)]).T
_BREAK = np.full((1, 2), np.nan)
_CUTS = marks.Hyperplane, marks.Arrow, marks.Contours, marks.Hatch, marks.Region
_PLACED = marks.Points, marks.Handles, marks.Path, marks.Ellipse, marks.Custom


@dataclass(frozen=True, eq=False)
class Stroke:
    """A line through `positions`, broken at NaN."""

    positions: Floats
    group: int = NO_GROUP
    style: marks.LineStyle = "solid"
    weight: float = 0.5


@dataclass(frozen=True, eq=False)
class Dots:
    positions: Floats
    groups: Ints
    shape: marks.PointShape


@dataclass(frozen=True, eq=False)
class Grips:
    """Dots to drag. `values` is their parameter now, and `rates` its change with position."""

    positions: Floats
    groups: Ints
    parameter: str
    values: Floats
    rates: Floats
    also: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Hatching:
    """Diagonal lines where `mask`, which covers the picture's viewport, is true."""

    mask: Bools


Drawing = Stroke | Dots | Grips | Hatching | Annotation | marks.Custom | marks.Panel


def trace(values: Floats, grid: Viewport, levels: Iterable[float]) -> Floats:
    """Level lines of values at the grid's centres, as the positions of one `Stroke`."""
    from contourpy import contour_generator

    tracer = contour_generator(
        z=np.ma.masked_invalid(values.reshape(grid.height, grid.width)),
        line_type="ChunkCombinedNan",
    )
    traced: list[Any] = [tracer.lines(level)[0][0] for level in levels]
    parts = [part for lines in traced if lines is not None for part in (lines, _BREAK)]
    columns, rows = np.concatenate([_BREAK, *parts]).T
    return grid.centres(rows, columns)


def drawings_of(
    given: Iterable[marks.Mark],
    model: FittedModel,
    plane: Plane | None,
    viewport: Viewport,
    is_cut: bool = True,
) -> tuple[Drawing, ...]:
    """Marks have a place only if there is a way from the model's space to the plane and back.

    Those that show where a surface meets the plane are left out unless the picture `is_cut` on it.
    """
    with blamed_on(model.info.blame, "marks"):
        plane = None if model.pipeline.is_opaque else plane
        # On a line, regions and density curves say all that marks in a plane would.
        if not plane or plane.is_line or any(plane.levels) or len(plane.origin) > _MOST_COLUMNS:
            return tuple(_unplaced(m) for m in given if isinstance(m, marks.Panel | marks.RowNames))
        hidden = (*(() if is_cut else _CUTS), *(() if _has_places(model, plane) else _PLACED))
        kept = (mark for mark in given if not isinstance(mark, hidden))
        return tuple(map(_Projector(model, plane, viewport).convert, kept))


def _has_places(model: FittedModel, plane: Plane) -> bool:
    """Whether a point of the model's space tells where it is on both axes."""
    if set(plane.names) <= model.encoding.numeric.keys():
        return set(plane.names) <= set(model.features) and not model.pipeline.flattens
    return model.pipeline.has_inverse


def _unplaced(mark: marks.Panel | marks.RowNames) -> Drawing:
    if isinstance(mark, marks.RowNames):
        return marks.RowNames()
    return marks.Panel(str(mark.kind), _plain(mark.data))


class _Projector:
    """A converter of one model's marks, for one viewport."""

    def __init__(self, model: FittedModel, plane: Plane, viewport: Viewport) -> None:
        self._model, self._plane, self._viewport = model, plane, viewport

    def convert(self, mark: Any) -> Drawing:
        match mark:
            case marks.Points():
                return Dots(self._place(mark.X), self._groups(mark.groups, mark.X), mark.shape)
            case marks.Handles():
                units = self._model.pipeline.units
                return Grips(
                    self._place(mark.X),
                    self._groups(mark.groups, mark.X),
                    mark.parameter,
                    units.to_data(np.asarray(mark.X)),
                    self._lift_rates * units.factor,
                    _plain(mark.also or {}),
                )
            case marks.Path():
                return Stroke(self._place(mark.X), self._group(mark.group), mark.style)
            case marks.Arrow():
                return Pointer(self._line(mark), str(mark.label))
            case marks.Region():
                return Outline(self._region(mark))
            case marks.Ellipse():
                return Stroke(self._ellipse(mark), self._group(mark.group), mark.style, mark.weight)
            case marks.Hyperplane():
                return Stroke(self._line(mark), self._group(mark.group), mark.style)
            case marks.Contours():
                grid, rows = self._contour_grid
                lines = trace(np.asarray(mark.function(rows), np.float64), grid, mark.levels)
                return Stroke(lines, self._group(mark.group), mark.style)
            case marks.Hatch():
                grid = self._viewport.coarse(_HATCH_SAMPLES)
                mask = np.asarray(mark.function(self._lift(grid.all_centres())), bool)
                return Hatching(mask.reshape(grid.height, grid.width))
            case marks.Custom():
                return marks.Custom(str(mark.kind), self._place(mark.X), _plain(mark.data))
            case marks.Panel() | marks.RowNames():
                return _unplaced(mark)
        raise TypeError(f"a {type(mark).__name__} is not a mark")

    def _place(self, X: Floats) -> Floats:
        rows = np.atleast_2d(np.asarray(X, np.float64))
        return self._plane.project(self._model.pipeline.inverse(rows))

    def _lift(self, positions: Floats) -> Floats:
        return self._model.pipeline(self._plane.embed(positions))

    @cached_property
    def _contour_grid(self) -> tuple[Viewport, Floats]:
        grid = self._viewport.coarse(_CONTOUR_SAMPLES).padded()
        return grid, self._lift(grid.all_centres())

    @cached_property
    def _corners(self) -> tuple[Floats, Floats]:
        """The viewport's first corner, and its size."""
        view = self._viewport
        return np.array([view.x0, view.y0]), np.array([view.x1 - view.x0, view.y1 - view.y0])

    @cached_property
    def _lift_rates(self) -> Floats:
        corner, size = self._corners
        steps = self._lift(corner + np.diag(size)) - self._lift(corner[None])
        return steps / size[:, None]

    @cached_property
    def _place_rates(self) -> Floats:
        width = len(self._model.pipeline.units.factor)
        return self._place(np.eye(width)) - self._place(np.zeros(width))

    def _group(self, group: int | None) -> int:
        return NO_GROUP if group is None else int(self._groups(np.array([group]), [0])[0])

    def _groups(self, groups: Ints | None, X: Any) -> Ints:
        count = len(np.atleast_2d(X))
        if groups is None:
            return np.full(count, NO_GROUP)
        return shown_groups(self._model, np.broadcast_to(np.asarray(groups, np.intp), count))

    def _ellipse(self, mark: marks.Ellipse) -> Floats:
        """Its shadow on the plane, which is the ellipse of the two shown features."""
        covariance = self._place_rates.T @ np.asarray(mark.covariance) @ self._place_rates
        # Working in correlations keeps a tiny axis from vanishing beside a huge one.
        spread = np.sqrt(np.maximum(np.diag(covariance), 0))
        rho = np.clip(covariance[0, 1] / (spread.prod() or 1), -1, 1)
        shape = np.array([[1, rho], [0, np.sqrt(1 - rho**2)]]) * spread
        outline: Floats = self._place(mark.mean) + mark.radius * _CIRCLE @ shape
        return outline

    def _region(self, mark: marks.Region) -> Floats:
        (corner, size), normals = self._corners, np.asarray(mark.normals, np.float64)
        slopes = normals @ self._lift_rates.T * size
        at_corner = normals @ self._lift(corner[None])[0]
        return corner + corners_within(slopes, at_corner + mark.offsets) * size

    def _line(self, mark: marks.Hyperplane | marks.Arrow) -> Floats:
        """Where it cuts the plane, worked out with the viewport as the unit square."""
        corner, size = self._corners
        slope = self._lift_rates @ mark.normal * size
        if not (length := np.hypot(*slope)):
            return _BREAK
        at_centre = self._lift((corner + size / 2)[None])[0] @ mark.normal + mark.offset
        across = slope / length
        nearest, along = 0.5 - across * at_centre / length, np.array([-across[1], across[0]])
        ends: Floats = corner + np.array([nearest - along, nearest + along]) * size
        return ends


def shown_groups(model: FittedModel, groups: Ints) -> Ints:
    """A plugin's class or cluster numbers as the dataset's classes, or the clusters on screen."""
    if model.is_clusterer:
        return model.shown(groups)
    return np.where(groups < 0, NO_GROUP, model.codes[groups])


def shown_group(model: FittedModel, group: int | None) -> int | None:
    return None if group is None else int(shown_groups(model, np.array([group], np.intp))[0])


def _plain(value: Any) -> Any:
    """An object of a plugin's own class would make the window import the plugin to receive it."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        return np.asarray(value) if value.ndim else value.item()
    if type(value) in (str, int, float, bool, type(None)):
        return value
    raise TypeError(f"a mark's data cannot hold a {type(value).__name__}")

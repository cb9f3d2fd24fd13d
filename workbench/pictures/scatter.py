"""A scatter plot: a dataset as the canvas shows it, and the edits that drawing on it makes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.jobs.errors import Refused
from workbench.models.encoding import Encoding
from workbench.models.plane import Plane
from workbench.models.resampling import Resampling, held_out_rows
from workbench.models.transforms import complete_rows
from workbench.pictures import line
from workbench.pictures.positions import View
from workbench.pictures.probe import Probe
from workbench.pictures.viewport import Viewport
from workbench.pictures.views import Axes

Bounds = tuple[float, float, float, float]

_EMPTY_BOUNDS = (-10.0, 10.0, -7.0, 7.0)
_MARGIN = 0.08


@dataclass(frozen=True, eq=False)
class Scatter:
    """A dataset's rows, placed by a view.

    Attributes:
        training_data: What models learn from: `data`, less the features that `axes.only` drops.
        view: None if there is none, and then `problem` says why.
        is_pending: Whether the view is still to be computed. Meanwhile an earlier one stands in.
    """

    data: Dataset
    axes: Axes
    training_data: Dataset
    protocol: Resampling
    view: View | None = None
    problem: str = ""
    is_pending: bool = False

    def following(self, previous: "Scatter | None") -> Self:
        """With whatever view can be had at once."""
        previous = previous if previous and previous.view and previous.frame == self.frame else None
        if previous and previous.training_data.fingerprint == self.training_data.fingerprint:
            return replace(self, view=previous.view, is_pending=previous.is_pending)
        if not self.axes.is_computed:
            return self.completed()
        old = previous.view if previous else None
        view = old.carried(previous.data, self.training_data) if previous and old else None
        return replace(self, view=view, problem="Finding the axes…", is_pending=True)

    def completed(self, view: View | Exception | None = None) -> Self:
        """With the view that a worker found, or else one that is computed here and now."""
        try:
            view = view or self.axes.view(self.training_data)
        except (InputError, Refused) as error:
            view = error
        if isinstance(view, Exception):
            return replace(self, view=None, problem=str(view), is_pending=False)
        return replace(self, view=view, is_pending=False)

    @cached_property
    def frame(self) -> object:
        """A value that changes exactly when positions come to mean something else."""
        data, axes = self.data, self.axes
        if not axes.is_computed:
            return data.key, axes.x, axes.y
        features = [(column.name, column.levels) for column in data.features]
        return data.key, axes.kind, features, data.target and data.target.name

    @property
    def is_line(self) -> bool:
        return bool(self.view and not self.view.names[1])

    @property
    def shows_all(self) -> bool:
        """Whether the axes hold all that the models learn from."""
        is_flat = self.axes.only or (len(self.data.features) <= 2 and not self.axes.is_computed)
        return is_flat and bool(self.view and self.view.plane)

    @property
    def has_equal_axes(self) -> bool:
        return self.data.origin != "table" and not self.is_line

    @property
    def positions(self) -> Floats:
        return self.view.positions if self.view else np.empty((0, 2))

    @cached_property
    def held_out(self) -> Bools | None:
        return held_out_rows(self.data, self.protocol) if self.protocol.kind == "holdout" else None

    def sliced_row(self, probe: Probe | None) -> int | None:
        """The row that a picture is a slice through."""
        is_sliced = probe and self.view and self.view.plane and not self.shows_all
        return probe.row if probe and is_sliced else None

    def fitted_bounds(self) -> Bounds:
        if not len(self.positions):
            return _EMPTY_BOUNDS
        low, high = np.nanmin(self.positions, axis=0), np.nanmax(self.positions, axis=0)
        span = np.where(high - low > np.abs(high) * 1e-9, high - low, 0)
        if self.has_equal_axes:
            span[:] = span.max()
        margin = np.where(span > 0, span * _MARGIN, np.where(high != 0, np.abs(high) / 10, 1.0))
        (x0, y0), (x1, y1) = (low - margin).tolist(), (high + margin).tolist()
        across, up = self.view.levels if self.view else (None, None)
        if across:
            x0, x1 = across.first - 0.5, across.first - 0.5 + len(across.names)
        if up:
            y0, y1 = up.first - 0.5, up.first - 0.5 + len(up.names)
        return x0, x1, y0, y1

    def viewport(self, bounds: Bounds, width: int, height: int) -> Viewport:
        """All of `bounds`, and more along one axis if the axes must be equal."""
        x0, x1, y0, y1 = bounds
        width, height = max(width, 2), max(height, 2)
        if self.is_line:
            y0, y1 = line.HEIGHT_RANGE
        elif self.has_equal_axes:
            unit = max((x1 - x0) / width, (y1 - y0) / height)
            x, y = (x0 + x1) / 2, (y0 + y1) / 2
            x0, x1 = x - unit * width / 2, x + unit * width / 2
            y0, y1 = y - unit * height / 2, y + unit * height / 2
        return Viewport(x0, x1, y0, y1, width, height)

    def with_points(self, positions: Floats, class_index: int | None) -> Dataset:
        """The data with new rows at these positions. Features that are not shown stay missing."""
        values = self._cells_at(positions)
        if self.data.target and class_index is not None:
            values[self.data.target.name] = np.full(len(positions), class_index)
        return edits.append_rows(self.data, len(positions), values)

    def with_moved(self, rows: Ints, shift: Floats) -> Dataset:
        if self.axes.is_computed:
            moved = complete_rows(self.training_data)[rows] + shift @ self._plane().basis
            return edits.set_values(self.data, rows, self._numbers_of(moved))
        return edits.set_values(self.data, rows, self._cells_at(self.positions[rows] + shift))

    def _plane(self) -> Plane:
        if not self.view or not self.view.plane:
            raise InputError("A position on these axes is no row. Edit the rows in the Table tab.")
        return self.view.plane

    def _cells_at(self, positions: Floats) -> dict[str, Floats]:
        plane = self._plane()
        if self.axes.is_computed:
            return self._numbers_of(plane.embed(positions))
        return {
            name: levels.cells[levels.nearest(along)] if levels else along
            for name, levels, along in zip(plane.names, plane.levels, positions.T, strict=True)
            if name
        }

    def _numbers_of(self, matrix: Floats) -> dict[str, Floats]:
        numbers, dual = Encoding.of(self.training_data).numeric, self._plane().dual
        shown = {name: matrix[:, i] for name, i in numbers.items() if dual[i].any()}
        if not shown:
            raise InputError("These axes mix categories. Edit the rows in the Table tab.")
        return shown

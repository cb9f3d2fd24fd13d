"""The active dataset as the canvas sees it: a plane, and every row's position on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.models.encoding import Encoding
from workbench.models.plane import Plane
from workbench.models.resampling import Resampling, held_out_rows
from workbench.pictures import line
from workbench.pictures.axes import Axes, complete_rows
from workbench.pictures.shown import Subject
from workbench.pictures.viewport import Viewport
from workbench.project.document import Bounds, Document
from workbench.registry.spec import ModelSpec

_EMPTY_BOUNDS = (-10.0, 10.0, -7.0, 7.0)
_MARGIN = 0.08


@dataclass(frozen=True, eq=False)
class Scatter:
    """
    Attributes:
        training_data: What models learn from: `data`, less the features that `axes.only` drops.
        plane: None if the features give none, and then `problem` says why.
        holdout: The protocol, if it sets rows aside.
    """

    data: Dataset
    axes: Axes
    training_data: Dataset
    plane: Plane | None
    holdout: Resampling | None
    problem: str = ""

    @classmethod
    def of(cls, document: Document, previous: "Scatter | None" = None) -> "Scatter":
        data, axes = document.dataset, document.axes.get(document.active, Axes())
        holdout = document.protocol if document.protocol.kind == "holdout" else None
        try:
            axes = axes.resolved(data)
            if previous and previous.data is data and previous.axes == axes:
                if previous.holdout == holdout:
                    return previous
                return cls(data, axes, previous.training_data, previous.plane, holdout)
            training = axes.training_data(data)
            # Principal axes follow the points, so finding them afresh would move the whole picture
            # under the pointer at every click.
            if axes.projection and previous and previous.frame == _frame(data, axes):
                return cls(data, axes, training, previous.plane, holdout)
            return cls(data, axes, training, axes.plane(training), holdout)
        except InputError as error:
            return cls(data, axes, data, None, holdout, str(error))

    @property
    def frame(self) -> object:
        """Changes exactly when positions come to mean something else."""
        return _frame(self.data, self.axes) if self.plane else None

    @property
    def is_line(self) -> bool:
        return bool(self.plane and self.plane.is_line)

    @property
    def has_equal_axes(self) -> bool:
        return self.data.origin != "table" and not self.is_line

    @cached_property
    def positions(self) -> Floats:
        if not self.plane:
            return np.empty((0, 2))
        # Column-major, because drawing and picking work on one coordinate at a time.
        positions = np.asfortranarray(self.plane.project(complete_rows(self.training_data)))
        if self.is_line:
            positions[:, 1] = line.band_heights(self.data.codes.astype(int), len(self.data.classes))
        return positions

    @cached_property
    def held_out(self) -> Bools | None:
        return held_out_rows(self.data, self.holdout) if self.holdout else None

    def subject(self, document: Document, spec: ModelSpec, step: int | None = None) -> Subject:
        return Subject(self.axes.training_spec(spec), self.holdout, document.rule, step)

    def fitted_bounds(self) -> Bounds:
        if not len(self.positions):
            return _EMPTY_BOUNDS
        low, high = self.positions.min(axis=0), self.positions.max(axis=0)
        span = np.where(high - low > np.abs(high) * 1e-9, high - low, 0)
        if self.has_equal_axes:
            span[:] = span.max()
        margin = np.where(span > 0, span * _MARGIN, np.where(high != 0, np.abs(high) / 10, 1.0))
        (x0, y0), (x1, y1) = (low - margin).tolist(), (high + margin).tolist()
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
        assert self.plane
        values = self._shown_columns(self.plane.embed(positions))
        if self.data.target and class_index is not None:
            values[self.data.target.name] = np.full(len(positions), class_index)
        return edits.append_rows(self.data, len(positions), values)

    def with_moved(self, rows: Ints, shift: Floats) -> Dataset:
        assert self.plane
        moved = complete_rows(self.training_data)[rows] + shift @ self.plane.basis
        return edits.set_values(self.data, rows, self._shown_columns(moved))

    def _shown_columns(self, matrix: Floats) -> dict[str, Floats]:
        assert self.plane
        numbers = Encoding.of(self.training_data).numeric
        shown = {n: matrix[:, i] for n, i in numbers.items() if self.plane.dual[i].any()}
        if not shown:
            raise InputError("These axes are categories. Edit the rows in the Table tab.")
        return shown


def _frame(data: Dataset, axes: Axes) -> object:
    if not axes.projection:
        return data.key, axes.x, axes.y
    return data.key, axes.kind, Encoding.of(data), data.target and data.target.name

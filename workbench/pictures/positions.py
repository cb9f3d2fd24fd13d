"""A view: where rows are drawn. This module also makes the view of one or two features."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Floats, Ints
from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset, new_key
from workbench.models.encoding import Encoding, Feature
from workbench.models.fitted import FittedModel
from workbench.models.plane import Levels, Plane
from workbench.models.transforms import complete_rows, typical_row

_BANDS = (-0.21, -0.03)
_GOLDEN_RATIO = 0.6180339887
_JITTER = 0.35
_TRIED_ROWS = 20
FEW_VALUES, _ROWS_PER_VALUE = 12, 10


@dataclass(frozen=True, eq=False)
class View:
    """A position for each row, as a pure function of the data.

    Attributes:
        plane: The way back from a position to a row. Without one, points cannot be drawn or
            moved, and there is no slice.
        shows_features: Whether the axes are columns, and `plane` leaves the others out.
        note: What must be said of how the rows were placed.
    """

    names: tuple[str, str]
    positions: Floats
    plane: Plane | None = None
    shows_features: bool = False
    note: str = ""
    revision: str = field(default_factory=new_key, init=False)

    def __post_init__(self) -> None:
        # Column-major, because drawing and picking work on one coordinate at a time.
        object.__setattr__(self, "positions", np.asfortranarray(self.positions))

    @property
    def levels(self) -> tuple[Levels | None, Levels | None]:
        return self.plane.levels if self.plane else (None, None)

    def carried(self, old: Dataset, new: Dataset) -> "View":
        """A stand-in for the view of `new`, in which the rows of `old` stay where they are."""
        if self.plane:
            return replace(self, positions=self.plane.project(complete_rows(new)))
        known = np.vstack([self.positions, [np.nan, np.nan]])
        return replace(self, positions=known[old.find_rows(new.row_ids)])

    def is_exact_for(self, model: FittedModel) -> bool:
        """Whether a position holds all that the model looks at."""
        if self.shows_features:
            return set(model.features) <= set(self.names)
        if not self.plane or not model.pipeline.projects:
            return False
        # The model found axes of its own, which are these if its rows and its scale were the same.
        rows = complete_rows(model.data)[:: 1 + len(model.data) // _TRIED_ROWS]
        flattened = self.plane.embed(self.plane.project(rows))
        return np.allclose(model.pipeline(flattened), model.pipeline(rows), atol=1e-3)

    def plane_through(self, model: FittedModel, row: int | None) -> Plane | None:
        """The plane on which all that is not shown is as in `row`, or else typical."""
        if not (plane := self.plane) or (self.shows_features and self.is_exact_for(model)):
            return plane
        matrix = model.encoding.encode(model.data)
        if not self.shows_features:
            origin = (
                plane.origin if row is None else matrix[row] - self.positions[row] @ plane.basis
            )
            return replace(plane, origin=origin)
        values = typical_row(matrix, model.encoding.categories) if row is None else matrix[row]
        return replace(plane, origin=np.where(plane.basis.any(axis=0), 0.0, values))


def feature_view(data: Dataset, x: str, y: str | None) -> View:
    """This runs at every move of a drag, so the other features' cells are not looked at."""
    encoding, positions = Encoding.of(data), np.empty((len(data), 2), order="F")
    basis = np.zeros((2, len(encoding.names)))
    levels: list[Levels | None] = [None, None]
    for axis, column in enumerate(map(data.column, filter(None, (x, y)))):
        span = encoding.spans[Feature(column.name, column.levels)]
        if column.is_number and not _is_rating(column, data):
            basis[axis, span], positions[:, axis] = 1, column.values
            if (gaps := column.missing).any():
                positions[gaps, axis] = typical_row(column.values[:, None], ())
        else:
            levels[axis], places = _levels(column, span)
            jitter = np.random.default_rng(axis).uniform(-_JITTER, _JITTER, len(data))
            positions[:, axis] = places + jitter
    if not y:
        positions[:, 1] = band_heights(data.codes.astype(int), len(data.classes))
    origin = np.zeros(len(encoding.names))
    plane = Plane((x, y or ""), origin, basis, basis.T, levels=(levels[0], levels[1]))
    return View(plane.names, positions, plane, shows_features=True)


def _is_rating(column: Column, data: Dataset) -> bool:
    """Whether it holds a few whole numbers, on which rows would hide each other.

    Two features make a whole plane, in which every position has an answer.
    """
    values = column.values
    if data.origin != "table" or len(data.features) <= 2 or (values[:100] % 1 > 0).any():
        return False
    span = np.fmax.reduce(values, initial=-np.inf) - np.fmin.reduce(values, initial=np.inf)
    is_crowded = 0 < span < FEW_VALUES and len(values) >= _ROWS_PER_VALUE * (span + 1)
    return column.is_category or bool(is_crowded and not (values % 1 > 0).any())


def _levels(column: Column, span: slice) -> tuple[Levels, Floats]:
    """The column's values, with one more for its gaps, and each row's position among them."""
    cells: NDArray[Any]
    if column.levels is None:
        first, last = int(np.nanmin(column.values)), int(np.nanmax(column.values))
        names, gap = tuple(map(str, range(first, last + 1))), np.nan
        cells = np.arange(first, last + 1.0)
    else:
        first, names, gap = 0, column.levels, MISSING
        cells = np.arange(len(names), dtype=np.int32)
    if column.missing.any() or not names:
        names, cells = (*names, "(missing)"), np.append(cells, cells.dtype.type(gap))
    encoded = np.empty((len(cells), span.stop - span.start))
    Feature(column.name, column.levels).encode(column.with_values(cells), encoded)
    places = np.where(column.missing, first + len(names) - 1.0, column.values)
    return Levels(names, cells, span, encoded, first), places


def band_heights(classes: Ints, class_count: int) -> Floats:
    """Below a single axis: a band for each class, with its rows spread so that they hide less."""
    spread = np.arange(len(classes)) * _GOLDEN_RATIO % 1 * 0.8 + 0.1
    share = np.where(classes >= 0, (classes + spread) / max(class_count, 1), spread)
    return _BANDS[1] + (_BANDS[0] - _BANDS[1]) * share

"""Newcomers: rows that are shown and answered for, but belong to no dataset."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.models.encoding import Encoding
from workbench.models.transforms import complete_rows
from workbench.pictures.line import HEIGHT_RANGE
from workbench.pictures.scatter import Bounds, Scatter

_MARGIN = 0.15


@dataclass(frozen=True, eq=False)
class Newcomers:
    """As one pane shows them.

    Attributes:
        groups: Its model's answers, as classes or clusters. None until they are current.
    """

    data: Dataset
    positions: Floats
    groups: Ints | None = None


def place(new: Dataset, scatter: Scatter) -> Floats:
    """Where the rows fall. On axes with no formula, such as t-SNE's, it is at the nearest row."""
    view, training = scatter.view, scatter.training_data
    try:
        matrix = Encoding.of(training).encode(new)
    except InputError:
        view = None
    if not view or not len(training):
        return np.full((len(new), 2), np.nan)
    known = complete_rows(training)
    matrix = np.where(np.isnan(matrix), known.mean(axis=0), matrix)
    if view.plane:
        positions = view.plane.project(matrix)
    else:
        spread = np.where(known.std(axis=0) > 0, known.std(axis=0), 1)
        nearest = [(((known - row) / spread) ** 2).sum(axis=1).argmin() for row in matrix]
        positions = view.positions[nearest]
    if scatter.is_line:
        positions[:, 1] = np.mean(HEIGHT_RANGE)
    return positions


def bounds_with(bounds: Bounds, positions: Floats) -> Bounds:
    """Widened, if need be, to leave room around these positions."""
    x0, x1, y0, y1 = bounds
    room = _MARGIN * np.array([x1 - x0, y1 - y0])
    low = np.fmin.reduce([(x0, y0), *(positions - room)]).tolist()
    high = np.fmax.reduce([(x1, y1), *(positions + room)]).tolist()
    return low[0], high[0], low[1], high[1]

"""The class at every pixel, from predictions at only a few per cent of them.

A coarse lattice is predicted first. A cell is halved only if its corners disagree, if it touches
such a cell, or if a data point inside it disagrees with its corners. Every other cell is filled.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Floats, Ints

Labels = NDArray[np.int16]
_COARSEST_STEP = 16
_FEWEST_CELLS_ACROSS = 32
_BATCH = 32_768


@dataclass(frozen=True)
class Viewport:
    """A rectangle of the plane, cut into pixels. Row 0 is at `y0`."""

    x0: float
    x1: float
    y0: float
    y1: float
    width: int
    height: int

    def centres(self, rows: Ints, columns: Ints) -> Floats:
        points = np.empty((len(rows), 2))
        points[:, 0] = self.x0 + (columns + 0.5) * ((self.x1 - self.x0) / self.width)
        points[:, 1] = self.y0 + (rows + 0.5) * ((self.y1 - self.y0) / self.height)
        return points

    def all_centres(self) -> Floats:
        return self.centres(*np.divmod(np.arange(self.width * self.height), self.width))

    def pixels(self, points: Floats) -> tuple[Ints, Ints]:
        """The rows and columns of those points that are in view."""
        columns = (points[:, 0] - self.x0) / (self.x1 - self.x0) * self.width
        rows = (points[:, 1] - self.y0) / (self.y1 - self.y0) * self.height
        inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
        return rows[inside].astype(np.intp), columns[inside].astype(np.intp)

    def resized(self, width: int, height: int) -> "Viewport":
        return Viewport(self.x0, self.x1, self.y0, self.y1, max(width, 1), max(height, 1))


def adaptive_map(decide: Callable[[Floats], Ints], view: Viewport, points: Floats) -> Labels:
    """`decide` at the centre of every pixel. The pixels under `points` are always exact."""
    step = _COARSEST_STEP
    while step > 1 and min(view.width, view.height) < step * _FEWEST_CELLS_ACROSS // 2:
        step //= 2

    def evaluate(rows: Ints, columns: Ints) -> Labels:
        labels = np.empty(len(rows), np.int16)
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            labels[batch] = decide(view.centres(rows[batch], columns[batch]))
        return labels

    height, width = -(-view.height // step) + 1, -(-view.width // step) + 1
    rows, columns = np.divmod(np.arange(height * width), width)
    lattice = evaluate(rows * step, columns * step).reshape(height, width)
    seed_rows, seed_columns = np.divmod(
        np.unique(np.dot(np.transpose(view.pixels(points)), [view.width, 1])), view.width
    )
    seed_labels = evaluate(seed_rows, seed_columns)
    cells = np.arange(height * width).reshape(height, width)[:-1, :-1].ravel()

    while step > 1:
        height, width = lattice.shape
        flat = lattice.ravel()
        corners = flat[cells[:, None] + np.array([0, 1, width, width + 1])]
        mixed = cells[(corners != corners[:, :1]).any(axis=1)]
        seed_cells = seed_rows // step * width + seed_columns // step
        marked = np.zeros(lattice.shape, bool)
        marked.ravel()[mixed] = True
        marked.ravel()[seed_cells[flat[seed_cells] != seed_labels]] = True
        grown = marked.copy()
        grown[1:] |= marked[:-1]
        grown[:-1] |= marked[1:]
        marked = grown.copy()
        marked[:, 1:] |= grown[:, :-1]
        marked[:, :-1] |= grown[:, 1:]
        marked[-1], marked[:, -1] = False, False
        rows, columns = np.divmod(np.flatnonzero(marked), width)

        step //= 2
        lattice = np.ascontiguousarray(lattice.repeat(2, axis=1).repeat(2, axis=0)[:-1, :-1])
        width = lattice.shape[1]
        first = 2 * rows * width + 2 * columns
        wanted = np.zeros(lattice.size, bool)
        wanted[first[:, None] + [1, width, width + 1, width + 2, 2 * width + 1]] = True
        nodes = np.flatnonzero(wanted)
        rows, columns = np.divmod(nodes, width)
        lattice.ravel()[nodes] = evaluate(rows * step, columns * step)
        cells = (first[:, None] + [0, 1, width, width + 1]).ravel()

    lattice[seed_rows, seed_columns] = seed_labels
    return lattice[: view.height, : view.width]

"""The class at every pixel, from predictions at only one or two per cent of them.

A coarse lattice is predicted first, and its spacing is then halved again and again. A new node is
predicted only if it lies between nodes that disagree, or in a cell that holds a data point of a
class that its corners lack. Every other node copies its neighbour.

That alone would miss slivers, so the first halvings also search all the cells around a boundary.
The search goes on for as long as it turns up anything worth having.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Bools, Floats, Ints
from workbench.pictures.maps.boundary import trace_boundary
from workbench.pictures.viewport import Viewport

Labels = NDArray[np.int16]
_FEWEST_CELLS_ACROSS = 32
# The share of the nodes that a search must correct for the next halving to search too, and to
# search farther from the boundary.
_WORTH_SEARCHING, _WORTH_WIDENING = 4e-4, 3e-3
_WIDE_REACH = 4
_BATCH = 16_384
# A pixel under a data point shows that point's class, not the class at the pixel's centre, as long
# as no more than this share of pixels would differ for it.
_POINT_PIXEL_SHARE = 1.5e-4
# Each node has three new ones beside it: across to the right, down, and in the middle of its cell.
_ACROSS, _DOWN, _MIDDLE = range(3)
_ROW_OFFSET, _COLUMN_OFFSET = np.array([0, 1, 1]), np.array([1, 0, 1])


class AdaptiveMap:
    """A map of `decide` at the centre of every pixel, refined one halving at a time."""

    def __init__(
        self,
        decide: Callable[[Floats], Ints],
        viewport: Viewport,
        points: Floats,
        point_labels: Ints,
    ) -> None:
        """`point_labels` is `decide(points)`. No region that holds one of the points is missed."""
        self._decide, self._viewport = decide, viewport
        inside, self._point_rows, self._point_columns = viewport.pixels(points)
        self._point_labels = point_labels[inside]
        self._halvings, self._reach = 0, 1
        self.step = 1
        while min(viewport.width, viewport.height) >= 2 * self.step * _FEWEST_CELLS_ACROSS:
            self.step *= 2
        height, width = -(-viewport.height // self.step) + 1, -(-viewport.width // self.step) + 1
        nodes = np.divmod(np.arange(height * width), width)
        self._lattice = self._evaluate(*nodes).reshape(height, width)
        self._traced = self._lattice, self.step

    def _evaluate(self, rows: Ints, columns: Ints) -> Labels:
        labels = np.empty(len(rows), np.int16)
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            centres = self._viewport.centres(rows[batch] * self.step, columns[batch] * self.step)
            labels[batch] = self._decide(centres)
        return labels

    def _in_doubt(self) -> Bools:
        """3 × rows × columns: which of each node's new neighbours must be predicted."""
        lattice = self._lattice
        doubt = np.zeros((3, *lattice.shape), bool)
        across, down, middle = doubt
        np.not_equal(lattice[:, :-1], lattice[:, 1:], out=across[:, :-1])
        np.not_equal(lattice[:-1], lattice[1:], out=down[:-1])
        np.logical_or(across[:-1], across[1:], out=middle[:-1])
        middle[:, :-1] |= down[:, :-1]

        rows, columns = self._point_rows // self.step, self._point_columns // self.step
        unseen = np.flatnonzero(lattice[rows, columns] != self._point_labels)
        for row, column in ((0, 1), (1, 0), (1, 1)):
            corner = lattice[rows[unseen] + row, columns[unseen] + column]
            unseen = unseen[corner != self._point_labels[unseen]]
        rows, columns = rows[unseen], columns[unseen]
        doubt[:, rows, columns] = across[rows + 1, columns] = down[rows, columns + 1] = True
        return doubt

    def refine(self) -> None:
        doubt, self._traced = self._in_doubt(), (self._lattice, self.step)
        wanted = _surroundings(doubt[_MIDDLE], self._reach) if self._reach else doubt
        height, width = self._lattice.shape
        nodes = np.flatnonzero(wanted)
        lines = nodes // width
        kinds = lines // height
        rows, columns = lines - kinds * height, nodes - lines * width
        rows, columns = 2 * rows + _ROW_OFFSET[kinds], 2 * columns + _COLUMN_OFFSET[kinds]
        self.step //= 2
        self._lattice, labels = _doubled(self._lattice), self._evaluate(rows, columns)
        self._halvings += 1
        if self._reach:
            found = (labels != self._lattice[rows, columns]) & ~doubt.ravel()[nodes]
            self._reach = self._next_reach(int(found.sum()))
        self._lattice[rows, columns] = labels

    def _next_reach(self, found: int) -> int:
        share = found / self._lattice.size
        if self._halvings > 1 and share > _WORTH_WIDENING:
            return _WIDE_REACH
        # The first lattices have too few nodes for a share to be trusted.
        is_too_soon = self._halvings == 1 or (self._halvings == 2 and found > 0)
        return int(is_too_soon or share > _WORTH_SEARCHING)

    def draft(self) -> Labels:
        """The map as it stands, in blocks of `step` pixels."""
        blocks = self._lattice.repeat(self.step, axis=1).repeat(self.step, axis=0)
        half = self.step // 2
        return blocks[half : half + self._viewport.height, half : half + self._viewport.width]

    def finish(self) -> Labels:
        while self.step > 1:
            self.refine()
        labels = self._lattice[: self._viewport.height, : self._viewport.width]
        pixels = self._point_rows, self._point_columns
        if (labels[pixels] != self._point_labels).sum() <= _POINT_PIXEL_SHARE * labels.size:
            labels[pixels] = self._point_labels
        return labels

    def boundary(self) -> Floats:
        """Positions along the boundary of the map as it stands, broken at NaN."""
        # Every other pixel shows where the boundary runs, and the model says exactly where.
        lattice, step = self._traced if self.step == 1 else (self._lattice, self.step)
        height, width = (side // step + 1 for side in (self._viewport.height, self._viewport.width))
        return boundary_of(lattice[:height, :width], self._viewport, self._decide, step)


def boundary_of(
    lattice: Labels, viewport: Viewport, decide: Callable[[Floats], Ints], step: int = 1
) -> Floats:
    """`lattice` has the answers at every `step`-th pixel."""

    def positions(nodes: Floats) -> Floats:
        return viewport.centres(*(nodes.T * step))

    return positions(trace_boundary(lattice, lambda nodes: decide(positions(nodes))))


def _doubled(lattice: Labels) -> Labels:
    """With a copy of each node beside it and below it."""
    # Multiplying by 0x10001 turns each 16-bit label into two, far faster than `repeat`.
    height, width = lattice.shape
    pairs = np.empty((2 * height - 1, width), np.uint32)
    np.multiply(lattice.view(np.uint16), 0x10001, out=pairs[::2], dtype=np.uint32)
    np.multiply(lattice[:-1].view(np.uint16), 0x10001, out=pairs[1::2], dtype=np.uint32)
    return pairs.view(np.int16)[:, :-1]


def _surroundings(cells: Bools, reach: int) -> Bools:
    """Every new node of these cells and of those within `reach` of them."""
    middle = cells.copy()
    for lines in (middle, middle.T) * reach:
        lines[1:] |= lines[:-1]
        lines[:-1] |= lines[1:]
    middle[-1] = middle[:, -1] = False
    wanted = np.array([middle] * 3)
    wanted[_ACROSS, 1:] |= middle[:-1]
    wanted[_DOWN, :, 1:] |= middle[:, :-1]
    return wanted

"""The class at every pixel, from predictions at only a few per cent of them.

A coarse lattice is predicted first. A cell is halved only if its corners disagree, if a data point
inside it disagrees with them, or if it touches such a cell. Every other cell is filled.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Floats, Ints
from workbench.engine.pictures.viewport import Viewport

Labels = NDArray[np.int16]
_COARSEST_STEP = 16
_FEWEST_CELLS_ACROSS = 32
_BATCH = 16_384
# A pixel under a data point shows that point's class, not the class at the pixel's centre, as long
# as no more than this share of pixels would differ for it.
_POINT_PIXEL_SHARE = 2e-4


class AdaptiveMap:
    """`decide` at the centre of every pixel of `view`, refined one halving at a time."""

    def __init__(
        self, decide: Callable[[Floats], Ints], view: Viewport, points: Floats, point_labels: Ints
    ) -> None:
        """`point_labels` is `decide(points)`. No region that holds one of the points is missed."""
        self._decide, self._view = decide, view
        inside, self._point_rows, self._point_columns = view.pixels(points)
        self._point_labels = point_labels[inside]
        self.step = _COARSEST_STEP
        while self.step > 1 and min(view.width, view.height) < self.step * _FEWEST_CELLS_ACROSS:
            self.step //= 2
        height, width = -(-view.height // self.step) + 1, -(-view.width // self.step) + 1
        self._lattice = self._evaluate(np.arange(height * width), width).reshape(height, width)
        self._cells = np.arange(height * width).reshape(height, width)[:-1, :-1].ravel()

    def _evaluate(self, nodes: Ints, width: int) -> Labels:
        labels = np.empty(len(nodes), np.int16)
        for start in range(0, len(nodes), _BATCH):
            batch = nodes[start : start + _BATCH]
            rows = batch // width
            centres = self._view.centres(rows * self.step, (batch - rows * width) * self.step)
            labels[start : start + _BATCH] = self._decide(centres)
        return labels

    def _cells_to_halve(self) -> Ints:
        """Cells are numbered as their first corner is in the flattened lattice."""
        width, flat, cells = self._lattice.shape[1], self._lattice.ravel(), self._cells
        first = flat[cells]
        mixed = first != flat[cells + 1]
        mixed |= first != flat[cells + width]
        mixed |= first != flat[cells + (width + 1)]
        holders = self._point_rows // self.step * width + self._point_columns // self.step
        marked = np.zeros(self._lattice.shape, bool)
        marked.ravel()[cells[mixed]] = True
        marked.ravel()[holders[flat[holders] != self._point_labels]] = True
        tall = marked.copy()
        tall[1:] |= marked[:-1]
        tall[:-1] |= marked[1:]
        marked = tall.copy()
        marked[:, 1:] |= tall[:, :-1]
        marked[:, :-1] |= tall[:, 1:]
        marked[-1], marked[:, -1] = False, False
        return np.flatnonzero(marked)

    def refine(self) -> None:
        cells, (height, width) = self._cells_to_halve(), self._lattice.shape
        self.step //= 2
        # Multiplying by 0x10001 doubles each 16-bit label into two, far faster than `repeat`.
        doubled = self._lattice.view(np.uint16).astype(np.uint32) * np.uint32(0x10001)
        lattice = np.empty((2 * height - 1, 2 * width - 1), np.int16)
        lattice[::2] = doubled.view(np.int16)[:, :-1]
        lattice[1::2] = lattice[:-1:2]
        wider = 2 * width - 1
        first = 2 * cells + cells // width * (2 * wider - 2 * width)
        wanted = np.zeros(lattice.size, bool)
        for offset in (1, wider, wider + 1, wider + 2, 2 * wider + 1):
            wanted[first + offset] = True
        nodes = np.flatnonzero(wanted)
        lattice.ravel()[nodes] = self._evaluate(nodes, wider)
        self._lattice = lattice
        self._cells = np.concatenate([first, first + 1, first + wider, first + (wider + 1)])

    def draft(self) -> Labels:
        """The map as it stands, in blocks of `step` pixels."""
        blocks = self._lattice.repeat(self.step, axis=1).repeat(self.step, axis=0)
        half = self.step // 2
        return blocks[half : half + self._view.height, half : half + self._view.width]

    def finish(self) -> Labels:
        while self.step > 1:
            self.refine()
        labels = self._lattice[: self._view.height, : self._view.width]
        pixels = self._point_rows, self._point_columns
        if (labels[pixels] != self._point_labels).sum() <= _POINT_PIXEL_SHARE * labels.size:
            labels[pixels] = self._point_labels
        return labels

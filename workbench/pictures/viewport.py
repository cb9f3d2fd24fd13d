"""A rectangle of the plane, cut into pixels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Viewport:
    """A rectangle and its pixels. Row 0 is at `y0`."""

    x0: float
    x1: float
    y0: float
    y1: float
    width: int
    height: int

    def centres(self, rows: Ints | Floats, columns: Ints | Floats) -> Floats:
        # Column-major, because NumPy is several times faster along the long axis.
        points = np.empty((2, len(rows)))
        points[0] = self.x0 + (columns + 0.5) * ((self.x1 - self.x0) / self.width)
        points[1] = self.y0 + (rows + 0.5) * ((self.y1 - self.y0) / self.height)
        return points.T

    def all_centres(self) -> Floats:
        return self.centres(*np.divmod(np.arange(self.width * self.height), self.width))

    def pixels(self, points: Floats) -> tuple[Bools, Ints, Ints]:
        """Which points are in view, and the rows and columns of those."""
        columns = (points[:, 0] - self.x0) / (self.x1 - self.x0) * self.width
        rows = (points[:, 1] - self.y0) / (self.y1 - self.y0) * self.height
        inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
        return inside, rows[inside].astype(np.intp), columns[inside].astype(np.intp)

    def coarse(self, samples: int) -> Self:
        """The same rectangle with about this many pixels."""
        shrink = min(1.0, (samples / (self.width * self.height)) ** 0.5)
        width, height = (max(2, round(side * shrink)) for side in (self.width, self.height))
        return replace(self, width=width, height=height)

    def padded(self) -> Self:
        """One more pixel on each side, so that lines traced between centres reach the edges."""
        dx, dy = (self.x1 - self.x0) / self.width, (self.y1 - self.y0) / self.height
        edges = (self.x0 - dx, self.x1 + dx, self.y0 - dy, self.y1 + dy)
        return type(self)(*edges, self.width + 2, self.height + 2)

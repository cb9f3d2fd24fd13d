"""A model's summary of what it learned, which the Model tab shows.

Unlike marks, a summary is in the data's own units: convert with `TrainingSet.units`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.charts import Chart
from workbench.api.diagrams import Cloud, Diagram
from workbench.api.tables import Table

Part = str | Table | Chart | Diagram | Cloud

_MAP_SIDE = 48


def _row_number(row: int) -> str:
    return str(row + 1)


@dataclass(frozen=True, eq=False)
class Focus:
    """What the user is looking at, in the model's own space.

    Attributes:
        x: The probed point, if there is one.
        row: Its row in `TrainingSet.X`, if it is one.
        grid: Height × width × features: points that cover the canvas, with row 0 at the bottom.
            None unless the canvas shows the whole of the model's space.
        sample, places: Without a `grid`: some training rows, and where each is on the canvas,
            from (0, 0) at the bottom left to (1, 1).
        row_name: The id or number by which the user knows a row of `TrainingSet.X`.
        axes: The names of the table's features on the canvas's axes, if it shows features.
    """

    x: Floats | None = None
    row: int | None = None
    grid: Floats | None = None
    sample: Floats | None = None
    places: Floats | None = None
    row_name: Callable[[int], str] = _row_number
    axes: tuple[str, ...] = ()

    def maps(self, function: Callable[[Floats], Floats]) -> Floats | None:
        """A `Node.map` for each line of a function's answer, which has a column for each row.

        Without a `grid`, a map holds the mean at the rows nearby. Without a canvas it is None.
        """
        if self.grid is not None:
            height, width, features = self.grid.shape
            return function(self.grid.reshape(-1, features)).reshape(-1, height, width)
        if self.sample is None or self.places is None:
            return None
        across, up = (self.places * _MAP_SIDE).astype(int).clip(1, _MAP_SIDE - 2).T
        # Each row covers three cells by three, so that it shows in a small map.
        around = np.add.outer([-_MAP_SIDE, 0, _MAP_SIDE], [-1, 0, 1]).ravel()
        cells, size = np.add.outer(up * _MAP_SIDE + across, around).ravel(), _MAP_SIDE**2
        sums = [np.bincount(cells, line.repeat(9), size) for line in function(self.sample)]
        counts = np.bincount(cells, minlength=size)
        means: Floats = sums / np.where(counts, counts, np.nan)
        return means.reshape(-1, _MAP_SIDE, _MAP_SIDE)


@dataclass(frozen=True, eq=False)
class Section:
    """One page of a summary. `parts` is called only while the page is shown."""

    title: str
    parts: Callable[[Focus], Sequence[Part]]


@runtime_checkable
class HasSummary(Protocol):
    def summary(self) -> Sequence[Section]:
        """What was learned. A `Step`'s model is asked too, so the summary follows the timeline."""

"""A model's summary of what it learned, which the Model tab shows.

Unlike marks, a summary is in the data's own units: convert with `TrainingSet.units`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from workbench.api.arrays import Floats
from workbench.api.charts import Chart
from workbench.api.tables import Table

Part = str | Table | Chart


@dataclass(frozen=True, eq=False)
class Focus:
    """What the user is looking at, in the model's own space.

    Attributes:
        x: The probed point, if there is one.
        row: Its row in `TrainingSet.X`, if it is one.
        grid: Height × width × features: points that cover the canvas, with row 0 at the bottom.
            None unless the canvas shows the whole of the model's space.
    """

    x: Floats | None = None
    row: int | None = None
    grid: Floats | None = None


@dataclass(frozen=True, eq=False)
class Section:
    """One page of a summary. `parts` is called only while the page is shown."""

    title: str
    parts: Callable[[Focus], Sequence[Part]]


@runtime_checkable
class HasSummary(Protocol):
    def summary(self) -> Sequence[Section]:
        """What was learned. A `Step`'s model is asked too, so the summary follows the timeline."""

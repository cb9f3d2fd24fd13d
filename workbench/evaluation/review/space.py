"""A space in which the distance between two rows is fair to every kind of column."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.column import Column

_MOST_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Axis:
    """One column's coordinates: a scaled number, or a 0 or 1 for each of its commonest `levels`.

    Values are numbers or category codes, with NaN for a missing one. Long tails are drawn in, or
    a few huge values would make all the other rows look alike.
    """

    levels: Floats | None
    centre: float = 0.0
    scale: float = 1.0

    @classmethod
    def learn(cls, values: Floats, is_number: bool) -> Self:
        known = values[~np.isnan(values)]
        if not is_number:
            levels, counts = np.unique(known, return_counts=True)
            return cls(levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]])
        if not len(known) or known.min() == known.max():
            return cls(np.empty(0))
        low, centre, high = np.quantile(known, [0.05, 0.5, 0.95])
        return cls(None, centre, (high - low) / 3.3 or np.ptp(known) / 2)

    @property
    def width(self) -> int:
        return 1 if self.levels is None else len(self.levels)

    def __call__(self, values: Floats) -> Floats:
        if self.levels is not None:
            return np.asarray(values[:, None] == self.levels, np.float64)
        scaled = np.nan_to_num((values[:, None] - self.centre) / self.scale)
        return np.asarray(2 * np.arcsinh(scaled / 2))


def place(axes: Sequence[Axis], columns: Sequence[Floats]) -> Floats:
    """Rows × coordinates."""
    return np.hstack([axis(values) for axis, values in zip(axes, columns, strict=True)])


def as_floats(column: Column) -> Floats:
    """A column's numbers or codes, with NaN where a cell is missing."""
    return column.values if column.is_number else np.where(column.missing, np.nan, column.values)

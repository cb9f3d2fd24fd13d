"""What a column holds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.data.column import Column


@dataclass(frozen=True)
class Summary:
    """A column's figures. The last four are None for text or too few values. `sd` uses n − 1."""

    type: Literal["number", "category"]
    missing: int
    distinct: int
    mean: float | None = None
    sd: float | None = None
    min: float | None = None
    max: float | None = None


def summarise(column: Column) -> Summary:
    values = column.values[~column.missing]
    missing, distinct = len(column.values) - len(values), len(np.unique(values))
    if not column.is_number or not len(values):
        return Summary("number" if column.is_number else "category", missing, distinct)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    low, high = float(values.min()), float(values.max())
    return Summary("number", missing, distinct, float(values.mean()), sd, low, high)

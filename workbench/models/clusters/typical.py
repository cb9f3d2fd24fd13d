"""What is typical of each cluster in one column. It is quick enough to follow a slider."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.column import Column


@dataclass(frozen=True)
class Typical:
    """Some rows' mean in a column, or their commonest category. Empty cells do not count.

    Attributes:
        share: That of the rows that have the category. None for a mean.
        shift: How far the mean or the share is above the other rows', in standard deviations.
    """

    value: float | str | None = None
    share: float | None = None
    shift: float = 0.0


def typical(column: Column, groups: Ints, count: int) -> list[Typical]:
    """For each of the `groups` 0 to `count` − 1. Noise, at -1, counts among the other rows."""
    column, known = column.described, ~column.missing
    if not known.any():
        return [Typical()] * count
    values, slots = column.values[known], groups[known] + 1
    sizes = np.bincount(slots, minlength=count + 1)[1:]
    # Turns a gap from all the rows into the gap from the other rows.
    leverage = len(values) / np.maximum(len(values) - sizes, 1)
    if levels := column.levels:
        cells = slots * len(levels) + values.astype(np.intp)
        counts = np.bincount(cells, minlength=(count + 1) * len(levels)).reshape(count + 1, -1)
        codes, shares = counts[1:].argmax(axis=1), counts[1:].max(axis=1) / np.maximum(sizes, 1)
        usual = counts.sum(axis=0)[codes] / len(values)
        shifts = leverage * (shares - usual) / np.sqrt(np.maximum(usual * (1 - usual), 1e-12))
        found = list(map(Typical, [levels[c] for c in codes], shares.tolist(), shifts.tolist()))
    else:
        # From one of the values, so that a constant has no spread at all.
        offsets = values - values[0]
        means = np.bincount(slots, offsets, count + 1)[1:] / np.maximum(sizes, 1)
        shifts = leverage * (means - offsets.mean()) / (offsets.std() or 1)
        found = [Typical(m, None, s) for m, s in np.c_[means + values[0], shifts].tolist()]
    return [each if size else Typical() for each, size in zip(found, sizes, strict=True)]

"""A decision map packed into one byte a pixel, with its boundary already anti-aliased."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Ints
from workbench.data.limits import MAX_CLASSES
from workbench.pictures.decision_map import Labels

Bytes = NDArray[np.uint8]
NO_ANSWER = -1
_MOST_SHADES = 8


@dataclass(frozen=True, eq=False)
class Regions:
    """A decision map, in which each byte is `slot * shades + shade`.

    Attributes:
        groups: The class or cluster in each slot. Slot 0 is `NO_ANSWER`: rejected, or noise.
        shades: How many strengths of boundary line there are. Shade 0 is no line.
    """

    pixels: Bytes
    groups: Ints
    shades: int

    @classmethod
    def pack(cls, labels: Labels, groups: Ints) -> Self:
        """`labels` index `groups`, or are -1."""
        if len(groups) > MAX_CLASSES:
            labels, groups = np.fmod(labels, MAX_CLASSES), groups[:MAX_CLASSES]
        slots = np.add(labels, 1, dtype=np.uint8, casting="unsafe")
        shades = min(_MOST_SHADES, 256 // (len(groups) + 1))
        line = _unlike_neighbours(slots)
        line[line >= shades] = shades - 1
        slots *= np.uint8(shades)
        slots += line
        return cls(slots, np.append(NO_ANSWER, groups), shades)

    def unpack(self) -> Bytes:
        """The class at each pixel as a byte, which is 255 where there is no answer."""
        return self.groups.repeat(self.shades).astype(np.uint8)[self.pixels]


def _unlike_neighbours(slots: Bytes) -> Bytes:
    """2 for each side and 1 for each corner that differs: 4 along a straight boundary."""
    count = np.zeros_like(slots)
    head, tail, whole = slice(None, -1), slice(1, None), slice(None)
    for here, there, weight in (
        ((whole, head), (whole, tail), 2),
        ((head, whole), (tail, whole), 2),
        ((head, head), (tail, tail), 1),
        ((head, tail), (tail, head), 1),
    ):
        differs = (slots[here] != slots[there]).view(np.uint8)
        if weight == 2:
            differs += differs
        count[here] += differs
        count[there] += differs
    return count

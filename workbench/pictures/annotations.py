"""The drawings that point things out: arrows, names and lit regions."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.marks import RowNames

# Wider than the viewport, so that a region's open sides have no line.
_SQUARE = np.array([[-1.0, -1], [2, -1], [2, 2], [-1, 2]])


@dataclass(frozen=True, eq=False)
class Pointer:
    """An arrow from the middle of a line, to the right of the way from its first end."""

    positions: Floats
    label: str


@dataclass(frozen=True, eq=False)
class Outline:
    """The corners of a region to light up. It has none if it is out of view."""

    positions: Floats


Annotation = Pointer | RowNames | Outline


def corners_within(slopes: Floats, offsets: Floats) -> Floats:
    """The polygon about the unit square in which every `slope · position + offset` is 0 or more."""
    corners = _SQUARE
    for slope, offset in zip(slopes, offsets, strict=True):
        sides, kept = corners @ slope + offset, []
        for now in range(len(corners)):
            before = now - 1
            if (sides[before] >= 0) != (sides[now] >= 0):
                share = sides[before] / (sides[before] - sides[now])
                kept.append(corners[before] + share * (corners[now] - corners[before]))
            if sides[now] >= 0:
                kept.append(corners[now])
        corners = np.reshape(kept, (-1, 2))
    return corners

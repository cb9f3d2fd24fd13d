"""A decision map packed into one byte a pixel."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Ints
from workbench.data.limits import MAX_CLASSES
from workbench.pictures.maps.decision_map import Labels

Bytes = NDArray[np.uint8]
NO_ANSWER = -1


@dataclass(frozen=True, eq=False)
class Regions:
    """A map whose `pixels` index `groups`, of which the first is `NO_ANSWER`."""

    pixels: Bytes
    groups: Ints

    @classmethod
    def pack(cls, labels: Labels, groups: Ints) -> Self:
        """`labels` index `groups`, or are -1."""
        if len(groups) > MAX_CLASSES:
            labels, groups = np.fmod(labels, MAX_CLASSES), groups[:MAX_CLASSES]
        pixels = np.add(labels, 1, dtype=np.uint8, casting="unsafe")
        return cls(pixels, np.append(NO_ANSWER, groups))

    def unpack(self) -> Bytes:
        """The class at each pixel as a byte, which is 255 where there is no answer."""
        return self.groups.astype(np.uint8)[self.pixels]

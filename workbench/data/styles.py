"""The colour and marker that a class keeps for life."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

# Okabe and Ito's and Paul Tol's colour-blind-safe hues, less those too pale or too dark to read
# on both a white and a near-black canvas.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
    "#d55e00", "#7a68c8", "#999933", "#aa3377", "#44aa99", "#8c6d52",
)  # fmt: skip
MARKERS = (
    "circle", "triangle", "square", "diamond", "down", "plus", "star", "pentagon", "cross", "right",
)  # fmt: skip
NO_CLASS_COLOUR = "#8a9099"
# Starting part-way through the palette keeps cluster 0 from passing for the first class.
FIRST_CLUSTER_STYLE = 3


@dataclass(frozen=True)
class ClassStyle:
    colour: str
    marker: str


def nth_style(index: int) -> ClassStyle:
    """The two lists' lengths share no factor, so the first 110 styles all differ."""
    return ClassStyle(COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)])


def cluster_style(number: int) -> ClassStyle:
    """A cluster's colour, and the marker that it gets if it becomes a class."""
    return ClassStyle(nth_style(number + FIRST_CLUSTER_STYLE).colour, nth_style(number).marker)


def unused_style(taken: Sequence[ClassStyle]) -> ClassStyle:
    """The first style that no class has, or the next in turn once all are in use."""
    return next(
        nth_style(index) for index in count() if nth_style(index) not in taken or index > len(taken)
    )

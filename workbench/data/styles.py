"""The colour and marker that a class keeps for life, and the colours of models."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

# The first nine are colour-blind-safe hues, most of them Okabe and Ito's or Paul Tol's. The rest
# were picked to lie as far from all the others as they can, by CIEDE2000, in both themes.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7a68c8", "#999933",
    "#aa3377", "#55cccc", "#663311", "#66cc44", "#bb0000", "#bbbbee", "#225544", "#eeaa88",
    "#8811aa", "#007788", "#886600", "#dd7777", "#227700", "#665577", "#aabb99", "#555533",
    "#cc0044", "#885555", "#aa9977",
)  # fmt: skip
# No class has one of these, and the first four classes have nothing like them.
MODEL_COLOURS = "#6644cc", "#dd3333", "#00aabb", "#66aa00", "#85573d", "#cc22dd", "#777788"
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
    """The two lists' lengths share no factor, so the first 270 styles all differ."""
    return ClassStyle(COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)])


def cluster_style(number: int) -> ClassStyle:
    """A cluster's colour, and the marker that it gets if it becomes a class."""
    return ClassStyle(nth_style(number + FIRST_CLUSTER_STYLE).colour, nth_style(number).marker)


def model_colour(place: int) -> str:
    return MODEL_COLOURS[place % len(MODEL_COLOURS)]


def model_line(place: int) -> Literal["solid", "dashed"]:
    """Dashes tell a model from an earlier one of its colour."""
    return "dashed" if place // len(MODEL_COLOURS) % 2 else "solid"


def unused_style(taken: Sequence[ClassStyle]) -> ClassStyle:
    """The first style that no class has, or the next in turn once all are in use."""
    return next(
        nth_style(index) for index in count() if nth_style(index) not in taken or index > len(taken)
    )

"""Three-dimensional views of a feature space Φ in which the boundary w·Φ(x) + b = 0 is a plane.

Each view is a linear map of Φ that keeps w·Φ, so a point's side of the plane is the model's answer.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.api import Bools, Cloud, Floats, Focus, Ints, Part, TrainingSet, row_order
from workbench_builtin.shared.scaling import scaling_sentence
from workbench_builtin.shared.tables import spaced

MOST_POINTS = 1500
# The principal axes are found from this many rows.
MOST_LANDMARKS = 250
NO_VARIANCE = 1e-10
# Its tenth power is finite.
FAR = 1e15

Function = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Lift:
    """`place` gives rows × 3, for which `normal · place + offset` is the model's own sum."""

    axes: list[str]
    place: Function
    normal: Floats
    offset: float
    words: str


def squares(training: TrainingSet, w: Floats, b: float) -> Lift:
    """The whole space of the kernel (x·y)² on two features."""
    first, second = training.feature_names
    words = (
        f"Φ(x) = (x₁², √2·x₁x₂, x₂²), so that Φ(x)·Φ(y) = (x·y)². This is the model's whole space. "
        f"x₁ is {first} and x₂ is {second}. {scaling_sentence(training)}"
    )
    return Lift(["x₁²", "√2·x₁x₂", "x₂²"], squared, w, b, words.strip())


def squared(X: Floats) -> Floats:
    return np.column_stack([X[:, 0] ** 2, 2**0.5 * X[:, 0] * X[:, 1], X[:, 1] ** 2])


def over_features(training: TrainingSet, f: Function, linear: Floats, b: float) -> Lift:
    """For a space that holds the two features themselves: f(x) = linear·x + height + b."""
    units = training.units

    def place(X: Floats) -> Floats:
        return np.column_stack([units.to_data(X), f(X) - X @ linear - b])

    slopes = linear / units.factor
    words = (
        "The floor is the two features. A point's height is what their products add to its sum: "
        "each product times its weight."
    )
    axes = [*training.feature_names, "Weighted products"]
    return Lift(axes, place, np.append(slopes, 1), b - float(slopes @ units.offset), words)


def along_weights(
    X: Floats, kernel: Callable[[Floats, Floats], Floats], f: Function, b: float, length: float
) -> Lift:
    """Φ projected onto w, whose `length` is |w|, and onto the principal axes at right angles to w.

    `kernel` gives Φ(x)·Φ(y) for two sets of rows.
    """
    landmarks, length = X[row_order(X)[spaced(len(X), MOST_LANDMARKS)]], length or 1.0
    their_heights = (f(landmarks) - b) / length
    whole = kernel(landmarks, landmarks)
    gram = whole - np.outer(their_heights, their_heights)
    means = gram.mean(axis=0)
    sizes, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    sizes, vectors = sizes[:-3:-1], vectors[:, :-3:-1]
    is_real = sizes > NO_VARIANCE * np.trace(whole)
    # Which way an axis points is arbitrary, so it is fixed, or the cloud would flip as it changes.
    signs = np.where(landmarks.sum(axis=1) @ vectors < 0, -1, 1)
    vectors = vectors * signs * is_real / np.sqrt(np.where(is_real, sizes, 1))

    def place(X: Floats) -> Floats:
        heights = (f(X) - b) / length
        floor = (kernel(X, landmarks) - np.outer(heights, their_heights) - means) @ vectors
        return np.column_stack([floor, heights])

    words = (
        "Φ(x) has too many dimensions to draw, so this is its shadow on three at right angles. Up "
        "is along w. The floor is the two other directions in which the points vary most."
    )
    axes = ["Principal axis 1", "Principal axis 2", "Along w"]
    return Lift(axes, place, np.array([0, 0, length]), b, words)


def contest(scores: Callable[[Floats], Floats], focus: Focus) -> tuple[int, int]:
    """The two classes that lead at the probe, or else the first two, in the classes' order."""
    if focus.x is None:
        return 0, 1
    first, second = sorted(np.argsort(-scores(focus.x[None])[0], kind="stable")[:2].tolist())
    return first, second


def other_contests(training: TrainingSet) -> str:
    return "Probe a point to see the two classes that lead there." if training.n_classes > 2 else ""


def rows_of(training: TrainingSet, pair: tuple[int, int]) -> Ints:
    return np.flatnonzero(np.isin(training.y, pair))


def lifted_parts(
    training: TrainingSet, lift: Lift, pair: tuple[int, int], focus: Focus, ringed: Bools | None
) -> list[Part]:
    """`ringed` is true of some of the training rows."""
    own = rows_of(training, pair)
    rows = own[spaced(len(own), MOST_POINTS)]
    cloud = Cloud(
        "The points, lifted",
        lift.axes,
        lift.place(training.X[rows]),
        training.y[rows],
        lift.normal,
        lift.offset,
        None if ringed is None else ringed[rows],
        None if focus.x is None else lift.place(focus.x[None].clip(-FAR, FAR))[0],
    )
    first, second = (training.class_names[c] for c in pair)
    words = [lift.words, f"The plane is exactly the boundary between “{first}” and “{second}”."]
    words += [] if ringed is None else ["Support vectors are outlined."]
    words.append(other_contests(training))
    if len(rows) < len(own):
        words.append(f"{len(rows):,} of their {len(own):,} rows are drawn.")
    return [" ".join(filter(None, words)), "Drag to turn it. Enter looks along the plane.", cloud]

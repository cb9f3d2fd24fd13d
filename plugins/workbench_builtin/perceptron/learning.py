"""The perceptron rule, for a linear machine with one weight vector for each class.

A point z goes to the class with the largest w·z. If that is wrong,

    w[its class] += η z        w[the class that won] −= η z

The batch rule adds up these corrections over all wrong points; the single-sample rule makes them
one at a time. If some weights make no mistakes, either rule finds such weights in finite time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.api import Floats, Ints, Params, parameter
from workbench_builtin.shared.tables import winners

# Proving that no separator exists takes too long with more weights than this.
MOST_PROOF_WEIGHTS = 1000
# Terms are standardised, so this is relative. A margin below it could never be reached.
NO_MARGIN = 1e-7


class PerceptronParams(Params):
    degree: int = parameter(
        1,
        "Products of up to this many features are added, so that the boundary can curve.",
        ge=1,
        le=10,
        slider=(1, 6),
        search=range(1, 7),
    )
    rule: Literal["batch", "single"] = parameter(
        "batch", "Correct for all the wrong points at once, or for one at a time."
    )
    learning_rate: float = parameter(
        0.1, "η, the size of each correction.", ge=1e-9, le=1e6, slider=(0.001, 10), log=True
    )
    decay: float = parameter(
        0.0,
        "After t updates the learning rate is η / (1 + decay × t). It calms a fit to overlapping "
        "classes, and slows one to separable classes.",
        ge=0,
        le=1000,
        slider=(0, 1),
        advanced=True,
    )
    threshold: float = parameter(
        0.0, "θ: stop when an update is shorter than this.", ge=0, slider=(0, 1), advanced=True
    )
    max_updates: int | None = parameter(
        None,
        "The most updates to make. Left unset, it is up to 100,000, and fewer on a large table.",
        label="Update limit",
        ge=1,
        le=10_000_000,
        advanced=True,
    )


@dataclass(frozen=True, eq=False)
class State:
    """Weights, their mistakes and the classes that won there, and the update that made them.

    That update, the `number`-th, added `eta` times the `corrected` points to the weights `before`.
    """

    W: Floats
    wrong: Ints
    rivals: Ints
    corrected: Ints
    length: float
    number: int
    before: Floats | None
    beaten_by: Ints
    eta: float


def learn(Z: Floats, y: Ints, params: PerceptronParams, seed: int) -> Iterator[State]:
    """Random weights, and then those after each update, until no point is wrong."""
    rng = np.random.default_rng(seed)
    W = rng.normal(size=(y.max() + 1, len(Z))) / np.sqrt(len(Z))
    rows, identity = np.ascontiguousarray(Z.T), np.eye(len(W))
    turn, last_turn = rng.permutation(len(y)), -1
    corrected, length, t = np.empty(0, np.intp), np.inf, 0
    before, beaten_by, eta = None, corrected, params.learning_rate
    while True:
        predicted = winners(W @ Z)
        wrong = (predicted != y).nonzero()[0]
        yield State(W, wrong, predicted[wrong], corrected, length, t, before, beaten_by, eta)
        if not len(wrong):
            return
        corrected = wrong
        if params.rule == "single":
            corrected = wrong[[((turn[wrong] - last_turn - 1) % len(y)).argmin()]]
            last_turn = turn[corrected[0]]
        before, beaten_by = W, predicted[corrected]
        signs = identity.take(y[corrected], axis=0) - identity.take(beaten_by, axis=0)
        eta = params.learning_rate / (1 + params.decay * t)
        update = eta * (signs.T @ rows.take(corrected, axis=0))
        W, length, t = W + update, float(np.vdot(update, update)) ** 0.5, t + 1


def inseparable(Z: Floats, y: Ints, W: Floats, offences: Ints, effort: int) -> bool:
    """Whether a sample of the points proves that no separator exists.

    By Gordan's theorem, it does if some weighted mean of their corrections is zero. The sample
    holds recent mistakes, which `offences` counts by rival × point, and points from all over.
    """
    classes = len(W)
    if W.size > MOST_PROOF_WEIGHTS:
        return False
    from scipy.optimize import nnls

    size, made, every = effort * (50 + W.size), np.flatnonzero(offences), np.arange(len(y))
    scores = W @ Z
    scores[y, every] = -np.inf
    closest_rivals = winners(scores) * len(y) + every
    sample = [each[:: len(each) // size + 1] for each in (made, closest_rivals)]
    rivals, points = np.divmod(np.union1d(*sample), len(y))
    signs = np.eye(classes)[:, y[points]] - np.eye(classes)[:, rivals]
    corrections = (signs[1:, None] * Z[:, points]).reshape(-1, len(points))
    system = np.vstack([corrections, np.ones(len(points))])
    target = np.append(np.zeros(len(corrections)), 1)
    return bool(nnls(system, target, maxiter=100 * len(points))[1] < NO_MARGIN)

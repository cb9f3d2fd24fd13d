"""Exact errors for simulated data, by integrating over the densities that it was drawn from.

With true posteriors P(c | x), the Bayes error is E[1 − max P(c | x)], and a model that answers
d(x) adds the excess E[max P(c | x) − P(d(x) | x)].
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.data.simulation.mixture import class_log_densities, class_names, class_priors
from workbench.data.simulation.sources import known_truth
from workbench.data.truth import Truth

_POINTS = 20_000
_ROUNDS = 3


@dataclass(frozen=True)
class TrueError:
    """A model's error on the true densities: `bayes_error` plus `excess`.

    Attributes:
        removable: The part of the excess that the best priors (with two classes, the best
            threshold) would remove. None for a model without probabilities.
    """

    error: float
    bayes_error: float
    excess: float
    removable: float | None


@dataclass(frozen=True, eq=False)
class Population:
    """Points that stand for all data. `mass` is points × the dataset's classes, and sums to 1."""

    X: Floats
    mass: Floats

    @property
    def bayes_error(self) -> float:
        return self.error(self.mass.argmax(axis=1))

    def error(self, decisions: Ints) -> float:
        return max(0.0, 1 - float(self.mass[np.arange(len(decisions)), decisions].sum()))


def population_of(data: Dataset) -> Population | None:
    """None unless the true densities of the dataset's chosen features and classes are known."""
    truth = known_truth(data)
    return _population(replace(truth, size=0, seed=0), data.classes) if truth else None


@lru_cache(maxsize=2)
def _population(truth: Truth, classes: tuple[str, ...]) -> Population:
    sources = [source for source in truth.sources if source.weight > 0]
    truth = replace(truth, sources=tuple(sources))
    total = sum(source.weight for source in sources)
    # Half the points are shared equally, so that a rare class is integrated well too.
    counts = [int(_POINTS / 2 * (s.weight / total + 1 / len(sources))) + 1 for s in sources]
    points: list[Floats] = []
    for source, count in zip(sources, counts, strict=True):
        variances, axes = np.linalg.eigh(source.covariance)
        white = _even_normals(count, len(truth.features), len(points))
        points.append(source.mean + (white * np.sqrt(variances.clip(min=0))) @ axes.T)
    X = np.concatenate(points)
    weights = np.repeat(
        [s.weight / total / n for s, n in zip(sources, counts, strict=True)], counts
    )
    joint = class_log_densities(truth, X) + np.log(class_priors(truth))
    joint = np.exp(joint - joint.max(axis=1, keepdims=True))
    mass = np.zeros((len(X), len(classes)))
    mass[:, [classes.index(name) for name in class_names(truth)]] = joint
    return Population(X, mass * (weights / joint.sum(axis=1))[:, None])


def _even_normals(count: int, width: int, seed: int) -> Floats:
    """Standard normal points from a golden-ratio lattice, which beats random ones tenfold."""
    pairs = -(-width // 2)
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (2 * pairs))
    steps = np.append(1 / count, ratio ** -np.arange(1.0, 2 * pairs))
    shift = np.append(0, np.random.default_rng(seed).random(2 * pairs - 1))
    uniform = ((np.arange(count)[:, None] + 0.5) * steps + shift) % 1
    radius, angle = np.sqrt(-2 * np.log1p(-uniform[:, :pairs])), 2 * np.pi * uniform[:, pairs:]
    return np.hstack([radius * np.cos(angle), radius * np.sin(angle)])[:, :width]


def true_error(population: Population, decisions: Ints, probabilities: Floats | None) -> TrueError:
    error, bayes_error = population.error(decisions), population.bayes_error
    removable = None
    if probabilities is not None:
        removable = max(0.0, error - population.error(_best_reweighted(population, probabilities)))
    return TrueError(error, bayes_error, max(0.0, error - bayes_error), removable)


def _best_reweighted(population: Population, probabilities: Floats) -> Ints:
    """The decisions under the priors that err least, tuning one class's prior at a time.

    With two classes, one step finds the best threshold exactly.
    """
    scores, mass = np.log(probabilities.clip(min=1e-300)), population.mass
    rows, n_classes = np.arange(len(mass)), mass.shape[1]
    for code in [0] if n_classes == 2 else [*range(n_classes)] * _ROUNDS:
        own = scores[:, code].copy()
        scores[:, code] = -np.inf
        rival = scores.argmax(axis=1)
        # Raising this class's log prior past `needed` wins it the point, which gains `gain`.
        needed, gain = scores[rows, rival] - own, mass[:, code] - mass[rows, rival]
        order = np.argsort(needed)
        needed = np.concatenate([[needed.min() - 2], needed[order], [needed.max() + 2]])
        gained = np.append(0, np.cumsum(gain[order]))
        best = np.where(np.diff(needed) > 1e-9, gained, -np.inf).argmax()
        scores[:, code] = own + (needed[best] + needed[best + 1]) / 2
    decisions: Ints = scores.argmax(axis=1)
    return decisions

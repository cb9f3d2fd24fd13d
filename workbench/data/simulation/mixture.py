"""Sampling from a `Truth`, and its exact densities."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.data.errors import InputError
from workbench.data.limits import MAX_ROWS
from workbench.data.truth import Truth

Floats = NDArray[np.float64]
_BLOCK_VALUES = 65_536


def class_names(truth: Truth) -> tuple[str, ...]:
    """The classes, in order of first appearance among the sources."""
    return tuple(dict.fromkeys(source.class_name for source in truth.sources))


def class_priors(truth: Truth) -> Floats:
    return np.bincount(_owners(truth), _weights(truth)).astype(np.float64)


def draw(truth: Truth, size: int, seed: int) -> tuple[Floats, NDArray[np.intp]]:
    """Independent rows, and each one's index into `class_names`.

    A row's random numbers depend on the seed alone. So the points follow a source that is dragged,
    a change of weight moves only a matching share of them, and a larger sample extends a smaller.
    """
    if not 0 <= size <= MAX_ROWS:
        raise InputError(f"The size must be between 0 and {MAX_ROWS:,}, not {size:,}.")
    if seed < 0:
        raise InputError(f"The seed cannot be negative, but it is {seed}.")
    edges = np.cumsum(_weights(truth))
    choosing, placing = np.random.default_rng(seed).spawn(2)
    chosen = np.searchsorted(edges / edges[-1], choosing.random(size), side="right")
    X = placing.standard_normal((size, len(truth.features)))
    means, deviations, axes = _ellipsoids(truth)
    # Of all the square roots of a covariance, the symmetric one changes least as it turns.
    roots = (axes * deviations[:, None, :]) @ axes.swapaxes(1, 2)
    for index, (mean, root) in enumerate(zip(means, roots, strict=True)):
        rows = np.flatnonzero(chosen == index)
        X[rows] = mean + X[rows] @ root
    return X, _owners(truth)[chosen]


def class_log_densities(truth: Truth, X: ArrayLike) -> Floats:
    """log p(x | class) as rows × classes, in the order of `class_names`."""
    points = np.asarray(X, np.float64).reshape(-1, len(truth.features))
    owners, weights = _owners(truth), _weights(truth)
    means, deviations, axes = _ellipsoids(truth)
    whitening = (axes / deviations[:, None, :]).swapaxes(1, 2)
    offsets = whitening @ means[:, :, None]
    log_peaks = -np.log(deviations * np.sqrt(2 * np.pi)).sum(axis=1)
    densities = np.empty((len(points), owners.max() + 1))
    for owner in range(densities.shape[1]):
        own = owners == owner
        if weights[own].any():  # a class with no prior still has a density
            own &= weights > 0
        shares = weights[own] if weights[own].any() else np.ones(own.sum())
        log_heights = (np.log(shares / shares.sum()) + log_peaks[own])[:, None]
        step = max(1, _BLOCK_VALUES // len(shares))
        for start in range(0, len(points), step):
            white = whitening[own] @ points[start : start + step].T - offsets[own]
            terms = log_heights - 0.5 * np.einsum("sdn,sdn->sn", white, white)
            top = terms.max(axis=0)
            # The floor changes nothing that a float can hold, and spares exp its slow underflow.
            total = np.exp(np.maximum(terms - top, -60)).sum(axis=0)
            densities[start : start + step, owner] = top + np.log(total)
    return densities


def _owners(truth: Truth) -> NDArray[np.intp]:
    names = class_names(truth)
    return np.array([names.index(source.class_name) for source in truth.sources], np.intp)


def _weights(truth: Truth) -> Floats:
    weights = np.array([source.weight for source in truth.sources], np.float64)
    if not 0 < weights.sum() < np.inf or weights.min() < 0:
        raise InputError("At least one source needs a weight above zero, and none may be negative.")
    return np.asarray(weights / weights.sum())


def _ellipsoids(truth: Truth) -> tuple[Floats, Floats, Floats]:
    """Each source's mean, its standard deviations, and their directions as columns."""
    variances, axes = np.linalg.eigh([source.covariance for source in truth.sources])
    # A source that is dragged flat keeps a sliver of width, so that it still has a density.
    floor = np.maximum(1e-15 * variances.max(axis=1, keepdims=True), 1e-100)
    means = np.array([source.mean for source in truth.sources], np.float64)
    return means, np.sqrt(np.maximum(variances, floor)), axes

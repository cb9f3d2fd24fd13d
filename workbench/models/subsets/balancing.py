"""Class balancing: weights that make the classes count alike, and rows that stand for weights."""

from dataclasses import replace

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats, Ints
from workbench.api.training import row_order
from workbench.models.pipeline import TrainingRows
from workbench.registry.parameters import Balance


def class_shares(y: Ints, weights: Floats | None) -> Floats:
    totals = np.bincount(y, weights)
    shares: Floats = totals / totals.sum()
    return shares


def balance(
    table: TrainingRows, y: Ints, algorithm: Algorithm, how: Balance, seed: int
) -> tuple[TrainingRows, Ints, Ints | None]:
    """The rows as `algorithm` is to get them, their classes, and their places if they were drawn.

    An ensemble's member may have weights already, which must take effect in the same way.
    """
    weights = table.weights if how == "none" else _even_weights(y, table.weights)
    if weights is None or not np.ptp(weights):
        return replace(table, weights=None), y, None
    if how == "undersample":
        copies = weights / weights.max()
    elif algorithm.takes_weights or (algorithm.priors == "own" and _go_by_class(weights, y)):
        return replace(table, weights=weights), y, None
    else:
        copies = weights / weights[weights > 0].min()
    most = min(len(y) * (int(y.max()) + 1), algorithm.max_rows or np.inf)
    drawn = _draw(table.X, y, copies * min(1, most / copies.sum()), seed)
    return replace(table.take(drawn), weights=None), y[drawn], drawn


def _even_weights(y: Ints, weights: Floats | None) -> Floats:
    """They have the same sum in every class, and a mean of 1."""
    shares = class_shares(y, weights)
    weights = np.ones(len(y)) if weights is None else weights / weights.mean()
    even: Floats = weights / (shares[y] * len(shares))
    return even


def _go_by_class(weights: Floats, y: Ints) -> bool:
    """If so, priors say all that the weights do."""
    return np.allclose(weights, (np.bincount(y, weights) / np.bincount(y))[y], atol=0)


def _draw(X: Floats, y: Ints, copies: Floats, seed: int) -> Ints:
    """Each row about `copies` times, with chance settling the fractions. No class is left empty."""
    order = np.random.default_rng(seed).permutation(row_order(np.column_stack([X, y])))
    counts = np.zeros(len(y), np.intp)
    for members in (order[y[order] == code] for code in range(y.max() + 1)):
        running = copies[members].cumsum()
        total = max(int(running[-1] + 1e-6), 1)
        # The nudge keeps rounding in the sums from settling the halves.
        counts[members] = np.diff(np.floor(running / running[-1] * total + 0.50001), prepend=0)
    return np.repeat(np.arange(len(y)), counts)

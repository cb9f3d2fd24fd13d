"""Fast arithmetic on tables with one line per class and one column per point.

NumPy is many times slower along a short last axis, so the long axis, the points, always comes last.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from workbench.api import Floats, Ints

T = TypeVar("T", bound=np.generic)

CACHE_CELLS = 2**16
# Fits take rows and restarts in batches whose working tables hold about this many numbers.
BATCH_CELLS = 2**19
# However wide a table is, a block of its rows holds about this many numbers at most.
MOST_BLOCK_CELLS = 2**22
# Its square, even in units of a very narrow Gaussian, is still a finite number.
FAR = 1e100
TINY = float(np.finfo(float).tiny)
# By the size of a float. Any lower, and `exp` and what follows it run in slow subnormal arithmetic.
LOWEST_EXPONENT = {4: -60.0, 8: -300.0}


def blockwise(function: Callable[[Floats], NDArray[T]], X: Floats, width: int) -> NDArray[T]:
    """Apply `function` to a few rows at a time, and join its answers along their last axis.

    `width` is how many numbers it works on for each row. Blocks stay in the processor's cache,
    and memory does not grow with the rows. Coordinates beyond `FAR` are drawn in to it.
    """
    size = max(CACHE_CELLS // (width or 1), 32)
    size = min(size, MOST_BLOCK_CELLS // max(width, X.shape[1], 1) + 1)
    parts = [function(X[at : at + size].clip(-FAR, FAR)) for at in range(0, len(X) or 1, size)]
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


def winners(table: NDArray[Any]) -> Ints:
    """`table.argmax(axis=-2)`, several times faster when the lines are few."""
    count = table.shape[-2]
    if count == 2:
        return (table[..., 1, :] > table[..., 0, :]).astype(np.intp)
    countdown = np.arange(count, 0, -1, dtype=np.min_scalar_type(count))[:, None]
    is_best = table == table.max(axis=-2, keepdims=True)
    first: Ints = count - (is_best * countdown).max(axis=-2).astype(np.intp)
    return first


def exponentiate(logs: Floats) -> Floats:
    """`exp`, in place."""
    np.exp(np.maximum(logs, LOWEST_EXPONENT[logs.itemsize], out=logs), out=logs)
    return logs


def spaced(count: int, most: int) -> Ints:
    """Up to `most` evenly spaced places among `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def single(table: Floats) -> Floats:
    """In single precision, where `exp` and `tanh` are several times faster."""
    return cast(Floats, table.astype(np.float32))


def normalise(logs: Floats) -> tuple[Floats, Floats]:
    """The softmax of each column, and the logarithm of the sum that it was divided by."""
    highest = logs.max(axis=-2, keepdims=True)
    shares = exponentiate(logs - highest)
    total = shares.sum(axis=-2, keepdims=True)
    shares /= total
    return shares, (highest + np.log(total))[..., 0, :]


def log_sum(logs: Floats) -> Floats:
    """ln Σ exp down each column, even where every term is too small for a float."""
    highest = logs.max(axis=-2)
    logs -= highest[..., None, :]
    total: Floats = highest + np.log(np.ones(logs.shape[-2], logs.dtype) @ exponentiate(logs))
    return total


def lead(table: Floats) -> Floats:
    """How far the largest in each column is ahead of the next."""
    best, others = table.max(axis=0), table.copy()
    others[winners(table), np.arange(table.shape[1])] = -np.inf
    gap: Floats = best - others.max(axis=0)
    return gap


def softmax(logs: Floats) -> Floats:
    return normalise(logs)[0]


def one_hot(labels: Ints, count: int) -> Floats:
    """Groups × points: 1 where the point is in the group."""
    table: Floats = (labels[..., None, :] == np.arange(count)[:, None]).astype(float)
    return table


def columns(X: Floats, origin: Floats) -> Floats:
    """Points as columns, measured from `origin`, above a line of ones that carries a bias."""
    table = np.ones((X.shape[1] + 1, len(X)))
    np.subtract(X.T, origin[:, None], out=table[:-1])
    return table


def column_blocks(X: Floats, origin: Floats, width: int) -> list[Floats]:
    """`columns` in pieces, for a fit that works on `width` numbers for each row."""
    size = max(BATCH_CELLS // width, 32)
    return [columns(X[at : at + size], origin) for at in range(0, len(X), size)]


def nearness(centres: Floats) -> Floats:
    """The weights that turn `columns` into c·x − ½|c|², which is largest for the nearest c."""
    return np.concatenate([centres, -0.5 * (centres**2).sum(axis=-1, keepdims=True)], axis=-1)


def squared_distances(centres: Floats, points: Floats) -> Floats:
    """Centres × points, where `points` are `columns` from the same origin as the centres."""
    table: Floats = (-2 * nearness(centres)) @ points
    table += np.einsum("dn,dn->n", points[:-1], points[:-1])
    return np.maximum(table, 0, out=table)


def middle(X: Floats) -> Floats:
    """The mean row. It is exact for a constant feature, which so centres to exactly zero."""
    mean: Floats = X[0] + np.ones(len(X)) @ (X - X[0]) / len(X)
    return mean


def variances(X: Floats) -> Floats:
    centred = X - middle(X)
    spread: Floats = np.einsum("nd,nd->d", centred, centred) / len(X)
    return spread


def yardsticks(X: Floats) -> Floats:
    """Each feature's variance, for tolerances to be relative to. A constant borrows the others'."""
    spread = variances(X)
    return np.where(spread > 0, spread, spread.mean() or 1.0)

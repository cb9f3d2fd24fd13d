"""The boundary of a decision map, as lines that are true to a small part of a pixel.

A *crack* lies between two neighbouring nodes that differ. Cracks are joined into chains, the chains
are thinned where they run straight, and the model is asked where along each kept crack its answer
changes.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Bools, Floats, Ints

_STRIDE = 4
_BEND = 0.6  # in nodes
_BISECTIONS = 4
_BREAK = -1


def trace_boundary(labels: NDArray[Any], decide: Callable[[Floats], Ints]) -> Floats:
    """Rows and columns along the boundary, broken at NaN. `decide` takes fractional ones."""
    high, low = _cracks(labels)
    if not len(high):
        return np.empty((0, 2))
    # Every crack is walked with the higher label on the same hand, so that neighbours agree.
    middles, half = (high + low) / 2, (low - high)[:, ::-1] * (0.5, -0.5)
    corners = np.concatenate([middles - half, middles + half])
    order = _chains(corners, labels.shape)
    places = np.concatenate([middles, corners, [[np.nan, np.nan]]])[order]
    is_kept = _shaping(places)
    order, places = order[is_kept], places[is_kept]
    is_crack = (order != _BREAK) & (order < len(middles))
    high, low = high[order[is_crack]], low[order[is_crack]]
    places[is_crack] = _crossings(high, low, labels[high[:, 0], high[:, 1]], decide)
    return places


def _cracks(labels: NDArray[Any]) -> tuple[Ints, Ints]:
    """The row and column of the node with the higher label, and of the other, for each crack."""
    width = labels.shape[1]
    across = np.divmod(np.flatnonzero(labels[:, :-1] != labels[:, 1:]), max(width - 1, 1))
    down = np.divmod(np.flatnonzero(labels[:-1] != labels[1:]), width)
    first = np.concatenate([across, down], axis=1).T
    second = first + np.repeat([[0, 1], [1, 0]], [len(across[0]), len(down[0])], axis=0)
    falls = (labels[tuple(first.T)] > labels[tuple(second.T)])[:, None]
    return np.where(falls, first, second), np.where(falls, second, first)


def _chains(corners: Floats, shape: tuple[int, ...]) -> Ints:
    """The cracks in order. `corners` has where each begins, and then where each ends.

    A chain that meets others ends in that corner, whose number follows those of the cracks.
    """
    count = len(corners) // 2
    keys = (corners + 0.5) @ (shape[1] + 1.0, 1.0)
    _, corner, meeting = np.unique(keys, return_inverse=True, return_counts=True)
    leaving = np.empty(len(meeting), np.intp)
    leaving[corner[:count]] = np.arange(count)
    is_plain, is_junction = meeting[corner] == 2, (meeting[corner] > 2).tolist()
    following = np.where(is_plain[count:], leaving[corner[count:]], _BREAK).tolist()
    order, is_new = [], [True] * count + [False]
    # Chains with a beginning go first. Whatever is left lies on loops.
    for crack in np.argsort(is_plain[:count], kind="stable").tolist():
        if not is_new[crack]:
            continue
        if is_junction[crack]:
            order.append(count + crack)
        while is_new[crack]:
            order.append(crack)
            is_new[crack], last, crack = False, crack, following[crack]
        if crack != _BREAK:
            order.append(crack)
        elif is_junction[count + last]:
            order.append(2 * count + last)
        order.append(_BREAK)
    return np.array(order)


def _shaping(places: Floats) -> Bools:
    """Which places give the lines their shape: the ends, every few, and those round a bend."""
    is_break, index = np.isnan(places[:, 0]), np.arange(len(places))
    is_kept: Bools = is_break | np.roll(is_break, 1) | np.roll(is_break, -1)
    is_kept[::_STRIDE] = True
    anchors = index[is_kept & ~is_break]
    off_chord = [np.interp(index, anchors, along[anchors]) - along for along in places.T]
    is_kept |= np.hypot(*off_chord) > _BEND
    return is_kept


def _crossings(start: Ints, end: Ints, label: Ints, decide: Callable[[Floats], Ints]) -> Floats:
    """Where the answer stops being `label`, on the way from each start to its end."""
    place, stride = (start + end) / 2, (end - start) / 4
    for _ in range(_BISECTIONS):
        place += np.where((decide(place) == label)[:, None], stride, -stride)
        stride /= 2
    return place

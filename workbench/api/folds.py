"""Dealing rows into folds, for the workbench's tests and for a model's own."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Ints

_MOST_WEIGHED_GROUPS = 200


def deal_folds(
    classes: NDArray[Any], folds: int, seed: int, groups: NDArray[Any] | None = None
) -> Ints:
    """Each row's fold, as 0, 1, …. Classes are spread evenly, and a group is never split.

    With too few rows or groups there are fewer folds.
    """
    fold = np.zeros(len(classes), np.intp)
    if groups is None:
        shuffled = np.random.default_rng(seed).permutation(len(classes))
        fold[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(fold)) % folds
        return fold
    distinct, groups = np.unique(groups, return_inverse=True)
    if len(distinct) <= folds:
        return groups
    shuffled = np.random.default_rng(seed).permutation(len(distinct))[groups]
    counts = np.bincount(classes)
    # Each group goes by its rarest class, which is the one that most needs spreading.
    rarity = np.argsort(np.argsort(counts, kind="stable"))[classes]
    strata = np.full(len(distinct), len(counts))
    np.minimum.at(strata, shuffled, rarity)
    is_mixed = (strata[shuffled] != rarity).any()
    # scikit-learn weighs each group against each fold, and needs a class with a row for every fold.
    if not is_mixed or len(distinct) > _MOST_WEIGHED_GROUPS or counts.max() < folds:
        return _deal_groups(np.bincount(shuffled), strata, folds)[shuffled]
    from sklearn.model_selection import StratifiedGroupKFold

    with warnings.catch_warnings(action="ignore"):  # Rare classes get a notice of our own.
        splits = StratifiedGroupKFold(folds).split(fold, classes, shuffled)
        for number, (_, tested) in enumerate(splits):
            fold[tested] = number
    return np.unique(fold, return_inverse=True)[1]


def _deal_groups(sizes: Ints, strata: Ints, folds: int) -> Ints:
    """Deal each stratum into piles, largest group first. The largest pile joins the least fold."""
    fold, filled = np.empty(len(sizes), np.intp), np.zeros(folds)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        members = members[np.argsort(-sizes[members], kind="stable")]
        fold[members] = np.argsort(filled, kind="stable")[np.arange(len(members)) % folds]
        filled += np.bincount(fold[members], sizes[members], folds)
    return fold

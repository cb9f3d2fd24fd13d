"""Dealing rows into folds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Ints


def deal_folds(
    classes: NDArray[Any], folds: int, seed: int, groups: NDArray[Any] | None = None
) -> Ints:
    """Each row's fold. Every class is spread evenly, however rare, and a group is never split.

    With fewer rows or groups than `folds`, the later folds stay empty.
    """
    if groups is not None:
        group_of_row = np.unique(groups, return_inverse=True)[1]
        counts = np.zeros((group_of_row.max() + 1, classes.max() + 1), np.int32)
        np.add.at(counts, (group_of_row, classes), 1)
        return deal_folds(counts.argmax(axis=1), folds, seed)[group_of_row]
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    fold = np.empty(len(classes), np.intp)
    fold[by_class] = np.arange(len(classes)) % folds
    return fold

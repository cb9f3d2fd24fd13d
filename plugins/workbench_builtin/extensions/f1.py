"""The mean of the classes' F1 scores."""

import numpy as np

from workbench.api import Ints, Score


def mean_f1(y: Ints, predicted: Ints) -> float:
    """The mean of 2 TP / (2 TP + FP + FN) over the classes that occur or are predicted."""
    both = np.bincount(np.concatenate([y, predicted]))
    right = np.bincount(y[y == predicted], minlength=len(both))
    return float((2 * right[both > 0] / both[both > 0]).mean())


MEAN_F1 = Score(
    id="f1", name="mean F1", help="The mean of the classes' F1 scores. 1 is best.", compute=mean_f1
)

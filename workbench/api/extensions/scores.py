"""Scores of a classifier's answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.api.arrays import Ints
from workbench.api.extensions.base import Extension


@dataclass(frozen=True, kw_only=True)
class Score(Extension):
    """A figure for the test rows that a classifier answered.

    Attributes:
        compute: `compute(y, predicted)`, with classes as 0, 1, …. NaN means "does not apply".
            The order of the rows must not matter.
        needs_probabilities: Whether it takes rows × classes of those in place of `predicted`.
    """

    noun = "score"

    compute: Callable[[Ints, Any], float]
    higher_is_better: bool = True
    needs_probabilities: bool = False

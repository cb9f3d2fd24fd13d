"""A 95% interval for an error rate: Wilson's, on as many rows as the test is really worth."""

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation.metrics import totals

_Z = 1.959963984540054
# Cross-validation's errors are correlated, since each row also trains the other folds' models.
# tests/benchmarks/interval_coverage.py measures the effect of this factor on the variance.
RESAMPLING_FACTOR = 1.5


def wilson(error: float, rows: float) -> tuple[float, float]:
    pull = _Z**2 / rows
    centre = (error + pull / 2) / (1 + pull)
    half = _Z * np.sqrt(error * (1 - error) / rows + pull / (4 * rows)) / (1 + pull)
    return (
        0.0 if error == 0 else float(centre - half),
        1.0 if error == 1 else float(centre + half),
    )


def error_interval(
    wrong: Floats, answered: Floats, groups: Ints | None, resampled: bool
) -> tuple[float, float]:
    """`wrong` and `answered` hold each row's mean over the repeats, which add no new rows."""
    error, rows = float(wrong.sum() / answered.sum()), float(answered.sum())
    if groups is not None:
        rows = _worth_of_groups(totals(groups, wrong), totals(groups, answered), error)
    return wilson(error, rows / RESAMPLING_FACTOR if resampled else rows)


def _worth_of_groups(wrong: Floats, answered: Floats, error: float) -> float:
    """Korn and Graubard's effective sample size: between one row a group and all of them."""
    from scipy.special import stdtrit

    count, rows = int(np.count_nonzero(answered)), float(answered.sum())
    fewest = min(rows**2 / float(answered @ answered), rows)
    if count < 2 or error in (0, 1):
        return fewest
    variance = count / (count - 1) * float(((wrong - error * answered) ** 2).sum()) / rows**2
    worth = min(rows, error * (1 - error) / variance) if variance else rows
    return max(fewest, worth * (_Z / float(stdtrit(count - 1, 0.975))) ** 2)

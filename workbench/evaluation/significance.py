"""Paired tests of whether two models' losses on the same rows differ. Each gives a two-sided p."""

import numpy as np

from workbench.api.arrays import Floats
from workbench.evaluation.metrics import totals
from workbench.evaluation.splits import SplitPlan


def mcnemar(differences: Floats) -> float:
    """The exact test: on the rows where one model alone is right, is each as often the one?"""
    from scipy.special import bdtr

    wins, losses = int((differences < 0).sum()), int((differences > 0).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))) if wins + losses else 1


def paired_t(differences: Floats, test_to_train: float, most_df: int) -> float | None:
    """Nadeau and Bengio's corrected resampled t-test, or the plain one if `test_to_train` is 0.

    None if the differences do not vary, which leaves no variance to judge by.
    """
    from scipy.special import stdtr

    count = len(differences)
    if np.allclose(differences, differences[0], rtol=1e-9, atol=0):
        return None
    t = differences.mean() / np.sqrt((1 / count + test_to_train) * differences.var(ddof=1))
    return 2 * float(stdtr(min(count - 1, most_df), -abs(t)))


def paired_test(differences: Floats, plan: SplitPlan, weighted: bool) -> tuple[str, float]:
    """The name of the test that suits the plan, and its p. One difference per test answer."""
    by_row = differences.reshape(plan.repeats, -1).sum(axis=0)
    by_unit = by_row if plan.groups is None else totals(plan.groups, by_row)
    if plan.is_resampled:
        name = "the corrected resampled t-test"
        by_split = totals(plan.splits.ravel(), differences)
        p = paired_t(by_split, 1 / (plan.count / plan.repeats - 1), len(by_unit) - 1)
    elif plan.groups is None and not weighted:
        return "McNemar's exact test", mcnemar(differences)
    else:
        name = "the paired t-test" + ("" if plan.groups is None else " over groups")
        p = paired_t(by_unit, 0, len(by_unit) - 1)
    return name, mcnemar(by_unit) if p is None else p


def holm(p_values: Floats, tests: int) -> Floats:
    """Adjusted so that the chance of any false finding stays at the level, among `tests` in all."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * (tests - np.arange(len(order))))
    return adjusted.clip(max=1)

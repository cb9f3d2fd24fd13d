import numpy as np
import pytest
from sklearn.datasets import load_wine

from workbench.api.folds import deal_folds


def test_folds_spread_each_class_and_keep_groups_whole():
    y = load_wine().target
    folds = deal_folds(y, 5, seed=1)
    for each in range(3):
        assert np.ptp(np.bincount(folds[y == each])) <= 1
    groups = np.arange(len(y)) // 7
    grouped = deal_folds(y, 5, 1, groups)
    assert all(len(set(grouped[groups == group])) == 1 for group in set(groups))


def table(count, classes, seed=0):
    """Groups of very different sizes, with gaps in their numbers."""
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(count), rng.geometric(0.05 if count < 1000 else 0.5, count))
    y = {
        "mixed": rng.integers(3, size=len(groups)),
        "by group": rng.integers(3, size=count)[groups],
        "rare": np.where(groups < 3, groups + 1, 0),
        "all rare": np.arange(len(groups)) // 3,
    }[classes]
    order = rng.permutation(len(groups))
    return y[order], groups[order] * 2.5


@pytest.mark.parametrize("classes", ["mixed", "by group", "rare", "all rare"])
@pytest.mark.parametrize("count", [1, 3, 5, 6, 12, 60, 2500])
def test_grouped_folds_are_as_even_as_whole_groups_allow(count, classes):
    """Giving each group to the smallest fold keeps them within one group of each other."""
    y, groups = table(count, classes)
    folds = deal_folds(y, 5, 0, groups)
    assert len(set(zip(groups, folds, strict=True))) == count
    sizes = np.bincount(folds)
    assert len(sizes) == min(count, 5) and sizes.all()
    assert np.ptp(sizes) <= np.unique(groups, return_counts=True)[1].max()


def test_grouped_folds_spread_the_classes_and_follow_the_seed():
    groups = np.arange(200) // 4
    y = (groups < 10).astype(int)
    first, again, other = (deal_folds(y, 5, seed, groups) for seed in (0, 0, 1))
    assert np.bincount(first, y).tolist() == [8] * 5
    assert (first == again).all() and (first != other).any()

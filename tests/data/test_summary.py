import numpy as np
import pytest
from scipy import stats

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.summary import Summary, best_pairs, summarise


def test_summaries_leave_out_missing_cells():
    assert summarise(Column.of_numbers("a", [1, 3, 5, None])) == Summary("number", 1, 3, 3, 2, 1, 5)
    assert summarise(Column.of_numbers("a", [None])) == Summary("number", 1, 0)
    assert summarise(Column.of_texts("a", ["u", None, "u"])) == Summary("category", 1, 1)


def test_a_crossed_pair_is_found_whatever_the_units():
    X = np.random.default_rng(0).normal(size=(5000, 8))
    y = X[:, 2] * X[:, 5] > 0
    X[:, 2], X[:, 5], X[:, 0], X[::50, 1] = X[:, 2] * 1e-9, X[:, 5] + 1e9, 7, np.nan
    best, second = best_pairs(Dataset.from_arrays(X, y), most=2)
    assert best[:2] == ("x3", "x6") and best[2] > 0.9 > 0.6 > second[2]


def test_the_score_is_the_balanced_accuracy_of_gaussians():
    y = np.repeat([0, 1], [300, 100])
    X = (
        np.random.default_rng(1).normal(size=(400, 2)) @ [[1, 0.5], [0, 1]] * (1 + y[:, None])
        + y[:, None]
    )
    fits = [
        stats.multivariate_normal(X[y == k].mean(0), np.cov(X[y == k].T, ddof=0)) for k in (0, 1)
    ]
    right = np.argmax([fit.pdf(X) for fit in fits], axis=0) == y
    expected = (right[y == 0].mean() + right[y == 1].mean()) / 2
    assert best_pairs(Dataset.from_arrays(X, y))[0][2] == pytest.approx(expected, abs=0.006)


def test_there_are_no_pairs_without_two_classes_and_two_features():
    assert best_pairs(Dataset.from_arrays([[1, 2], [3, 4]])) == []
    assert best_pairs(Dataset.from_arrays([1, 2], ["u", "v"])) == []
    assert best_pairs(Dataset.empty_drawing()) == []

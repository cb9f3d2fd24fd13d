import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "mahalanobis"])
@pytest.mark.parametrize("width, k", [(2, 1), (2, 6), (12, 5), (12, 31)])
def test_votes_match_scikit_learn(fit, metric, width, k):
    rng = np.random.default_rng(0)
    X, points = np.split(rng.normal(size=(200, width)) @ (np.eye(width) + 0.5), 2)
    y = rng.integers(3, size=100)
    extra = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "mahalanobis" else None
    peer = KNeighborsClassifier(k, metric=metric, metric_params=extra, algorithm="brute").fit(X, y)
    fitted = fit(f"knn:k={k},metric={metric},scale=none", X, y)
    assert fitted.predict_proba(points) == pytest.approx(peer.predict_proba(points), abs=1e-8)


def test_hamming_counts_the_features_that_differ(fit):
    fitted = fit("knn:k=1,metric=hamming", [[1, 2, 90], [2, 3, 4]], ["same twice", "near"])
    assert fitted.predict([[1, 2, 3]])[0] == "same twice"


@pytest.mark.parametrize("y", [[0, 1, 1, 2, 2], [2, 1, 1, 0, 0], [1, 2, 2, 0, 0]])
def test_the_nearest_of_the_tied_classes_wins(fit, y):
    fitted = fit("knn:k=5", [1, 2, 5, 3, 4], y)
    assert fitted.predict([[0]])[0] == fitted.predict_proba([[0]]).argmax() == y[1]


def test_k_above_the_points_lets_all_vote(fit):
    fitted = fit("knn:k=9", [0, 1, 2], [0, 0, 1])
    assert fitted.predict_proba([[2]])[0] == pytest.approx([2 / 3, 1 / 3])
    assert "only 3 points" in fitted.notices[0]


@pytest.mark.parametrize("width", [2, 14])
@pytest.mark.parametrize("k", [1, 5, 40])
def test_all_rows_as_near_as_the_kth_vote(fit, width, k):
    rng = np.random.default_rng(0)
    X, points = np.split(rng.integers(3, size=(300, width)), [250])
    y, squares = rng.integers(3, size=250), cdist(points, X, "sqeuclidean")
    votes = (squares <= np.sort(squares)[:, [k - 1]]) @ np.eye(3)[y]
    fitted = fit(f"knn:k={k},scale=uniform", X / 10, y)
    expected = votes / votes.sum(axis=1, keepdims=True)
    assert fitted.predict_proba(points / 10) == pytest.approx(expected, abs=1e-8)


def test_the_explanation_counts_every_voter(fit):
    model = fit("knn", [5] * 50 + [9], ["ill"] * 10 + ["well"] * 40 + ["ill"]).model
    explanation = model.explain(model.training.X[0])
    assert (explanation.winner, explanation.reason) == (1, "40 of 50 votes")
    assert "k is 5" in explanation.workings[0].text

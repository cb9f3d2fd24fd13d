import numpy as np
import pytest
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

X, MOON = make_moons(200, noise=0.06, random_state=0)
X = np.vstack([X, [[3, 3], [-3, 2]]])


@pytest.mark.parametrize("selection, theirs", [("lasting", "eom"), ("finest", "leaf")])
def test_it_is_scikit_learns(fit, selection, theirs):
    labels = fit(f"hdbscan:min_cluster_size=9,min_samples=1,selection={selection},scale=none", X)
    expected = HDBSCAN(9, 1, cluster_selection_method=theirs, copy=True).fit_predict(X)
    assert adjusted_rand_score(labels.labels, expected) == 1
    assert ((labels.labels < 0) == (expected < 0)).all()


def test_the_defaults_find_the_moons_and_place_new_points(fit):
    model = fit("hdbscan", X)
    assert adjusted_rand_score(model.labels[:200], MOON) > 0.95
    assert list(model.labels[200:]) == [-1, -1]
    upper, lower = (
        np.bincount(model.labels[:200][each == MOON] + 1).argmax() - 1 for each in (0, 1)
    )
    assert list(model.predict([[0, 1], [1, -0.5], [-1, -1]])) == [upper, lower, -1]


def test_it_says_when_all_is_noise(fit):
    model = fit("hdbscan:min_cluster_size=500", X)
    assert set(model.labels) == {-1} and "No dense groups of 500" in model.notices[0]

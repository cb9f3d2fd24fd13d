import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from workbench_builtin.gmm import em

KINDS = ["full", "tied", "diag", "spherical"]


@pytest.mark.parametrize("kind", KINDS)
def test_likelihood_and_bic_match_scikit_learn(fit, iris, kind):
    X = iris[0] * 100
    peer = GaussianMixture(2, covariance_type=kind, tol=1e-9, n_init=3, random_state=0).fit(X)
    fitted = fit(f"gmm:k=2,covariance={kind},scale=uniform", X)
    assert fitted.stats["log_likelihood"] == pytest.approx(peer.score(X) * 150, abs=0.01)
    assert fitted.stats["bic"] == pytest.approx(peer.bic(X), abs=0.02)
    expected = np.sort(peer.predict_proba(X), axis=1)
    assert np.sort(fitted.predict_proba(X), axis=1) == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_three_gaussians_on_iris_reach_the_optimum(fit, iris, seed):
    best = GaussianMixture(3, tol=1e-9, random_state=0).fit(iris[0]).score(iris[0]) * 150
    assert fit(f"gmm:seed={seed}", iris[0]).stats["log_likelihood"] == pytest.approx(best, abs=0.01)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["gmm", "gmm-bayes"])
def test_the_likelihood_never_falls(fit, blobs, name, kind):
    model = fit(f"{name}:covariance={kind}", *blobs).model
    values = [value for step in model.steps() for value in step.objective.values()]
    assert len(values) > 3 and np.diff(values).min() > -1e-7


def test_one_component_without_a_prior_is_qda(fit, wine):
    mixture, qda = fit("gmm-bayes:components=1,prior_points=0", *wine), fit("qda", *wine)
    assert mixture.log_densities(wine[0]) == pytest.approx(qda.log_densities(wine[0]))


def test_blocks_of_unequal_classes_change_nothing(fit, monkeypatch):
    X, y = np.random.default_rng(0).normal(size=(300, 2)), np.repeat([0, 1, 2], [200, 10, 90])
    whole = fit("gmm-bayes", X, y).predict_proba(X)
    monkeypatch.setattr(em, "BATCH_CELLS", 1)
    assert fit("gmm-bayes", X, y).predict_proba(X) == pytest.approx(whole)


@pytest.mark.parametrize("kind", KINDS)
def test_no_gaussian_sits_on_one_value_of_a_rating(fit, kind):
    ratings = np.random.default_rng(0).integers(1, 6, (150, 2))
    stats = fit(f"gmm:k=5,covariance={kind},restarts=3,max_iterations=100", ratings).stats
    # Nothing can beat the truth, 1/25 for each pair, by more than chance.
    assert stats["log_likelihood"] < 150 * np.log(1 / 25) + 25

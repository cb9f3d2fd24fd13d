import numpy as np
import pytest
from sklearn.svm import SVC

from workbench_builtin import svm


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("data", ["moons", "blobs"])
def test_contests_and_predictions_match_libsvm(fit, around, request, kernel, data):
    X, y = request.getfixturevalue(data)
    model = fit(f"svm:kernel={kernel},C=2,gamma=0.7", X, y).model
    # libsvm stops at a tolerance, so the peer must see the very same numbers.
    points = around(model.training.X, 3000)
    peer = SVC(kernel=kernel, C=2, gamma=0.7, coef0=1, break_ties=True)
    peer.fit(model.training.X - model.origin, model.training.y)
    assert (model.predict(points) == peer.predict(points - model.origin)).all()
    peer.set_params(decision_function_shape="ovo")
    expected = peer.decision_function(points - model.origin).T
    f = model.contests(points, model.kernel)[0]
    ours = f[1, 0] if data == "moons" else f[np.triu_indices(4, 1)]
    np.testing.assert_allclose(ours, expected, atol=1e-9)


@pytest.mark.parametrize("spec", ["svm:C=1000", "svm:gamma=300", "bayes:density=parzen"])
def test_single_precision_changes_no_answer_even_at_the_boundary(fit, spec, blobs, around):
    model = fit(spec, *blobs).model
    a, b = np.split(around(model.training.X), 2)
    for _ in range(26):
        middle = (a + b) / 2
        exact = model.tabulate(middle).argmax(axis=0)
        assert (model.predict(middle) == exact).all()
        same = (exact == model.tabulate(a).argmax(axis=0))[:, None]
        a, b = np.where(same, middle, a), np.where(same, b, middle)


def test_free_support_vectors_lie_on_the_margin(fit, moons):
    model = fit("svm", *moons).model
    free = model.support[model.alpha.max(axis=0) < model.C]
    assert model.margin(model.training.X[free]) == pytest.approx(1, abs=0.005)


def test_the_explanations_terms_add_up(fit, blobs):
    [pull] = fit("svm", *blobs).model.explain(np.zeros(2)).workings
    *terms, total = (row.cells[-1] for row in pull.rows)
    assert sum(terms) == pytest.approx(total)


def test_a_solver_that_cannot_finish_stops_and_says_so(fit, monkeypatch):
    monkeypatch.setattr(svm, "LEAST_ITERATIONS", 10_000)
    X = np.random.default_rng(0).uniform(0, 800, (30, 2))
    [notice] = fit("svm:kernel=poly,gamma=1,scale=none", X, np.arange(30) % 2).notices
    assert "converge" in notice


def test_probabilities_are_near_the_true_posteriors_of_unequal_classes(fit):
    rng = np.random.default_rng(0)
    y = rng.random(1000) < 0.25
    X = rng.normal(size=(1000, 2)) + np.c_[2 * y, 0 * y]
    truth = 1 / (1 + 3 * np.exp(2 - 2 * X[:, 0]))
    found = fit("svm:kernel=linear,C=1", X, y).predict_proba(X)[:, 1]
    assert np.abs(found - truth).mean() < 0.03


def test_copies_do_not_make_it_sure_of_noise(fit):
    X = np.random.default_rng(0).normal(size=(80, 8))
    fitted = fit("svm", np.tile(X, (3, 1)), np.arange(240) % 2, origin="table")
    assert fitted.predict_proba(X).max() < 0.7


def test_drawing_needs_no_calibration(fit, moons):
    fitted = fit("svm", *moons)
    fitted.predict(moons[0]), fitted.model.marks()
    assert "beta" not in vars(fitted.model)
    assert fit("svm:probabilities=false", *moons).predict_proba(moons[0]) is None

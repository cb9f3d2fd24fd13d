import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.preprocessing import PolynomialFeatures, scale

from workbench_builtin.perceptron.basis import Basis


@pytest.mark.parametrize("rule", ["batch", "single"])
@pytest.mark.parametrize("classes, seed", [(2, 0), (2, 1), (3, 2), (8, 3), (8, 4)])
def test_it_ends_with_no_mistakes_on_separable_data(fit, rule, classes, seed):
    rng = np.random.default_rng(seed)
    X, centres = rng.normal(size=(200, 2)), rng.normal(size=(classes, 2))
    y = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    fitted = fit(f"perceptron:rule={rule}", X, y)
    assert (fitted.predict(X) == y).all() and not fitted.notices


def test_rings_need_the_quadratic_basis(fit):
    X, y = make_circles(80, noise=0.05, factor=0.5, random_state=0)
    assert "No boundary of degree 1" in fit("perceptron", X, y).notices[0]
    assert (fit("perceptron:degree=2", X, y).predict(X) == y).all()


def test_it_keeps_the_best_weights(fit, moons):
    fitted = fit("perceptron", *moons)
    mistakes = [step.objective["Mistakes"] for step in fitted.model.steps()]
    assert (fitted.predict(moons[0]) != moons[1]).sum() == min(mistakes) == mistakes[-1]


def test_a_batch_update_adds_the_wrong_points(fit, moons):
    model = fit("perceptron:learning_rate=0.5,max_updates=3", *moons).model
    before, after = list(model.steps())[:2]
    X, y = model.training.X, model.training.y
    wrong = before.model.predict(X) != y
    Z = np.column_stack([X, np.ones(len(X))])
    assert after.model.W[1] - before.model.W[1] == pytest.approx(
        0.5 * (2 * y - 1)[wrong] @ Z[wrong]
    )
    assert (X[wrong] == after.marks[0].X).all()


def test_a_short_update_stops_it(fit, moons):
    assert fit("perceptron:threshold=1000", *moons).stats["iterations"] == 1


def test_the_basis_matches_scikit_learn(iris):
    expected = scale(PolynomialFeatures(3, include_bias=False).fit_transform(scale(iris[0])))
    np.testing.assert_allclose(Basis(iris[0], 3)(iris[0])[:-1].T, expected, atol=1e-9)

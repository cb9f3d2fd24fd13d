import re

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid


def evaluate(line, points):
    """The value of a printed sum of terms in x1, x2, …."""
    text = line.split(" = ")[1 if line.startswith("g(") else 0].replace("−", "-")
    total = np.zeros(len(points))
    for term in text.replace(" - ", " + -").split(" + "):
        number, _, product = term.partition(" ")
        value = np.full(len(points), float(number))
        for feature, square in re.findall(r"x(\d)(²?)", product):
            value *= points[:, int(feature) - 1] ** (2 if square else 1)
        total += value
    return total


def test_nearest_mean_matches_scikit_learn(fit, blobs, around):
    points = around(blobs[0])
    expected = NearestCentroid().fit(*blobs).predict(points)
    assert (fit("nearest-mean:scale=none", *blobs).predict(points) == expected).all()


def test_lda_matches_scikit_learn(fit, wine):
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(*wine).predict_proba(wine[0])
    assert fit("lda", *wine).predict_proba(wine[0]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("divisor, ddof", [("n", 0), ("n-1", 1)])
def test_qda_densities_match_scipy_in_the_datas_units(fit, iris, divisor, ddof):
    X, y = iris
    expected = [
        multivariate_normal(X[y == c].mean(axis=0), np.cov(X[y == c].T, ddof=ddof)).logpdf(X)
        for c in range(3)
    ]
    logs = fit(f"qda:divisor={divisor}", X, y).log_densities(X)
    assert pytest.approx(np.array(expected), rel=1e-3, abs=1e-3) == logs.T


def test_full_shrinkage_makes_qda_into_lda(fit, wine):
    shrunk, linear = fit("qda:shrinkage=1", *wine), fit("lda", *wine)
    assert shrunk.predict_proba(wine[0]) == pytest.approx(linear.predict_proba(wine[0]))
    assert shrunk.log_densities(wine[0]) == pytest.approx(linear.log_densities(wine[0]))


@pytest.mark.parametrize("spec", ["lda", "qda", "bayes", "gmm-bayes"])
def test_priors_multiply_the_odds(fit, moons, spec):
    even, skewed = (fit(f"{spec}:priors={p}", *moons) for p in ("equal", "0.95/0.05"))
    odds = [np.divide(*model.predict_proba([[0.5, 0.2]])[0]) for model in (skewed, even)]
    assert odds[0] / odds[1] == pytest.approx(19)


def test_qda_copes_with_features_that_never_vary_in_a_class(fit):
    X, y = load_digits(return_X_y=True)
    fitted = fit("qda", X[::2], y[::2])
    assert (fitted.predict(X[1::2]) != y[1::2]).mean() < 0.04
    assert "borrows" in fitted.notices[0]
    assert len(fitted.model.equations()) <= 12
    assert max(map(len, fitted.model.equations())) < 250


def test_the_parabola_of_duda_hart_and_stork(fit):
    # Chapter 2, example 1: x2 = 3.514 − 1.125 x1 + 0.1875 x1².
    X = [[2, 6], [4, 6], [3, 4], [3, 8], [1, -2], [5, -2], [3, 0], [3, -4]]
    [line] = fit("qda", X, [0] * 4 + [1] * 4).model.equations()
    x1 = np.linspace(0, 6, 7)
    parabola = np.column_stack([x1, 3.514 - 1.125 * x1 + 0.1875 * x1**2])
    assert evaluate(line, parabola) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    "spec",
    [
        "nearest-mean",
        "lda",
        "qda",
        "bayes",
        "perceptron",
        "perceptron:degree=2",
        "svm:kernel=linear",
        "svm:kernel=poly,degree=2",
    ],
)
def test_printed_equations_give_the_predictions(fit, spec, moons, blobs, around):
    X = moons[0] * [30, 0.2] + [50, 1]
    fitted, points = fit(spec, X, moons[1]), around(X)
    [line] = fitted.model.equations()
    assert ((evaluate(line, points) < 0) == fitted.predict(points)).mean() > 0.99
    if not spec.startswith("svm"):
        fitted, points = fit(spec, *blobs), around(blobs[0])
        g = [evaluate(line, points) for line in fitted.model.equations()[1:]]
        assert (np.argmax(g, axis=0) == fitted.predict(points)).mean() > 0.99


def test_an_equation_measures_a_timestamp_from_nearby(fit):
    [line] = fit("lda", 1.7e9 + np.array([-3, -1, 1, 3]), [0, 0, 1, 1]).model.equations()
    assert line.startswith("−4 (x1 − 1700000000) = 0")


def correlated(rows, width):
    rng, y = np.random.default_rng(rows), np.arange(rows) % 2
    noise = rng.normal(size=(rows, width)) + 0.7 * rng.normal(size=(rows, 1))
    return noise + y[:, None] * (np.arange(width) % 2), y


@pytest.mark.parametrize("spec, rows", [("lda", 44), ("qda", 90)])
def test_few_rows_for_the_features_are_shrunk(fit, spec, rows):
    (X, y), (new, truth) = correlated(rows, 40), correlated(1000, 40)
    shrunk, plain = fit(spec, X, y), fit(f"{spec}:shrinkage=0", X, y)
    assert (shrunk.predict(new) != truth).mean() < (plain.predict(new) != truth).mean() / 2
    assert "few" in shrunk.notices[0] and not plain.notices


@pytest.mark.parametrize("spec", ["lda", "qda"])
def test_enough_rows_are_not_shrunk(fit, spec):
    X, y = correlated(60, 10)
    default, plain = fit(spec, X, y), fit(f"{spec}:shrinkage=0", X, y)
    assert default.log_densities(X) == pytest.approx(plain.log_densities(X))


def test_lda_with_more_features_than_rows_matches_scipy(fit):
    X, y = correlated(12, 30)
    means = np.array([X[y == c].mean(axis=0) for c in range(2)])
    pooled = np.cov((X - means[y]).T, ddof=0)
    shrunk = 0.6 * pooled + 0.4 * np.diag(np.diag(pooled))
    expected = np.column_stack([multivariate_normal(mean, shrunk).logpdf(X) for mean in means])
    fitted = fit("lda:shrinkage=0.4", X, y)
    assert fitted.log_densities(X) == pytest.approx(expected, rel=1e-4)
    odds = np.log(np.divide(*fitted.predict_proba(X).T))
    assert odds == pytest.approx(expected[:, 0] - expected[:, 1], rel=1e-4)

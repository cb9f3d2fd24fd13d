import re

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid


def evaluate(line, points):
    """The value of a printed sum of terms in x1, x2, …."""
    text = re.search(r"(?: = | if )([^<>]*[^<> ])", line)[1].replace("−", "-")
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
    line, _ = fit("qda", X, [0] * 4 + [1] * 4).model.equations()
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
    line, other = fitted.model.equations()
    holds = evaluate(line, points) * {"> 0": 1, "< 0": -1}[line[-3:]] > 0
    assert line.startswith("0 if ") and other == "1 otherwise"
    assert (holds == (fitted.predict(points) == 0)).mean() > 0.99
    if not spec.startswith("svm"):
        fitted, points = fit(spec, *blobs), around(blobs[0])
        g = [evaluate(line, points) for line in fitted.model.equations()[1:]]
        assert (np.argmax(g, axis=0) == fitted.predict(points)).mean() > 0.99


def test_equations_that_are_cut_short_keep_what_parts_the_classes(fit, blobs):
    """Two columns that sum to 1, as a category's do, give every class the same huge terms."""
    X, y = blobs
    flag = np.arange(len(X)) % 2
    rows = np.column_stack([X, flag, 1 - flag])
    rule, *lines = fit("qda", rows, y).model.equations()
    assert "mean is subtracted" in rule and all("smaller terms" in line for line in lines)
    g = [evaluate(re.sub(r" \+ \d+ smaller terms", "", line), rows) for line in lines]
    assert (np.argmax(g, axis=0) == y).mean() > 0.8


def test_an_equation_measures_a_timestamp_from_nearby(fit):
    X = np.add([1.7e9, 0], [[-3, 1], [-1, 1], [-3, -1], [-1, -1]])
    line, _ = fit("lda", np.r_[X, np.add(X, [4, 0])], [0] * 4 + [1] * 4).model.equations()
    assert line == "0 if 4 (x1 − 1700000000) < 0"
    lines = fit("lda", 1.7e9 + np.array([-3, -1, 2, 4]), [0, 0, 1, 1]).model.equations()
    assert lines == ["0 if x1 < 1700000000.5", "1 if x1 > 1700000000.5"]


@pytest.mark.parametrize("spec", ["nearest-mean", "lda", "logreg", "svm:kernel=linear"])
def test_one_feature_has_a_threshold(fit, spec):
    heights, y = [160.7, 165.7, 175.7, 180.7], ["women"] * 2 + ["men"] * 2
    lines = fit(spec, heights, y, features=["height"], classes=["women", "men"]).model.equations()
    assert lines[:2] == ["women if height < 170.7", "men if height > 170.7"]


def test_a_narrow_class_lies_between_two_thresholds(fit):
    """N(165, 5²) meets N(165, 10²) at 165 ± √(200 ln 2 / 3) = 165 ± 6.798."""
    lines = fit("qda", [160, 170, 155, 175], list("aabb")).model.equations()
    assert lines == ["a if 158.2 < x1 < 171.8", "b if x1 < 158.2 or x1 > 171.8"]
    lines = fit("lda", [9, 11, -1, 1, 3, 5], list("aabbcc")).model.equations()
    assert lines == ["a if x1 > 7", "b if x1 < 2", "c if 2 < x1 < 7"]

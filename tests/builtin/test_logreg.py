import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_it_matches_scikit_learn_on_standardised_features(fit, wine, scale):
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=0.3, tol=1e-8)).fit(*wine)
    ours = fit(f"logreg:C=0.3,scale={scale}", *wine).predict_proba(wine[0])
    assert ours == pytest.approx(peer.predict_proba(wine[0]), abs=2e-3)


def test_the_equation_has_the_published_coefficients_for_hours_of_study(fit):
    """The example in Wikipedia's "Logistic regression": log odds = 1.5046 hours − 4.0777."""
    hours = [2, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 20, 22]
    passed = [0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1]
    [line] = fit("logreg:C=1e6", np.c_[hours] / 4, passed).model.equations()
    slope, constant = re.fullmatch(r"log odds of 1 = (\S+) x1 − (\S+)", line).groups()
    assert (float(slope), float(constant)) == pytest.approx((1.5046, 4.0777), abs=1e-3)


def test_the_terms_add_up_to_the_log_odds(fit, wine):
    model = fit("logreg", *wine).model
    x = model.training.X[60]
    *terms, total = (row.cells[-1] for row in model.explain(x).rows)
    second, first = np.sort(model.predict_proba(x[None])[0])[-2:]
    assert sum(terms) == pytest.approx(total) == pytest.approx(np.log(first / second))


def test_the_lasso_drops_noise(fit):
    X = np.random.default_rng(0).normal(size=(200, 6))
    model = fit("logreg:penalty=lasso,C=0.05", X, X[:, 2] > 0).model
    assert list(np.flatnonzero(model.W[1])) == [2]

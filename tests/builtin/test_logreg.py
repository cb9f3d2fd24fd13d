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


def test_the_equation_of_two_doses_has_their_log_odds_ratio(fit):
    """The odds are 1 to 3 at a dose of 10, and 3 to 1 at 14."""
    doses, cured = np.c_[[10] * 4 + [14] * 4], [0, 0, 0, 1, 0, 1, 1, 1]
    *_, line = fit("logreg:C=1e6", doses, cured).model.equations()
    slope, constant = map(float, re.fullmatch(r"log odds of 1 = (\S+) x1 − (\S+)", line).groups())
    assert (slope, constant) == pytest.approx((np.log(9) / 4, 3 * np.log(9)), abs=1e-3)


def test_the_terms_add_up_to_the_log_odds(fit, wine):
    model = fit("logreg", *wine).model
    x = model.training.X[60]
    *terms, total = (row.cells[-1] for row in model.explain(x).workings[0].rows)
    posteriors = model.predict_proba(x[None])[0]
    second, first = np.delete(posteriors, posteriors.argmin())
    assert sum(terms) == pytest.approx(total) == pytest.approx(np.log(first / second))


def test_the_lasso_drops_noise(fit):
    X = np.random.default_rng(0).normal(size=(200, 6))
    model = fit("logreg:penalty=lasso,C=0.05", X, X[:, 2] > 0).model
    assert list(np.flatnonzero(model.W[1])) == [2]

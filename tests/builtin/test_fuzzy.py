import numpy as np
import pytest
from scipy.spatial.distance import cdist


def test_iris_gives_the_objective_of_the_ppclust_vignette(fit, iris):
    assert fit("fuzzy:scale=none", iris[0]).stats["objective"] == pytest.approx(60.50571, abs=1e-4)


@pytest.mark.parametrize("m", [1.3, 2, 4])
def test_it_descends_to_a_fixed_point_of_bezdeks_equations(fit, blobs, m):
    X = blobs[0]
    model = fit(f"fuzzy:k=4,m={m},scale=none", X).model
    d = cdist(X, model.centres)
    u = 1 / ((d[:, :, None] / d[:, None, :]) ** (2 / (m - 1))).sum(axis=2)
    assert model.memberships(X) == pytest.approx(u)
    assert model.centres == pytest.approx((u**m).T @ X / (u**m).sum(axis=0)[:, None], abs=1e-4)
    assert model.stats["partition_coefficient"] == pytest.approx((u**2).sum() / len(X))
    assert np.diff([step.objective["Objective J"] for step in model.steps()]).max() <= 1e-9


def test_centres_that_collapse_are_reported(fit):
    assert "coincide" in fit("fuzzy", np.random.default_rng(0).normal(size=(200, 30))).notices[0]

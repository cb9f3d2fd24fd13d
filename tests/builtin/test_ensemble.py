import numpy as np
import pytest

from workbench_builtin.ensemble import EnsembleParams


def test_equal_weights_average_posteriors_and_votes(fit, blobs):
    X = blobs[0]
    parts = [fit("lda", *blobs).predict_proba(X), np.eye(4)[fit("nearest-mean", *blobs).predict(X)]]
    together = fit("ensemble:members=lda+nearest-mean", *blobs).predict_proba(X)
    assert together == pytest.approx(np.mean(parts, axis=0))


def test_confidence_weighs_each_point_apart(fit, blobs):
    parts = np.array([fit(spec, *blobs).predict_proba(blobs[0]) for spec in ("lda", "qda")])
    weights = parts.max(axis=2, keepdims=True) - 1 / 4
    fitted = fit("ensemble:members=lda+qda,weights=confidence", *blobs)
    expected = (weights * parts).sum(axis=0) / weights.sum(axis=0)
    assert fitted.predict_proba(blobs[0]) == pytest.approx(expected)


def test_learned_weights_are_not_fooled_by_a_member_that_memorises(fit):
    rng = np.random.default_rng(0)
    y = np.arange(300) % 2
    X = rng.normal(size=(300, 2)) + y[:, None]
    weights = fit('ensemble:members=["lda","knn:k=1"],weights=learned', X, y).model.weights
    assert weights[0] > 0.8 and weights.sum() == pytest.approx(1)


def test_a_plus_inside_a_number_joins_nothing():
    assert EnsembleParams(members="svm:C=1e+3 + lda").members == ["svm:C=1e+3", "lda"]

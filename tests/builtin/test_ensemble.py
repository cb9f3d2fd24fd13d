import numpy as np
import pytest

import workbench
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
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


@pytest.mark.parametrize("jitter", [0, 0.01], ids=["copies", "subjects"])
def test_learned_weights_hold_out_whole_subjects(jitter):
    """A subject's other rows give 1-NN the answer, unless they are held out together."""
    rng, subject = np.random.default_rng(0), np.arange(240) % 60
    X = rng.normal(size=(60, 3))[subject] + (subject % 2)[:, None] * 0.7
    data = Dataset.from_arrays(X + rng.normal(size=X.shape) * jitter, subject % 2)
    if jitter:
        data = with_column(data, Column.of_numbers("subject", subject, "group"))
    spec = 'ensemble:members=["lda","knn:k=1"],weights=learned'
    model = workbench.fit(spec, data).model
    assert model.weights[1] < 0.4
    assert all(len(set(each.fitted.model.training.groups)) == 60 for each in model.members)


def test_a_plus_inside_a_number_joins_nothing():
    assert EnsembleParams(members="svm:C=1e+3 + lda").members == ["svm:C=1e+3", "lda"]

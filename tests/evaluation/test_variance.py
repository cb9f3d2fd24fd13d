from dataclasses import replace

import numpy as np
import pytest

from workbench.data.dataset import Dataset
from workbench.data.simulation.generators import generate
from workbench.evaluation.variance import sample_errors
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.samples import refit
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench.reports.variance import variance_curves


def request_for(spec, data):
    return FitRequest(ModelSpec.parse(spec), data, builtin_catalog())


def test_test_errors_are_unbiased_and_as_scattered_as_a_binomial_says():
    samples = list(sample_errors(request_for("qda", generate("gaussians", size=40)), range(60)))
    train, test, true = np.array([(each.train, each.test, each.true) for each in samples]).T
    spread = np.sqrt(true.mean() * (1 - true.mean()) / 10)
    assert test.mean() == pytest.approx(true.mean(), abs=3 * spread / 60**0.5)
    assert test.std() == pytest.approx(spread, rel=0.3)
    assert train.mean() < 0.0968 < true.min()  # The Bayes error is Φ(−1.3).
    ((chart, _),) = variance_curves({"QDA": samples}, 0.0968).charts
    assert {each.name: each.y.tolist() for each in chart.series}["Test error"] == test.tolist()


def test_samples_follow_the_seed_and_are_shared_by_models():
    request = request_for("lda", generate("moons", size=30))
    others = replace(request, spec=ModelSpec("qda")), replace(request, protocol=Resampling(seed=1))
    first, same, other = (refit(each, 0)[0].data.fingerprint for each in (request, *others))
    assert first == same and other != first != refit(request, 1)[0].data.fingerprint


def test_a_resample_is_tested_on_the_rows_that_it_left_and_ignores_their_order():
    random = np.random.default_rng(0)
    X, order = random.normal(size=(300, 2)), random.permutation(300)
    y = random.integers(2, size=300)
    model, tested = refit(request_for("knn:k=1", Dataset.from_arrays(X, y)), 0)
    assert len(model.rows) == 300 and set(tested) == set(range(300)) - set(model.rows)
    assert len(tested) / 300 == pytest.approx(1 / np.e, abs=0.06)
    _, shuffled = refit(request_for("knn:k=1", Dataset.from_arrays(X[order], y[order])), 0)
    assert set(order[shuffled]) == set(tested)

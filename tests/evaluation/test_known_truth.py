import numpy as np
import pytest
from scipy.stats import norm

from workbench import compare
from workbench.data.dataset import Dataset
from workbench.data.edits import set_features
from workbench.data.simulation.generators import resample
from workbench.data.truth import Source, Truth
from workbench.evaluation.known_truth import population_of, true_error

ROUND = ((1.0, 0.0), (0.0, 1.0))


def simulated(*sources):
    named = tuple(Source(f"c{index}", *each) for index, each in enumerate(sources))
    return resample(Dataset("Simulated", ()), Truth(("x", "y"), named, 200, 0))


def test_two_gaussians_have_the_closed_form_bayes_error():
    covariance, gap = ((2.0, 0.6), (0.6, 1.0)), np.array([1.0, 2.0])
    data = simulated(((0, 0), covariance, 1), (tuple(gap), covariance, 1))
    distance = np.sqrt(gap @ np.linalg.solve(covariance, gap))
    assert population_of(data).bayes_error == pytest.approx(norm.cdf(-distance / 2), abs=3e-4)
    only_y = population_of(set_features(data, ["y"]))
    assert only_y.bayes_error == pytest.approx(norm.cdf(-1), abs=3e-4)


def test_wrong_priors_make_an_excess_that_is_all_removable():
    population = population_of(simulated(((-1, 0), ROUND, 0.9), ((1, 0), ROUND, 0.1)))
    posterior = 1 / (1 + np.exp(-2 * population.X[:, 0]))
    found = true_error(population, 1 * (posterior > 0.5), np.c_[1 - posterior, posterior])
    threshold = np.log(9) / 2
    bayes = 0.9 * norm.sf(threshold + 1) + 0.1 * norm.cdf(threshold - 1)
    assert (found.error, found.bayes_error) == pytest.approx((norm.cdf(-1), bayes), abs=1e-3)
    assert found.removable == pytest.approx(found.excess, abs=1e-6)


def test_priors_of_three_classes_are_recovered():
    means = np.array([[-1.5, 0], [1.5, 0], [0, 2]])
    data = simulated(*zip(map(tuple, means), [ROUND] * 3, [0.7, 0.2, 0.1], strict=True))
    population = population_of(data)
    density = np.exp(-((population.X[:, None] - means) ** 2).sum(axis=2) / 2)
    found = true_error(population, density.argmax(axis=1), density / density.sum(axis=1)[:, None])
    assert found.excess > 0.02
    assert found.removable == pytest.approx(found.excess, abs=2e-4)


def test_a_wrong_direction_is_not_a_matter_of_priors():
    population = population_of(simulated(((-1, 0), ROUND, 1), ((1, 0), ROUND, 1)))
    posterior = 1 / (1 + np.exp(-population.X.sum(axis=1)))
    found = true_error(population, 1 * (posterior > 0.5), np.c_[1 - posterior, posterior])
    assert found.error == pytest.approx(norm.cdf(-(0.5**0.5)), abs=2e-3)
    assert found.removable < 2e-3


def test_a_comparison_carries_the_truth_only_when_it_is_known():
    data = simulated(((-1, 0), ROUND, 1), ((1, 0), ROUND, 1))
    result = compare(["lda", "knn:k=1"], data)
    smooth, jagged = (model.truth for model in result.models)
    assert result.bayes_error == pytest.approx(norm.cdf(-1), abs=3e-4)
    assert 0 <= smooth.excess < 0.02 < jagged.excess
    assert population_of(Dataset.from_arrays([0, 1], ["a", "b"])) is None

import numpy as np
import pytest

import workbench
from tests.models.kit import request_for
from workbench.data.dataset import Dataset
from workbench.models.decisions import Cost, DecisionRule
from workbench.models.fitting import fit
from workbench.models.tuning import choose


def overlapping(seed, y, gap=0.8):
    noise = np.random.default_rng(seed).normal(size=(len(y), 2))
    return Dataset.from_arrays(noise + gap * y[:, None], y)


def wrong_rows(*counts):
    """Candidates × 400 rows, each wrong on so many rows picked at random."""
    rng = np.random.default_rng(0)
    return np.array([rng.permutation(400) < count for count in counts], float)


def test_a_lucky_count_loses_to_a_broad_valley():
    costs = wrong_rows(104, 100, 101, 104, 115, 98, 115)
    assert choose(costs, np.zeros_like(costs), (7,)) == 1


def test_a_clear_winner_is_not_dragged_down_by_its_neighbours():
    costs = wrong_rows(100, 100, 100, 200, 40, 200)
    assert choose(costs, np.zeros_like(costs), (2, 3)) == 4


def test_clearly_worse_probabilities_lose_a_close_contest():
    costs = wrong_rows(104, 100)
    assert choose(costs, np.zeros_like(costs), (2,)) == 1
    assert choose(costs, costs * [[1], [2]], (2,)) == 0


def test_one_neighbour_is_chosen_for_fine_detail_and_not_for_overlap():
    samples = (overlapping(seed, np.arange(120) % 2) for seed in range(8))
    assert min(workbench.fit("knn:k=auto", data).chosen["k"] for data in samples) > 1
    x = np.arange(120)
    stripes = Dataset.from_arrays(x // 3 + x % 3 / 10, x // 3 % 2)
    assert workbench.fit("knn:k=auto", stripes).chosen == {"k": 1}


def test_the_choice_follows_the_costs():
    """Only a large k can show a probability as small as the one at which the decision turns."""
    x = np.arange(240)
    data = Dataset.from_arrays(x**1.01, (x // 6 % 2) | (x % 48 == 2))
    costly = DecisionRule((Cost("1", "0", 1000),))
    plain, priced = request_for("knn:k=auto", data), request_for("knn:k=auto", data, rule=costly)
    assert fit(plain).chosen["k"] <= 3 < fit(priced).chosen["k"]
    assert plain.fits_key != priced.fits_key
    assert plain.with_params({"k": 3}).fits_key == priced.with_params({"k": 3}).fits_key


@pytest.mark.parametrize("seed", range(2))
def test_the_choice_follows_the_priors(seed):
    data = overlapping(seed, (np.arange(300) % 30 == 0).astype(int), gap=1)
    model = workbench.fit("knn:k=auto,priors=equal", data)
    assert model.chosen["k"] >= 11

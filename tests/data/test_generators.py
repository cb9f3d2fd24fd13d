from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from workbench.data import edits
from workbench.data.edits import recolour_class, rename_class
from workbench.data.errors import InputError
from workbench.data.simulation.generators import GENERATORS, generate, resample
from workbench.data.simulation.mixture import class_log_densities, class_names, class_priors, draw
from workbench.data.truth import Source


def points(data):
    return np.column_stack([column.values for column in data.features])


def with_first_source(data, **changes):
    first, *rest = data.truth.sources
    return resample(data, replace(data.truth, sources=(replace(first, **changes), *rest)))


@pytest.mark.parametrize("generator", GENERATORS, ids=lambda generator: generator.id)
def test_densities_agree_with_scipy_and_samples_with_their_moments(generator):
    data = generate(generator.id, size=20_000)
    truth, X = data.truth, points(data)
    assert data.classes == class_names(truth) == generator.classes
    assert data.origin == "generated" and "Simulated" in data.credit
    densities = np.exp(class_log_densities(truth, X[:50])) * class_priors(truth)
    for code, name in enumerate(data.classes):
        own = [source for source in truth.sources if source.class_name == name]
        pdfs = [s.weight * stats.multivariate_normal(s.mean, s.covariance).pdf(X[:50]) for s in own]
        np.testing.assert_allclose(densities[:, code], sum(pdfs), rtol=1e-9)
        means = np.array([source.mean for source in own])
        spread = np.mean([s.covariance for s in own], axis=0) + np.cov(means.T, ddof=0)
        sample, sd = X[data.codes == code], np.sqrt(np.diag(spread))
        assert np.abs((sample.mean(axis=0) - means.mean(axis=0)) / sd).max() < 0.1
        assert np.abs((np.cov(sample.T) - spread) / np.outer(sd, sd)).max() < 0.12


def test_the_bayes_error_of_two_gaussians_has_its_closed_form():
    truth = generate("gaussians", noise=2).truth
    X, y = draw(truth, 200_000, 1)
    distance = np.linalg.norm(np.subtract(*(source.mean for source in truth.sources)))
    error = (class_log_densities(truth, X).argmax(axis=1) != y).mean()
    assert error == pytest.approx(stats.norm.cdf(-distance / 2 / 2), abs=0.004)


def test_priors_set_the_shares_and_a_class_without_rows_keeps_its_density():
    assert generate("rings", size=10_000, priors=[1, 4]).class_counts[0] == pytest.approx(
        2000, 0.07
    )
    data = generate("xor", priors=[0, 1])
    assert data.class_counts.tolist() == [0, 300]
    assert np.isfinite(class_log_densities(data.truth, [[0, 0], [1e6, 0]])).all()


def test_the_seed_decides_the_sample_and_a_larger_one_extends_it():
    small = points(generate("moons", size=50))
    np.testing.assert_allclose(points(generate("moons", size=80))[:50], small)
    assert not np.allclose(points(generate("moons", size=50, seed=1)), small)


def test_points_follow_a_dragged_source():
    data = generate("gaussians")
    moved = points(with_first_source(data, mean=(-1.1, -0.5))) - points(data)
    np.testing.assert_allclose(moved, np.outer(data.codes == 0, [0.1, 0]), atol=1e-12)
    turned = with_first_source(data, covariance=((1, 0.01), (0.01, 1)))
    assert 0 < np.abs(points(turned) - points(data)).max() < 0.03
    assert 0 < (with_first_source(data, weight=0.55).codes != data.codes).mean() < 0.06
    flat = with_first_source(data, covariance=((1, 1), (1, 1)))
    assert np.isfinite(class_log_densities(flat.truth, points(flat))).all()


def test_resampling_keeps_the_identity_and_adds_new_classes():
    data = recolour_class(rename_class(generate("fish"), 0, "trout"), 0, "#123456")
    added = Source("eel", (0, 0), ((1, 0), (0, 1)), 1)
    again = resample(data, replace(data.truth, sources=(added, *data.truth.sources)))
    assert (again.key, again.name, again.styles[:2]) == (data.key, data.name, data.styles)
    assert again.classes == ("trout", "sea bass", "eel")
    assert np.abs(points(again)[again.codes == 2]).max() < 5


@pytest.mark.parametrize(
    "bad", [{"size": -1}, {"noise": 0}, {"seed": -1}, {"priors": [1]}, {"priors": [0, 0]}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError):
        generate("xor", **bad)


def test_points_added_by_hand_survive_a_new_sample():
    data = edits.append_rows(generate("gaussians", size=50), 1, {"x": 9, "y": -9, "class": 1})
    for seed in (1, 2):
        data = resample(data, replace(data.truth, seed=seed))
    assert [column.cell(50) for column in data.columns] == [9, -9, "Class 2"] and len(data) == 51

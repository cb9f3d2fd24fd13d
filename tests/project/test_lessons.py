"""What each lesson says is checked through the engine."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_dilation, label

from tests.models.kit import painted, pane, request_for
from workbench import compare
from workbench.api import row_order
from workbench.data.edits import remove_rows, set_features
from workbench.evaluation.clusters.quality import assess
from workbench.evaluation.known_truth import population_of
from workbench.evaluation.sweeps import sweep_values, sweepable
from workbench.models.fitting import fit
from workbench.models.transforms import complete_rows
from workbench.pictures.replay import Replay
from workbench.project.lessons import lessons, open_lesson
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog

every_lesson = pytest.mark.parametrize("recipe", lessons(), ids=lambda recipe: recipe.id)


class Opened:
    """A lesson as its reader works on it. Models go by their place in the list."""

    def __init__(self, id):
        self.document, self.view = open_lesson(id)

    @property
    def data(self):
        return self.document.dataset

    def choose(self, name):
        assert f"“{name}”" in self.document.lesson.steps[1].words
        (data,) = (each for each in self.document.datasets if each.name == name)
        self.document = replace(self.document, active=data.key)

    def edit(self, data):
        self.document = self.document.with_dataset(data)

    def set(self, model, **params):
        self.document = self.document.with_params(self.document.models[model].key, params)

    def spec(self, model):
        return self.document.models[model].spec

    def fit(self, model, **params):
        return fit(request_for(self.spec(model).with_params(params), self.data))

    def picture(self, model):
        return painted(*pane(self.document, self.spec(model), (370, 230)), self.view.layers)

    def regions(self, model):
        return self.picture(model).regions.unpack()

    def wrong(self, model):
        return self.fit(model).decide(complete_rows(self.data)) != self.data.codes

    def test_error(self, model, **params):
        spec = self.spec(model).with_params(params)
        return compare([spec], self.data).models[0].error

    def excess(self, model, **params):
        population = population_of(self.data)
        answers = self.fit(model, **params).decide(population.X)
        return population.error(answers) - population.bayes_error

    def stats(self, model, **params):
        return assess(self.fit(model, **params)).stats

    def timeline(self, model):
        return Replay(self.fit(model)).timeline()

    def swept(self, model):
        """The parameter that the Curves tab sweeps first, and its values."""
        spec = self.spec(model)
        parameter = sweepable(spec, builtin_catalog()[spec.algorithm], self.data)[0]
        return parameter.name, sweep_values(spec, parameter)


def patches(regions):
    return sum(label(regions == group)[1] for group in np.unique(regions))


def bend(regions, first=0, second=1):
    """How far in pixels the border between two classes strays from a straight line."""
    border = np.argwhere((regions == first) & binary_dilation(regions == second))
    centred = border - border.mean(axis=0)
    return np.abs(centred @ np.linalg.svd(centred, full_matrices=False)[2][1]).max()


def test_there_are_twelve():
    assert [recipe.id[:2] for recipe in lessons()] == [f"{n:02}" for n in range(1, 13)]
    assert [recipe.number for recipe in lessons()] == list(range(1, 13))


@every_lesson
def test_a_lesson_fits_its_card_and_says_that_it_is_simulated(recipe):
    document, _ = open_lesson(recipe.id)
    assert max(len(step.words) for step in document.lesson.steps) <= 230
    assert 1 <= sum(entry.shown for entry in document.models) <= 4
    assert all("Simulated" in data.credit for data in document.datasets)


@every_lesson
def test_a_lesson_saves_and_reopens(recipe, tmp_path, contents):
    document, view = open_lesson(recipe.id)
    save_project(tmp_path / "lesson.pwb", document, view, Catalog())
    loaded, loaded_view = load_project(tmp_path / "lesson.pwb")
    assert (contents(loaded), loaded_view) == (contents(document), view)
    assert loaded.requests(builtin_catalog()) == document.requests(builtin_catalog())
    for before, after in zip(document.datasets, loaded.datasets, strict=True):
        assert (after.name, after.truth) == (before.name, before.truth)
        assert np.array_equal(complete_rows(after), complete_rows(before))


def test_the_prior_overrules_the_likelihood():
    lesson = Opened("01-salmon")
    is_salmon, lightness = lesson.data.codes == 0, lesson.data.column("lightness").values
    assert is_salmon.mean() == pytest.approx(0.95, abs=0.01)
    assert lightness[~is_salmon].mean() > lightness[is_salmon].mean() + 10
    assert (lesson.wrong(0) & is_salmon).sum() > 40
    assert lesson.picture(1).thresholds[-1] > lesson.picture(0).thresholds[-1] + 6
    assert lesson.test_error(1) < lesson.test_error(0) / 2

    near_52 = [[51], [52], [53]]
    assert set(lesson.fit(0).predict(near_52)) == {"sea bass"}
    assert set(lesson.fit(1).predict(near_52)) == {"salmon"}
    lesson.choose("Half and half")
    assert lesson.picture(0).thresholds == pytest.approx(lesson.picture(1).thresholds, abs=0.5)


def test_unequal_variances_give_two_thresholds():
    lesson = Opened("02-heights")

    def ratio_of_spreads():
        heights, codes = complete_rows(lesson.data), lesson.data.codes
        return heights[codes == 1].std() / heights[codes == 0].std()

    assert ratio_of_spreads() > 2
    assert [len(lesson.picture(model).thresholds) for model in (0, 1)] == [1, 2]
    assert list(lesson.fit(1).predict([[145], [165], [200]])) == ["men", "women", "men"]

    lesson.choose("Equal variances")
    assert ratio_of_spreads() == pytest.approx(1, abs=0.1)
    (linear,), (quadratic,) = lesson.picture(0).thresholds, lesson.picture(1).thresholds
    assert linear == pytest.approx(quadratic, abs=0.5)


def test_more_features_help_lda_and_ruin_the_histogram():
    lesson = Opened("03-cells")
    rows, codes = complete_rows(lesson.data), lesson.data.codes
    edges = [np.linspace(each.min(), each.max(), 9) for each in rows.T]
    first, second = (np.histogramdd(rows[codes == code], edges)[0] for code in (0, 1))
    centres = np.stack(np.meshgrid(*((e[1:] + e[:-1]) / 2 for e in edges), indexing="ij"), -1)
    clear = first != second
    assert np.array_equal(lesson.fit(0).decide(centres[clear]), (second > first)[clear])
    assert (first + second == 0).sum() > 10
    histogram, linear = lesson.test_error(0), lesson.test_error(1)
    assert linear < histogram < linear + 0.06

    lesson.edit(set_features(lesson.data, ["x1", "x2", "x3", "x4", "x5"]))
    assert len(lesson.data) == 300
    assert lesson.test_error(0) > 0.4
    assert lesson.test_error(1) < linear / 2


def test_units_move_the_nearest_means_boundary():
    lesson = Opened("04-nearest-mean")

    def sideways_travel():
        """The share of the pane's width that the boundary crosses."""
        return np.ptp((lesson.regions(0) == 0).mean(axis=1))

    millimetres, error, mistakes = complete_rows(lesson.data), lesson.test_error(0), lesson.wrong(1)
    assert sideways_travel() < 0.15
    assert error > max(0.2, 2 * lesson.test_error(1))

    lesson.choose("Length in cm")
    assert np.allclose(complete_rows(lesson.data) * (10, 1), millimetres)
    assert sideways_travel() > 0.9
    assert lesson.test_error(0) < 0.6 * error
    assert np.array_equal(lesson.wrong(1), mistakes)


def test_the_perceptron_needs_a_quadratic_basis_for_rings():
    lesson = Opened("05-perceptron")
    notes = lesson.timeline(0).notes
    assert 8 <= len(notes) <= 30
    assert all("for 1 point" in note for note in notes[1:])
    assert not lesson.wrong(0).any()

    lesson.choose("Rings")
    assert "did not converge" in lesson.fit(0).notices[0]
    assert lesson.wrong(0).mean() > 0.25
    lesson.set(0, degree=2)
    regions = lesson.regions(0)
    assert not lesson.wrong(0).any()
    assert {*regions[0], *regions[-1], *regions[:, 0], *regions[:, -1]} == {1}


def test_one_neighbour_is_too_few_and_most_points_too_many():
    lesson = Opened("06-neighbours")
    assert lesson.picture(0).true_boundary is not None
    assert not lesson.wrong(0).any()
    assert patches(lesson.regions(0)) >= patches(lesson.regions(1)) + 4
    assert lesson.test_error(0) > lesson.test_error(1) + 0.04
    assert lesson.excess(1) < lesson.excess(0) / 2

    name, values = lesson.swept(0)
    excesses = [lesson.excess(0, k=k) for k in values]
    assert (name, values[0]) == ("k", 1)
    assert max(excesses[2:6]) < excesses[0] - 0.02
    assert len(lesson.data) == 200
    lesson.set(0, k=150)
    assert lesson.test_error(0) > lesson.test_error(1) + 0.06
    assert lesson.excess(0) > lesson.excess(1) + 0.06


def test_shrinkage_turns_qda_into_lda():
    lesson = Opened("07-discriminants")
    assert bend(lesson.regions(0)) < 1.5
    assert bend(lesson.regions(1)) > 10
    assert lesson.excess(1) < lesson.excess(0) / 4
    assert lesson.test_error(1) < lesson.test_error(0) - 0.04

    assert (lesson.regions(0) != lesson.regions(1)).mean() > 0.15
    lesson.set(1, shrinkage=1.0)
    assert np.array_equal(lesson.regions(0), lesson.regions(1))


def test_the_network_learns_and_then_overtrains():
    lesson = Opened("08-network")
    assert (len(lesson.data.features), len(lesson.data.classes)) == (2, 3)
    assert [lesson.timeline(model).numbers[-1] for model in (0, 1)] == [10, 100]
    assert lesson.wrong(0).sum() > 1.7 * lesson.wrong(1).sum()
    assert lesson.excess(1) < lesson.excess(0) - 0.04

    training, validation = lesson.timeline(2).objectives.values()
    best = validation.argmin()
    assert training[-1] < 0.7 * training[best]
    assert validation[-1] > 2 * validation[best]
    # The words do not claim this, but a verdict in its favour would muddle the point.
    assert lesson.excess(2) > lesson.excess(1)
    assert lesson.test_error(2) > lesson.test_error(1)


def test_support_vectors_alone_fix_the_boundary():
    lesson = Opened("09-support-vectors")

    def supports(model):
        fitted = lesson.fit(model)
        order = row_order(fitted.pipeline(complete_rows(lesson.data)))
        return set(order[fitted.model.support])

    before = [lesson.regions(model) for model in (0, 1)]
    assert bend(before[0]) < 1.5 < 20 < bend(before[1])
    assert len(supports(1)) < 0.7 * len(supports(0))
    assert lesson.test_error(1) < lesson.test_error(0) / 2

    view = lesson.picture(0).viewport.all_centres()
    answers = [lesson.fit(model).decide(view) for model in (0, 1)]
    plain = sorted(set(range(len(lesson.data))) - supports(0) - supports(1))
    lesson.edit(remove_rows(lesson.data, np.array(plain[:10])))
    for model in (0, 1):
        assert (lesson.fit(model).decide(view) != answers[model]).mean() < 0.01
    lesson.set(1, gamma=50.0)
    assert len(supports(1)) > 0.7 * len(lesson.data)
    assert min(np.bincount(lesson.regions(1).ravel())) < 0.25 * len(view)


def test_bic_finds_the_four_gaussians():
    lesson = Opened("10-em")
    assert len(lesson.data.truth.sources) == 4
    for cluster in (0, 1):
        members = lesson.data.codes[lesson.fit(0).labels == cluster]
        assert (np.bincount(members) > 40).sum() == 2
    assert lesson.stats(1)["ari"] > 0.9
    (likelihood,) = lesson.timeline(1).objectives.values()
    assert len(likelihood) > 8 and np.diff(likelihood).min() > -1e-6

    name, values = lesson.swept(1)
    stats = {k: lesson.fit(1, k=k).stats for k in values}
    assert name == "k"
    assert min(values, key=lambda k: stats[k]["bic"]) == 4
    assert np.diff([each["log_likelihood"] for each in stats.values()]).min() > 0
    assert lesson.stats(1, k=7)["ari"] < lesson.stats(1)["ari"] - 0.1


def test_only_the_mixture_and_single_linkage_follow_long_clouds():
    lesson = Opened("11-clusterings")
    for model in (0, 1, 3):
        labels = lesson.fit(model).labels
        assert len(set(labels)) == 3
        for long_cloud in (0, 1):
            assert np.sort(np.bincount(labels[lesson.data.codes == long_cloud]))[-2] > 12
    assert lesson.stats(2)["ari"] == pytest.approx(1)
    assert lesson.stats(3, linkage="single")["ari"] == pytest.approx(1)


def test_the_ensemble_beats_each_of_its_members():
    lesson = Opened("12-errors")
    members = [str(lesson.spec(model)) for model in range(3)]
    assert lesson.spec(3).params["members"] == members
    assert population_of(lesson.data).bayes_error > 0.05
    assert min(map(lesson.excess, range(3))) > 0.025
    assert not lesson.wrong(1).any()

    assert lesson.excess(3) < 0.6 * min(map(lesson.excess, range(3)))
    red = [lesson.picture(model).excess.mean() for model in range(4)]
    assert red[3] < min(red[:3])
    assert lesson.test_error(3) < min(map(lesson.test_error, range(3))) - 0.02

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import workbench
from tests.models.kit import document_of, painted, pane
from workbench.api import Step
from workbench.data.dataset import Dataset
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.models.decisions import DecisionRule
from workbench.models.transforms import complete_rows
from workbench.pictures import replay
from workbench.pictures.drawings import Stroke
from workbench.pictures.picture import Layers
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.shown import replay_timeline
from workbench.pictures.viewport import Viewport
from workbench.project.document import Document
from workbench.registry.builtins import builtin_catalog
from workbench.registry.extensions.generators import generators_in

MOONS = generate("moons", noise=0.4)
CATALOG = builtin_catalog()


def picture_of(data, spec, axes=None, size=(320, 240), **changes):
    return painted(*pane(replace(document_of(data, axes), **changes), spec, size))


@pytest.mark.parametrize("spec", ["qda", "knn:k=1", "knn:k=5", "svm", "bayes:density=histogram"])
@pytest.mark.parametrize(
    "data", [MOONS, generate("vowels10", among=generators_in(CATALOG))], ids=["moons", "vowels"]
)
def test_a_map_agrees_with_predict_and_holds_every_point(data, spec):
    model, points = workbench.fit(spec, data), complete_rows(data)
    bounds = Document.new(data).scatter().completed().fitted_bounds()
    view = Viewport(*bounds, 701, 533)
    drawn = model.classes[workbench.decision_map(model, bounds, (701, 533))]
    assert (drawn.ravel() == model.predict(view.all_centres())).mean() >= 0.9995
    _, rows, columns = view.pixels(points)
    alone = np.bincount(rows * 701 + columns)[rows * 701 + columns] == 1
    assert (drawn[rows, columns] == model.predict(points))[alone].all()


@pytest.mark.parametrize("size", [(1, 1), (4, 2), (33, 700)])
def test_row_0_is_at_y0_at_any_size(size):
    model = workbench.fit("knn:k=1", Dataset.from_arrays([[0, -1], [0, 1]], ["low", "high"]))
    drawn = workbench.decision_map(model, (-1, 1, -3, 2), size)
    heights = -3 + (np.arange(size[1]) + 0.5) * 5 / size[1]
    assert drawn.shape == size[::-1]
    assert (model.classes[drawn] == np.where(heights < 0, "low", "high")[:, None]).all()


def test_an_island_smaller_than_a_coarse_cell_is_found():
    ring = [[0.512 + 0.006 * np.cos(a), 0.507 + 0.006 * np.sin(a)] for a in range(7)]
    data = Dataset.from_arrays([*ring, [0.512, 0.507]], [0] * 7 + [1])
    model = workbench.fit("knn:k=1,scale=none", data)
    expected = model.predict(Viewport(0, 1, 0, 1, 1024, 1024).all_centres())
    assert expected.sum() > 20
    assert (workbench.decision_map(model, (0, 1, 0, 1), (1024, 1024)).ravel() == expected).all()


def test_a_pictures_regions_are_the_decision_map():
    picture = picture_of(MOONS, "svm")
    view = picture.viewport
    bounds = view.x0, view.x1, view.y0, view.y1
    expected = workbench.decision_map(workbench.fit("svm", MOONS), bounds, (320, 240))
    assert (picture.regions.unpack() == expected).all()


def test_an_ellipse_lies_at_its_mahalanobis_distance_in_the_datas_units():
    vowels = replace(generate("vowels"), origin="table")
    rows = complete_rows(vowels)[vowels.codes == 1]
    strokes = [d for d in picture_of(vowels, "qda").drawings if isinstance(d, Stroke)]
    offsets = next(d for d in strokes if d.group == 1).positions - rows.mean(axis=0)
    squared = np.sum(offsets @ np.linalg.inv(np.cov(rows.T, bias=True)) * offsets, axis=1)
    assert np.sqrt(squared) == pytest.approx(round(squared[0] ** 0.5), rel=1e-3)


def test_one_feature_has_a_threshold_where_the_weighted_densities_cross():
    heights = generate("heights")
    values, classes = complete_rows(heights)[:, 0], heights.codes
    (threshold,) = picture_of(heights, "lda", size=(40, 20)).thresholds
    means = np.array([values[classes == each].mean() for each in (0, 1)])
    joint = norm.pdf(threshold, means, (values - means[classes]).std()) * np.bincount(classes)
    assert joint[0] == pytest.approx(joint[1], rel=1e-3)


def test_rejecting_greys_exactly_the_unsure_rows():
    unsure = workbench.fit("qda", MOONS).predict_proba(MOONS).max(axis=1) < 0.8
    picture = picture_of(MOONS, "qda", rule=DecisionRule(reject=0.8))
    assert unsure.any() and ((picture.row_groups == -1) == unsure).all()
    assert (picture.regions.unpack() == 255).any()


# With their defaults, these take seconds.
LIGHT = {"forest": "forest:trees=3", "boosting": "boosting:rounds=3"}


@pytest.mark.parametrize("algorithm", [i.id for i in CATALOG.algorithms.values() if not i.searches])
@pytest.mark.parametrize("name", ["moons", "heights", "penguins"])
def test_every_model_paints_explains_and_replays(algorithm, name):
    data = load_sample(name) if name == "penguins" else generate(name, size=60)
    request, view, viewport = pane(document_of(data), LIGHT.get(algorithm, algorithm), (80, 60))
    layers = Layers(confidence=True, excess=True)
    final = painted(request, view, viewport, layers)
    explanation = explain_probe(request, None, view, viewport, Probe(0, 0, row=5))
    assert explanation.winner == final.row_groups[5]
    if final.has_steps:
        *_, timeline = replay_timeline(request)
        first = painted(request, view, viewport, layers, step=0)
        last = painted(request, view, viewport, layers, step=len(timeline.numbers) - 1)
        assert len(first.row_groups) == len(data)
        assert (last.row_groups == final.row_groups).all()


def test_a_long_run_keeps_a_bounded_number_of_steps_with_both_ends():
    class Endless:
        def steps(self):
            return (Step(self, f"step {n}", {"n": n}) for n in range(100_000))

    timeline = replay.Replay(replace(workbench.fit("lda", MOONS), model=Endless())).timeline()
    assert len(timeline.numbers) <= 400
    assert timeline.numbers[:3] == (0, 1, 2) and timeline.numbers[-2:] == (99_998, 99_999)
    assert timeline.objectives["n"].tolist() == sorted(timeline.numbers)

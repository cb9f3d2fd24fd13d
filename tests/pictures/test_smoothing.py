"""Pictures above two features: the model's answers at the rows, and the slice through one."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from tests.models.kit import document_of, painted, pane
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.samples import load_sample
from workbench.models.resampling import Resampling
from workbench.models.transforms import complete_rows
from workbench.pictures.maps.smoothing import Vote
from workbench.pictures.picture import Layers, disagreement, draw_picture
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.viewport import Viewport
from workbench.pictures.views import Axes

IRIS, PENGUINS = load_sample("iris"), load_sample("penguins")


def vote_of(positions, answers, is_banded=(False, False)):
    return Vote(positions, answers, is_banded, np.ones(len(answers)))


def at_rows(picture, view):
    _, rows, columns = picture.viewport.pixels(view.positions)
    return picture.regions.unpack()[rows, columns]


@pytest.mark.parametrize("shown_share", [0.0, 0.3, 1.0])
def test_left_out_rows_agree_at_least_as_often_as_with_one_colour(shown_share):
    lost = won = 0
    for seed in range(8):
        x, y, hidden = np.random.default_rng(seed).normal(size=(3, 600))
        positions = np.column_stack([1e6 * np.exp(x), y.round()])
        answers = (shown_share * x + (1 - shown_share) * hidden > 0.3).astype(int)
        ours = vote_of(positions[:300], answers[:300]).decide(positions[300:]) == answers[300:]
        plain = answers[300:] == np.bincount(answers[:300]).argmax()
        lost, won = lost + (plain & ~ours).sum(), won + (ours & ~plain).sum()
    assert (lost - won) / 2400 < 0.01  # The standard error of either share.
    assert won > 10 * lost or shown_share < 1


def test_it_is_strong_where_rows_agree_pale_where_mixed_and_blank_where_there_are_none():
    positions = np.random.default_rng(0).uniform(size=(2000, 2))
    answers = np.where(positions[:, 0] < 0.5, 0, np.arange(2000) % 2 + 1)
    agreed, mixed, empty = vote_of(positions, answers).strength(
        np.array([[0.2, 0.5], [0.8, 0.5], [2.0, 0.5]])
    )
    assert agreed > 0.9 and 0.1 < mixed < 0.4 and empty < 0.01


def test_a_rare_category_is_not_outvoted_and_row_order_settles_nothing():
    random = np.random.default_rng(0)
    positions = np.column_stack(
        [np.repeat([0, 1, 2], [494, 18, 494]), random.integers(3, size=1006)]
    )
    answers = np.where(positions[:, 0] == 1, 2, random.integers(2, size=1006))
    order, grid = random.permutation(1006), Viewport(-0.5, 2.5, -1, 3, 9, 20).all_centres()
    first, second = (vote_of(positions[o], answers[o], (True, False)) for o in (order, order[::-1]))
    assert ((first.decide(grid) == 2) == (grid[:, 0].round() == 1)).all()
    assert (first.strength(grid) == second.strength(grid)).all()


@pytest.mark.parametrize(
    ("data", "spec", "axes"),
    [
        (IRIS, "lda", Axes()),
        (IRIS, "agglomerative", Axes()),
        (edits.take_rows(PENGUINS, PENGUINS.codes != 0), "knn", Axes(x="island", y="body_mass_g")),
    ],
)
def test_decision_map_is_the_canvas(data, spec, axes):
    request, view, viewport = pane(document_of(data, axes), spec, (160, 120))
    picture, model = painted(request, view, viewport), workbench.fit(spec, data)
    bounds = viewport.x0, viewport.x1, viewport.y0, viewport.y1
    drawn = workbench.decision_map(model, bounds, (160, 120), view.names if axes.x else ())
    assert picture.kind == "smoothed" and (model.codes[drawn] == picture.regions.unpack()).all()
    assert (at_rows(picture, view) == picture.row_groups).mean() > 0.75


def test_decision_map_names_axes_that_are_no_features():
    with pytest.raises(workbench.InputError, match="species"):
        workbench.decision_map(workbench.fit("lda", PENGUINS), (0, 1, 0, 1), (9, 9), ["species"])


def test_a_slice_changes_only_the_two_shown_values_of_the_probed_row():
    request, view, viewport = pane(document_of(IRIS), "lda", (40, 30))
    *_, picture = draw_picture(request, None, view, viewport, Layers(), 70)
    X = complete_rows(IRIS)
    changed = np.tile(X[70], (1200, 1))
    changed[:, :2] = viewport.all_centres()
    expected = LinearDiscriminantAnalysis().fit(X, IRIS.codes).predict(changed)
    assert picture.kind == "slice" and (picture.regions.unpack().ravel() == expected).all()
    for pixel in np.unique(expected, return_index=True)[1]:
        probe = Probe(*changed[pixel, :2], 70, is_moved=True)
        assert explain_probe(request, None, view, viewport, probe).winner == expected[pixel]


@pytest.mark.parametrize(
    "axes",
    [Axes(only=True), Axes("principal", only=True), Axes(x="sex", y="island", only=True)],
    ids=["numbers", "principal", "categories"],
)
def test_training_on_the_axes_makes_the_picture_exact(axes):
    request, view, viewport = pane(document_of(PENGUINS, axes), "qda")
    picture = painted(request, view, viewport)
    assert picture.kind == "exact" and (at_rows(picture, view) == picture.row_groups).mean() > 0.99


def test_a_model_that_found_other_axes_is_not_called_exact():
    document = replace(
        document_of(IRIS, Axes("principal", only=True)), protocol=Resampling("holdout")
    )
    assert painted(*pane(document, "lda")).kind == "smoothed"
    assert painted(*pane(document_of(IRIS), "lda:best_pair=1")).kind == "smoothed"


def test_models_disagree_only_near_rows():
    pictures = [painted(*pane(document_of(IRIS), spec)) for spec in ("lda", "nearest-mean")]
    differs = pictures[0].regions.unpack() != pictures[1].regions.unpack()
    assert 0 < disagreement(pictures).sum() < differs.sum()


def test_rows_stay_in_their_categories_bands_and_can_be_drawn_and_moved_there():
    flag = Column.of_numbers("tagged", np.arange(len(PENGUINS)) % 2)
    document = document_of(edits.with_column(PENGUINS, flag), Axes(x="sex", y="tagged"))
    scatter, sex = document.scatter().completed(), PENGUINS.column("sex")
    across, up = scatter.view.levels
    assert across.names == (*sex.levels, "(missing)") and up.names == ("0", "1")
    assert (scatter.positions.round() == np.column_stack([sex.values % 3, flag.values])).all()
    assert len(np.unique(scatter.positions, axis=0)) == len(PENGUINS)
    drawn = scatter.with_points(np.array([[1.2, -0.3], [9.0, 0.8]]), 0)
    cells = [[drawn.column(name).cell(row) for name in ("sex", "tagged")] for row in (-2, -1)]
    assert cells == [[sex.levels[1], 0], [None, 1]]
    assert scatter.with_moved(np.array([0]), np.array([0, 1.0])).column("tagged").cell(0) == 1


def test_a_number_and_a_category_are_two_features():
    colour = Column.of_texts("colour", ["red", "green", "blue"] * 4)
    data = edits.with_column(Dataset.from_arrays(np.arange(12), ["u", "v", "v"] * 4), colour)
    request, view, viewport = pane(document_of(data), "knn:k=1")
    picture = painted(request, view, viewport)
    assert picture.kind == "exact" and (at_rows(picture, view) == data.codes).all()


def test_rows_that_share_a_rating_are_spread_around_it_and_keep_it_when_moved():
    X = np.random.default_rng(0).integers([1, -2, 0], [6, 3, 99], (200, 3)).astype(float)
    X[7, 0] = np.nan
    scatter = document_of(Dataset.from_arrays(X, X[:, 1] > 0), Axes()).scatter().completed()
    assert len(np.unique(scatter.positions, axis=0)) == 200
    assert (scatter.positions.round() == np.nan_to_num(X[:, :2], nan=6)).all()
    assert scatter.fitted_bounds()[:3] == (0.5, 6.5, -2.5)
    moved = scatter.with_moved(np.array([0]), np.zeros(2))
    assert [moved.column(name).cell(0) for name in ("x1", "x2")] == list(X[0, :2])

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

import workbench
from tests.models.kit import document_of, painted, pane
from workbench import api
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.samples import load_sample
from workbench.models.transforms import complete_rows
from workbench.pictures import projections
from workbench.pictures.picture import Layers
from workbench.pictures.positions import View
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.projections import declared_view
from workbench.pictures.views import COMPUTED_VIEWS, Axes
from workbench.registry.builtins import builtin_catalog

WINE = load_sample("wine")


def ranks(data):
    return View(("First", "Second"), 1.0 * complete_rows(data)[:, :2].argsort(0).argsort(0))


@pytest.fixture
def ranked(monkeypatch):
    """A document on axes from which there is no way back to a row."""
    monkeypatch.setitem(COMPUTED_VIEWS, "ranks", ("Ranks", ranks))
    return document_of(WINE, Axes("ranks"))


@pytest.mark.parametrize("rows", [178, 9])
def test_principal_axes_are_scikit_learns(rows):
    data = edits.take_rows(WINE, np.arange(rows))
    expected = PCA(2).fit_transform(scale(complete_rows(data)))
    assert np.abs(Axes("principal").resolved(data).view(data).positions) == pytest.approx(
        np.abs(expected)
    )


@pytest.mark.parametrize("width", [30, 2000])
@pytest.mark.parametrize(("gap", "least", "most"), [(0.0, 0.0, 0.68), (1.5, 0.9, 1.0)])
def test_discriminant_axes_part_the_classes_only_if_they_differ(width, gap, least, most):
    X, y = np.random.default_rng(0).normal(size=(60, width)), np.arange(60) % 2
    X[:, :30] += gap * y[:, None]
    positions = projections.discriminant_view(Dataset.from_arrays(X, y)).positions
    assert least <= LinearDiscriminantAnalysis().fit(positions, y).score(positions, y) <= most


def test_t_sne_keeps_neighbours_together_beyond_its_sample():
    info = builtin_catalog().extension(api.View, "tsne")
    view = declared_view(replace(info, declared=replace(info.declared, max_rows=50)), WINE)
    assert view.plane is None and "50" in view.note
    assert cross_val_score(KNeighborsClassifier(), view.positions, WINE.codes).mean() > 0.85
    same = document_of(Dataset.from_arrays(np.ones((9, 3))), Axes("tsne"))
    assert "four different rows" in same.scatter().completed().problem


@pytest.mark.parametrize("spec", ["lda", "svm", "kmeans", "agglomerative"])
def test_without_a_plane_the_answers_at_the_rows_are_smoothed(ranked, spec):
    request, view, viewport = pane(ranked, spec)
    assert view.plane is None and (view.positions == ranks(WINE).positions).all()
    picture, model = (
        painted(request, view, viewport, Layers(confidence=True)),
        workbench.fit(spec, WINE),
    )
    expected = model.labels if model.is_clusterer else model.decide(complete_rows(WINE))
    assert (picture.row_groups == expected).all()
    assert picture.kind == "smoothed" and set(picture.regions.unpack().flat) == set(expected)
    assert len(picture.drawings) == (spec == "agglomerative")  # Its tree needs no plane.
    on_row, beside = (
        explain_probe(request, None, view, viewport, Probe(3, 4, row)) for row in (100, None)
    )
    assert (on_row.winner, beside.winner) == (expected[100], None)


def test_without_a_plane_points_cannot_be_drawn_or_moved(ranked):
    scatter = ranked.scatter().completed()
    with pytest.raises(InputError, match="Table tab"):
        scatter.with_points(np.zeros((1, 2)), 0)
    with pytest.raises(InputError, match="Table tab"):
        scatter.with_moved(np.array([0]), np.ones(2))


def test_without_a_plane_old_rows_stay_put_until_the_new_view_comes(ranked):
    before = ranked.scatter().completed()
    edited = edits.append_rows(edits.remove_rows(ranked.dataset, np.array([0])), 1, {})
    waiting = ranked.with_dataset(edited).scatter().following(before)
    assert waiting.is_pending and (waiting.positions[:-1] == before.positions[1:]).all()
    assert np.isnan(waiting.positions[-1]).all() and np.isfinite(waiting.fitted_bounds()).all()
    assert (waiting.completed().positions == ranks(edited).positions).all()

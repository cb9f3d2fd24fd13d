import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import workbench
from tests.models.kit import document_of, painted, pane
from workbench.data import edits
from workbench.data.errors import InputError
from workbench.data.samples import load_sample
from workbench.models.transforms import complete_rows
from workbench.pictures.picture import Layers
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.views import COMPUTED_VIEWS, Axes, View

WINE = load_sample("wine")


def ranks(data):
    return View(("First", "Second"), 1.0 * complete_rows(data)[:, :2].argsort(0).argsort(0))


@pytest.fixture
def ranked(monkeypatch):
    """A document on axes from which there is no way back to a row."""
    monkeypatch.setitem(COMPUTED_VIEWS, "ranks", ("Ranks", ranks))
    return document_of(WINE, Axes("ranks"))


def test_principal_axes_are_scikit_learns():
    expected = PCA(2).fit_transform(scale(complete_rows(WINE)))
    assert np.abs(Axes("principal").resolved(WINE).view(WINE).positions) == pytest.approx(
        np.abs(expected)
    )


@pytest.mark.parametrize("spec", ["lda", "svm", "kmeans", "agglomerative"])
def test_without_a_plane_a_model_answers_at_the_rows_alone(ranked, spec):
    request, view, viewport = pane(ranked, spec)
    assert view.plane is None and (view.positions == ranks(WINE).positions).all()
    picture, model = (
        painted(request, view, viewport, Layers(confidence=True)),
        workbench.fit(spec, WINE),
    )
    expected = model.labels if model.is_clusterer else model.decide(complete_rows(WINE))
    assert (picture.row_groups == expected).all()
    assert picture.regions is None and picture.uncertainty is None
    assert len(picture.drawings) == (spec == "agglomerative")  # Its tree needs no plane.
    on_row, beside = (
        explain_probe(request, None, view, viewport, Probe(3, 4, row)) for row in (100, None)
    )
    assert (on_row.winner, beside.winner) == (expected[100], -1)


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

"""The room for steps that are not built yet, shown with one that selects features."""

from dataclasses import replace

import numpy as np
import pytest

import workbench
from tests.models.kit import document_of, painted, pane, request_for
from workbench.api import Units
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import set_features, with_column
from workbench.evaluation.clusters.quality import cluster
from workbench.models import fitting, transforms
from workbench.models.pipeline import Take
from workbench.pictures import shown
from workbench.pictures.picture import Layers
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.views import Axes
from workbench.registry.builtins import builtin_catalog

y = np.arange(40) % 2
X = np.random.default_rng(0).normal(size=(40, 3)) * [5, 1, 2] + np.outer(y, [0, 2, 3])
DATA = with_column(Dataset.from_arrays(X, y), Column.of_texts("side", ["l", "l", "m", "r"] * 10))
WITHOUT = set_features(DATA, ["x2", "x3", "side"])


def drop_first(rows):
    step = Take(np.arange(1, len(rows.names)))
    return step, replace(
        rows,
        X=step.forward(rows.X),
        names=rows.names[1:],
        categories=tuple(range(span.start - 1, span.stop - 1) for span in rows.categories),
        units=Units(rows.units.offset[1:], rows.units.factor[1:]),
        weights=1.0 + rows.classes,
    )


@pytest.fixture(autouse=True)
def _selecting(monkeypatch):
    """Models of `DATA` drop x1, and so must equal those of `WITHOUT`, which have no such step."""

    def learners(scale, projection, width, categories_as):
        usual = transforms.learners(scale, projection, width, categories_as)
        return [*usual, drop_first] if width == 6 else usual

    monkeypatch.setattr(fitting, "learners", learners)
    monkeypatch.setattr(shown, "_latest", {})


def test_the_model_is_told_of_the_weights_and_the_categories():
    fitted, plain = workbench.fit("lda", DATA), workbench.fit("lda", WITHOUT)
    training = fitted.model.training
    assert not fitted.pipeline.has_inverse and plain.pipeline.has_inverse
    assert (training.weights == 1 + y).all() and plain.model.training.weights is None
    assert training.categories == plain.model.training.categories == (range(2, 5),)
    assert training.feature_names[:2] == ("x2", "x3")
    assert training.units.to_data(training.X)[:, :2] == pytest.approx(X[:, 1:])


@pytest.mark.parametrize("spec", ["qda", "knn:k=auto", "ensemble"])
def test_scores_are_those_of_the_selected_features(spec):
    ours, expected = (workbench.compare(spec, data, folds=2).models[0] for data in (DATA, WITHOUT))
    assert ours.failure is None and ours.confusion == expected.confusion
    assert ours.log_loss == pytest.approx(expected.log_loss)


def test_centres_are_the_clusters_means_in_every_feature():
    found, expected = (cluster(request_for("kmeans:k=2", data)) for data in (DATA, WITHOUT))
    assert (found.labels == expected.labels).all() and found.centres.shape == (2, 6)
    for label, centre in enumerate(found.centres):
        assert centre[:3] == pytest.approx(X[found.labels == label].mean(axis=0))


@pytest.mark.parametrize("algorithm", builtin_catalog().algorithms)
def test_every_model_paints_and_explains(algorithm):
    def seen(data):
        request, view, viewport = pane(document_of(data, Axes(x="x2", y="x3")), algorithm, (24, 16))
        picture = painted(request, view, viewport, Layers(confidence=True))
        winner = explain_probe(request, None, view, viewport, Probe(1, 1)).winner
        return (
            picture.row_groups.tolist(),
            picture.regions and picture.regions.unpack().tolist(),
            winner,
        )

    assert seen(DATA) == seen(WITHOUT)


def test_a_member_is_told_of_the_weights_and_the_categories():
    ensemble = workbench.fit("ensemble:members=lda", DATA).model
    training = ensemble.members[0].fitted.model.training
    assert (training.weights == 1 + training.y).all() and training.categories == (range(2, 5),)

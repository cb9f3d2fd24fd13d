import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from tests.models.kit import document_of, painted, pane, request_for
from workbench.cli import main, running
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.samples import load_sample
from workbench.models.fitting import fit
from workbench.models.pairs import best_pairs, rank_pairs
from workbench.models.resampling import Resampling
from workbench.pictures.views import Axes, telling_axes
from workbench.project.changes import rename_column
from workbench.project.document import ViewState
from workbench.project.script import Files, python_script
from workbench.project.storage import save_project
from workbench.registry.builtins import builtin_catalog

X_NOISE = np.random.default_rng(0).normal(size=(40, 500))
NOISE = Dataset.from_arrays(X_NOISE, [0, 1] * 20)


def test_a_crossed_pair_is_found_whatever_the_units():
    X = np.random.default_rng(0).normal(size=(5000, 8))
    y = X[:, 2] * X[:, 5] > 0
    X[:, 2], X[:, 5], X[:, 0], X[::50, 1] = X[:, 2] * 1e-9, X[:, 5] + 1e9, 7, np.nan
    best, second = best_pairs(Dataset.from_arrays(X, y))[:2]
    assert best[:2] == ("x3", "x6") and best[2] > 0.9 > 0.6 > second[2]


def test_the_score_is_the_balanced_accuracy_of_gaussians():
    y = np.repeat([0, 1], [300, 100])
    X = (
        np.random.default_rng(1).normal(size=(400, 2)) @ [[1, 0.5], [0, 1]] * (1 + y[:, None])
        + y[:, None]
    )
    fits = [
        stats.multivariate_normal(X[y == k].mean(0), np.cov(X[y == k].T, ddof=0)) for k in (0, 1)
    ]
    right = np.argmax([fit.pdf(X) for fit in fits], axis=0) == y
    expected = (right[y == 0].mean() + right[y == 1].mean()) / 2
    assert best_pairs(Dataset.from_arrays(X, y))[0][2] == pytest.approx(expected, abs=0.006)


def test_there_are_no_pairs_without_two_classes_and_two_features():
    assert best_pairs(Dataset.from_arrays([[1, 2], [3, 4]])) == []
    assert best_pairs(Dataset.from_arrays([1, 2], ["u", "v"])) == []
    assert best_pairs(Dataset.empty_drawing()) == []


def test_a_category_can_be_one_of_the_pair():
    random = np.random.default_rng(0)
    X, shade = random.normal(size=(400, 4)), random.choice(["dark", "mid", "pale"], 400)
    data = Dataset.from_arrays(X, (shade == "mid") | (X[:, 2] > 0.5))
    axes = telling_axes(edits.with_column(data, Column.of_texts("shade", shade.tolist())))
    assert axes == Axes("features", "x3", "shade", rank=1, ranked_for="class")


def test_noise_does_not_open_on_the_pair_that_flatters_it():
    ranking = rank_pairs(NOISE)
    assert ranking.pairs[0].score > 0.8 and not ranking.holds
    assert telling_axes(NOISE) == Axes("principal")


def test_a_fit_picks_its_pair_from_its_own_rows_and_takes_whole_rows():
    rows = np.arange(20)
    model = fit(request_for("lda:best_pair=2", NOISE), rows)
    assert (
        model.features
        == best_pairs(edits.take_rows(NOISE, rows))[1][:2]
        != best_pairs(NOISE)[1][:2]
    )
    shown = X_NOISE[:, [int(name[1:]) - 1 for name in model.features]]
    expected = LinearDiscriminantAnalysis().fit(shown[rows], NOISE.codes[rows]).predict(shown)
    assert (model.predict(X_NOISE) == expected).all()


def test_training_on_a_pair_that_we_picked_promises_nothing_on_noise(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)
    (x, y, _), project, out = best_pairs(NOISE)[0], tmp_path / "noise.pwb", tmp_path / "out.json"
    document = document_of(NOISE, Axes("features", x, y, True, 1, "class"))
    document = replace(document, protocol=Resampling(folds=4))
    assert painted(*pane(document, "qda", (40, 30))).kind == "exact"
    save_project(project, document, ViewState(), builtin_catalog())
    exec(python_script(document, builtin_catalog(), Files({}, project)), made := {})
    (score,) = made["comparison"].models
    assert score.train_error < 0.2 and score.error > 0.35
    for typed in ([], ["-m", "qda"]):
        assert main(["compare", str(project), *typed, "--json", "-o", str(out)]) == 0
        assert json.loads(out.read_text("utf-8"))["models"][0]["error"] == score.error


def test_a_pair_stays_ours_until_it_or_the_class_changes():
    penguins = load_sample("penguins")
    document = document_of(penguins, telling_axes(penguins))
    assert (
        rename_column(document, "species", "kind").active_axes.rank == document.active_axes.rank > 0
    )
    for name, role in (("sex", "class"), (document.active_axes.x, "ignored")):
        assert not document.with_dataset(
            edits.set_role(document.dataset, name, role)
        ).active_axes.rank


def test_clusters_of_a_pair_are_those_of_its_two_columns():
    iris = load_sample("iris")
    two = edits.set_features(iris, best_pairs(iris)[0][:2])
    assert (
        workbench.fit("kmeans:best_pair=1", iris).labels == workbench.fit("kmeans", two).labels
    ).all()

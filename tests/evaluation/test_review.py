from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from workbench import Dataset
from workbench.data.column import Column
from workbench.data.edits import set_values, take_rows
from workbench.evaluation.predictions import predict
from workbench.models.request import FitRequest
from workbench.project.document import Document, ViewState
from workbench.project.storage import load_project, save_project
from workbench.registry.discovery import catalog_for
from workbench.registry.spec import ModelSpec


def blobs(size, gap, classes=2, seed=0):
    y = np.arange(size) % classes
    return np.random.default_rng(seed).normal(size=(size, 2)) + gap * np.eye(3)[y, :2], y


@pytest.mark.parametrize("specs", [["lda", "knn", "nearest-mean"], ["perceptron"]])
def test_planted_label_noise_is_found(specs):
    X, y = blobs(240, 7, classes=3)
    planted = np.arange(5, 240, 22)
    noisy = y.copy()
    noisy[planted] = (y[planted] + 1) % 3
    result = workbench.compare(specs, Dataset.from_arrays(X, noisy), folds=3, repeats=2)
    found = workbench.errors(result).suspects
    assert sorted(each.row for each in found) == planted.tolist()
    assert all((int(s.label), int(s.answer)) == (noisy[s.row], y[s.row]) for s in found)


def test_suspects_of_a_test_set_are_its_rows_and_rarity_alone_makes_none():
    X, y = blobs(600, 1)
    kept = (y == 0) | (np.arange(600) < 40)
    new, labels = blobs(200, 1, seed=1)
    test, data = Dataset.from_arrays(new, labels), Dataset.from_arrays(X[kept], y[kept])
    found = workbench.errors(workbench.compare("lda", data, test=test)).suspects
    rare = LinearDiscriminantAnalysis().fit(X[kept], y[kept]).predict_proba(new)[:, 1]
    listed = [each for each in found if each.label == "1"]
    rows = [each.row for each in listed]
    assert [each.probability for each in listed] == pytest.approx(np.sort(rare[rows]), abs=0.002)
    assert 0 < len(rows) < np.sum((labels == 1) & (rare < 0.2))
    assert rare[rows].max() < y[kept].mean()


@pytest.mark.parametrize("specs", [["lda", "knn"], ["perceptron"]])
def test_rows_to_label_lie_along_the_boundary_and_not_all_in_one_spot(specs):
    random = np.random.default_rng(0)
    X = np.vstack([random.uniform(-3, 3, (500, 2)), random.normal(0, 0.001, (200, 2))])
    y = np.where(np.arange(700) < 100, X[:, 0] > 0, np.nan)
    found = workbench.errors(workbench.compare(specs, Dataset.from_arrays(X, y), folds=2))
    rows = np.array([each.row for each in found.worth_labelling])
    assert len(set(rows)) == 20 and rows.min() >= 100 and np.sum(rows >= 500) <= 1
    assert np.abs(X[rows, 0]).mean() < 0.5 and np.ptp(X[rows, 1]) > 4


def customers(size, seed):
    random = np.random.default_rng(seed)
    height = random.normal(170, 10, size)
    columns = (
        Column.of_numbers("height", height),
        Column.of_numbers("reach", height + random.normal(0, 2, size)),
        Column.of_numbers("income", random.lognormal(10, 1, size)),
        Column.of_numbers("visits", random.choice([0, 1, 2, np.nan], size)),
        Column.of_texts("plan", random.choice(["basic", "full"], size).tolist()),
        Column.of_texts("town", [f"t{n}" for n in random.zipf(1.8, size)]),
        Column.of_texts("left", random.choice(["no", "yes"], size).tolist(), "class"),
    )
    return Dataset("customers", columns)


@pytest.mark.parametrize("size", [200, 2000])
def test_few_rows_from_the_same_source_are_unusual(size):
    models = (workbench.fit("nearest-mean", customers(size, seed)) for seed in range(2, 7))
    flags = [flag for model in models for flag in workbench.unusual(model, customers(1000, 1))]
    assert np.mean([flag is not None for flag in flags]) <= 0.01


def test_a_flag_names_the_odd_column():
    new = customers(6, 1)
    changes = [{"income": 1e9}, {"height": 17}, {"plan": 2}, {"reach": np.nan}]
    for row, change in enumerate([*changes, {"height": 155, "reach": 185}]):
        new = set_values(new, np.array([row]), change)
    plan = replace(new.column("plan"), levels=("basic", "full", "gold"))
    new = Dataset("new", tuple(plan if c.name == "plan" else c for c in reversed(new.columns)))
    *plain, odd, usual = workbench.unusual(workbench.fit("nearest-mean", customers(800, 0)), new)
    assert plain == [
        "income: far above training",
        "height: far below training",
        "plan: new category",
        "reach: missing",
    ]
    assert odd in ("height: odd given the rest", "reach: odd given the rest") and usual is None


@pytest.mark.parametrize("units", [1, 1e-12, 1e12])
def test_a_row_between_two_clusters_is_unusual_in_any_units(units):
    X, y = blobs(300, 20)
    model = workbench.fit("kmeans:k=2", Dataset.from_arrays(X * [units, 1], y))
    flags = workbench.unusual(model, Dataset.from_arrays([[10 * units, 10], [20 * units, 0]]))
    assert "odd given the rest" in flags[0] and flags[1] is None


@pytest.mark.parametrize("rows", [np.ones((2, 1)), np.ones((30, 2)), np.full((30, 1), np.nan)])
def test_training_rows_with_no_variety_flag_none_of_their_own(rows):
    data = Dataset.from_arrays(rows, np.arange(len(rows)) % 2)
    model = workbench.fit("knn", data)
    assert workbench.unusual(model, data) == [None] * len(rows)
    assert workbench.unusual(model, take_rows(data, np.arange(0))) == []


def test_answers_are_never_learned_from_or_tested_on_even_after_saving(tmp_path):
    data, spec = Dataset.from_arrays(*blobs(40, 3)), ModelSpec("lda")
    catalog = catalog_for([spec])
    scored = predict(FitRequest(spec, data, catalog), data).as_classes(data, "LDA", data.styles)
    assert scored.column("class").role == "ignored"
    save_project(tmp_path / "a.pwb", Document.new(scored), ViewState(), catalog)
    scored = load_project(tmp_path / "a.pwb")[0].dataset
    with pytest.raises(workbench.InputError, match="answers from LDA"):
        workbench.fit("lda", scored)
    with pytest.raises(workbench.InputError, match="a model's answers"):
        workbench.compare("lda", data, test=scored)


def test_contrast_takes_indexes_or_a_mask():
    X, y = blobs(60, 5)
    data = Dataset.from_arrays(X)
    found = workbench.contrast(data, y == 0)
    assert [each.trait for each in found] == ["high x1", "low x2"]
    assert workbench.contrast(data, range(0, 60, 2)) == found and not workbench.contrast(data, [])
    with pytest.raises(workbench.InputError, match="not rows"):
        workbench.contrast(data, [60])

"""What holds for every built-in model, on ordinary and on awkward input."""

import dataclasses
import re
import subprocess
import sys
import tracemalloc
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import workbench
from workbench.api import Contours, Hatch
from workbench.api.conformance import assert_conforms
from workbench.jobs.errors import Refused
from workbench.registry.builtins import builtin_catalog
from workbench.registry.loading import load_algorithm
from workbench.registry.spec import ModelSpec

pytestmark = pytest.mark.filterwarnings("error")

MODULES = [
    point.value
    for point in entry_points(group="pattern_workbench")
    if point.value.startswith("workbench_builtin.")
]
ALGORITHMS = list(map(load_algorithm, builtin_catalog().algorithms.values()))
CLASSIFIERS = [
    "nearest-mean",
    "lda",
    "qda",
    "bayes",
    "bayes:density=histogram",
    "bayes:density=parzen",
    "knn:k=1",
    "knn:k=4,metric=mahalanobis",
    "svm",
    "svm:kernel=linear",
    "svm:kernel=poly,degree=5",
    "perceptron",
    "perceptron:rule=single,degree=3,max_updates=2500",
    "mlp",
    "mlp:hidden=6x4,activation=relu,optimiser=backprop,epochs=15,early_stopping=true",
    "logreg:C=100",
    "cart",
    "forest:trees=5,thresholds=random",
    "boosting:rounds=4,learning_rate=1,feature_share=1",
    "gmm-bayes",
    "gmm-bayes:covariance=tied,prior_points=0",
    "ensemble:members=lda+svm+bayes,weights=learned",
    "ensemble:weights=confidence",
]
CLUSTERERS = [
    "kmeans",
    "kmeans:init=random",
    "kmeans:init=manual",
    "kmeans:init=poor",
    "fuzzy",
    "fuzzy:m=1.01",
    "gmm",
    "gmm:covariance=spherical,init=poor",
    "agglomerative",
    "agglomerative:linkage=centroid",
    "divisive",
    "hdbscan",
    "hdbscan:min_cluster_size=2,selection=finest,metric=manhattan,allow_one=true",
]
# With their defaults, these take seconds.
LIGHT = {"forest": {"trees": 2}, "boosting": {"rounds": 2}, "best": {"effort": "quick"}}
# Each is in an order in which the second class appears early.
AWKWARD = {
    "first clicks": ([[-4, -3], [3, 2], [-3, -2], [2, 4], [-2, -4], [4, 3]], [0, 1, 0, 1, 0, 1]),
    "two lines": ([[0, 0], [0, 9], [1, 0], [1, 9], [2, 0], [2, 9]], [0, 1, 0, 1, 0, 1]),
    "stacks": ([[0.1, 0.1], [7, 7]] * 3, [0, 1] * 3),
    "mixed scales": ([[-3e-9, 1e9], [3e-9, 1e9], [-2e-9, 5e9], [2e-9, 5e9]], [0, 1, 0, 1]),
    "a constant": ([[0.1, 1, 5], [0.1, 8, 5], [0.1, 2, 5], [0.1, 20, 5]], [0, 1, 0, 2]),
    "one feature": ([[1], [9], [2], [8]], [0, 1, 0, 1]),
    "one spot": ([[0.3, 0.3]] * 3, [0, 1, 0]),
}


def is_finite(value):
    if isinstance(value, np.ndarray | float):
        return np.isfinite(value).all()
    return True


def exercise(model, X):
    """Call everything that the model offers, near the data and far away."""
    ones = np.ones((1, X.shape[1]))
    probes = np.vstack([X[:6], X.mean(axis=0) + 0.123, 1e8 * ones, -1e300 * ones])
    if hasattr(model, "predict"):
        predicted = model.predict(probes)
    else:
        predicted = [model.explain(x).winner for x in probes]
        assert predicted[: min(len(X), 6)] == list(model.labels[:6])
    for ability in ("predict_proba", "memberships", "scores", "log_densities"):
        if hasattr(model, ability):
            table = getattr(model, ability)(probes)
            assert np.isfinite(table).all()
            if ability != "log_densities":
                assert np.allclose(table[np.arange(len(table)), predicted], table.max(axis=1))
            if ability in ("predict_proba", "memberships"):
                assert np.allclose(table.sum(axis=1), 1)
    for x in probes[-3:]:
        explanation = model.explain(x)
        assert 0 < len(explanation.rows) <= 30
        for step in (*explanation.workings, explanation):
            assert all(len(row.cells) == len(step.columns) for row in step.rows)
            assert all(is_finite(cell) for row in step.rows for cell in row.cells)
    for mark in getattr(model, "marks", list)():
        assert all(is_finite(getattr(mark, field.name)) for field in dataclasses.fields(mark))
        if isinstance(mark, Contours | Hatch):
            assert np.isfinite(mark.function(probes)).all()
    assert not re.search(r"\b(nan|inf)\b", " ".join(getattr(model, "equations", list)()))
    assert all(map(is_finite, getattr(model, "stats", {}).values()))


@pytest.mark.parametrize("spec", CLASSIFIERS + CLUSTERERS)
def test_every_stage_of_an_awkward_drawing_works(fit, spec):
    for X, y in AWKWARD.values():
        for count in range(1 if spec in CLUSTERERS else 2, len(X) + 1):
            model = fit(spec, X[:count], y[:count]).model
            exercise(model, model.training.X)


@pytest.mark.parametrize(
    "spec", [s for s in CLASSIFIERS if not re.search("k=4|backprop|confidence", s)]
)
def test_every_stage_of_a_clean_drawing_has_no_mistakes(fit, spec):
    for name, (X, y) in AWKWARD.items():
        for count in range(2, len(X) + 1) if name != "one spot" else ():
            assert list(fit(spec, X[:count], y[:count]).predict(X[:count])) == y[:count], name


@pytest.mark.parametrize("spec", CLASSIFIERS + CLUSTERERS)
def test_explanations_and_tables_agree_with_predictions(fit, spec, blobs, around):
    model = fit(spec, *blobs).model
    exercise(model, model.training.X)
    if hasattr(model, "predict"):
        points = around(model.training.X)
        predicted = model.predict(points)
        assert [model.explain(x).winner for x in points[:25]] == list(predicted[:25])
        for ability in {"predict_proba", "memberships", "scores"} & set(dir(model)):
            assert (getattr(model, ability)(points).argmax(axis=1) == predicted).all()


@pytest.mark.parametrize("spec", CLASSIFIERS + CLUSTERERS)
def test_the_seed_repeats_and_the_last_step_is_the_model(fit, spec, blobs, around):
    first, second = fit(spec, *blobs).model, fit(spec, *blobs).model
    points = around(first.training.X)

    def answers(model):
        return model.predict(points) if hasattr(model, "predict") else model.labels

    assert (answers(first) == answers(second)).all()
    if hasattr(first, "steps"):
        steps = list(first.steps())
        assert len(steps) > 1 and steps[-1].model is first
        assert len({tuple(step.objective) for step in steps}) == 1
        exercise(steps[0].model, first.training.X)


@pytest.mark.parametrize(
    "spec", [*CLASSIFIERS, *CLUSTERERS, "knn", "knn:metric=hamming", "knn:k=auto"]
)
def test_shuffling_rows_that_are_full_of_ties_changes_nothing(fit, spec):
    rng = np.random.default_rng(0)
    X = rng.integers([4, 3, 2], size=(45, 3)) * [0.1, 7, 1]
    y = np.array(["c", "a", "b"])[(np.arange(45) // 15 + (X[:, 0] > 0.15)) % 3]
    X[::11, 1:], order = np.nan, rng.permutation(45)
    first, second = fit(spec, X, y), fit(spec, X[order], y[order])
    if first.is_clusterer:
        assert adjusted_rand_score(first.labels[order], second.labels) == 1
    else:
        assert (first.predict(X) == second.predict(X)).all()
        assert first.scores(first.encode(X)) == pytest.approx(second.scores(first.encode(X)))


@pytest.mark.parametrize("id", [each.id for each in ALGORITHMS if not each.searches])
def test_a_wide_table_takes_no_matrix_of_features_by_features(fit, id):
    X, y = np.random.default_rng(0).normal(size=(12, 4000)), np.arange(12) % 2
    spec = str(ModelSpec(id, LIGHT.get(id, {})))
    fit(spec, X[:, :2], y)  # Imports are not what is measured.
    tracemalloc.start()
    try:
        model = fit(spec, X, y).model
        exercise(model, model.training.X)
    except Refused as refusal:
        assert id in ("qda", "gmm", "gmm-bayes", "ensemble") and "fewer features" in str(refusal)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 4000**2 * 8 / 4


@pytest.mark.parametrize("factor, offset", [(1e-12, 0), (1e12, 0), (1, 1.7e9)])
@pytest.mark.parametrize(
    "spec", [s for s in CLASSIFIERS + CLUSTERERS if not re.search("linear|poly|mlp", s)]
)
def test_units_and_offsets_change_nothing_even_unscaled(fit, spec, factor, offset, iris):
    X, y = iris[0][::3] + np.random.default_rng(0).normal(0, 0.05, (50, 4)), iris[1][::3]
    spec += ",scale=none" if ":" in spec else ":scale=none"

    def answers(X):
        fitted = fit(spec, X, y)
        return fitted.labels if fitted.is_clusterer else fitted.predict(X)

    assert (answers(X) == answers(X * factor + offset)).all()


@pytest.mark.parametrize("name", ["kmeans", "fuzzy", "gmm", "agglomerative", "divisive"])
def test_k_above_the_distinct_points_uses_what_there_is(fit, name):
    fitted = fit(f"{name}:k=5", AWKWARD["stacks"][0])
    assert list(fitted.labels) == [0, 1] * 3
    assert "2 distinct points" in fitted.notices[0]


@pytest.mark.parametrize(
    "spec",
    [
        "kmeans:k=8,max_iterations=1,init=random",
        "fuzzy:max_iterations=1",
        "gmm:max_iterations=1",
        "gmm-bayes:max_iterations=1",
        "mlp:epochs=3",
        "mlp:optimiser=backprop,activation=relu,learning_rate=1000,weight_decay=100",
        "perceptron",
    ],
)
def test_a_fit_that_is_cut_short_says_so(fit, spec, blobs):
    assert "converge" in " ".join(fit(spec, *blobs).notices)


@pytest.mark.parametrize(
    "spec",
    [
        "mlp:hidden=99999999",
        "mlp:hidden=5x",
        "perceptron:degree=10",
        "kmeans:k=99999",
        "svm:kernel=poly,gamma=1e20",
        "ensemble:members=[]",
    ],
)
def test_absurd_settings_are_refused(fit, spec):
    with pytest.raises((workbench.InputError, workbench.ModelError)) as refusal:
        fit(spec, np.eye(64), np.arange(64) % 2)
    assert "failed in" not in str(refusal.value)


@pytest.mark.parametrize("id", [algorithm.id for algorithm in ALGORITHMS])
def test_it_keeps_the_plugin_contract(id):
    assert_conforms(load_algorithm(builtin_catalog()[id]), **LIGHT.get(id, {}))


def test_loading_and_the_discriminants_need_no_slow_library():
    script = f"""
import importlib, sys, workbench
for module in {MODULES}:
    importlib.import_module(module).workbench_algorithms()
for spec in ("nearest-mean", "lda", "qda"):
    workbench.fit(spec, workbench.Dataset.from_arrays([[0], [1]], [0, 1])).predict([[2]])
assert not {{"scipy", "sklearn", "PySide6"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_manual_lists_every_parameter_under_its_method():
    manual = (Path(__file__).parents[2] / "docs" / "methods.md").read_text(encoding="utf-8")
    assert len(ALGORITHMS) == 22
    for algorithm in ALGORITHMS:
        [section] = [s for s in manual.split("\n## ") if f"`{algorithm.id}`" in s.split("\n")[0]]
        assert all(f"| `{name}` |" in section for name in algorithm.params.model_fields)

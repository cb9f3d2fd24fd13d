"""Choosing k, and clusters' names, profiles and stability. The data is simulated."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

import workbench
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.evaluation.predictions import predict
from workbench.models.clusters.names import cluster_names, name_cluster
from workbench.models.request import FitRequest
from workbench.project.document import Document, ViewState
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench.reports.html import clusters_html
from workbench.reports.tables import agreement_table

RANDOM = np.random.default_rng(0)
GROUP = np.repeat([0, 1, 2], 30)
X = np.array([[20, 900], [60, 900], [40, 100]])[GROUP] + RANDOM.normal(size=(90, 2)) * [3, 60]
PLAN = Column.of_texts("plan", ["<b>gold"] * 27 + ["basic"] * 63, "ignored")
DATA = edits.with_column(Dataset.from_arrays(X, features=["age_(years)", "spend"]), PLAN)
SUGGESTED = ("Low age, high spend", "High age, high spend", "Low spend")


def request(spec, data=DATA):
    return FitRequest(ModelSpec.parse(spec), data, builtin_catalog())


@pytest.mark.parametrize("id", ["kmeans", "fuzzy", "gmm", "agglomerative", "divisive"])
def test_auto_finds_the_groups(id):
    found = workbench.cluster(f"{id}:k=auto", DATA)
    assert list(found.labels) == list(GROUP)
    assert "k = 3" in found.notices[0] and ("BIC" in found.notices[0]) == (id == "gmm")


def test_auto_takes_the_best_silhouette():
    rows = RANDOM.normal(size=(120, 2)) + RANDOM.uniform(0, 25, (6, 2)).repeat(20, axis=0)
    Z = scale(rows)
    best = max(
        range(2, 11), key=lambda k: silhouette_score(Z, KMeans(k, random_state=0).fit_predict(Z))
    )
    assert workbench.fit("kmeans:k=auto", Dataset.from_arrays(rows)).chosen == {"k": best}


@pytest.mark.parametrize(
    "spec, rows",
    [
        ("kmeans", RANDOM.uniform(size=(100, 2))),
        ("kmeans", RANDOM.normal(size=(100, 1))),
        ("kmeans", RANDOM.integers(2, size=(100, 6))),
        ("kmeans", np.ones((5, 2))),
        ("kmeans", [[1, np.nan]]),
        ("gmm", RANDOM.normal(size=(100, 2))),
    ],
)
@pytest.mark.filterwarnings("error")
def test_auto_claims_no_clusters_where_there_are_none(spec, rows):
    model = workbench.fit(f"{spec}:k=auto", Dataset.from_arrays(rows))
    said = "No clusters stand out" if model.chosen == {"k": 1} else "These clusters may be chance"
    assert model.notices[0].startswith(said)


def test_a_profile_is_in_the_datas_units_and_says_what_sets_a_cluster_apart():
    found = workbench.cluster("kmeans", DATA)
    young = found.profiles[0]
    assert tuple(each.name for each in found.profiles) == SUGGESTED
    assert young.typical["spend"].value == pytest.approx(X[:30, 1].mean())
    assert (young.typical["plan"].value, young.typical["plan"].share) == ("<b>gold", 0.9)
    assert young.description.startswith("Low age_(years)") and "plan" not in young.description
    page = clusters_html(found, request("kmeans")).decode()
    assert "&lt;b&gt;gold (90%)" in page and "<b>" not in page


def test_real_clusters_are_stable_and_the_halves_of_one_are_not():
    assert workbench.cluster("kmeans", DATA, stability=True).verdict.startswith("All 3")
    cloud = Dataset.from_arrays(np.random.default_rng(0).normal(size=(60, 8)))
    assert workbench.cluster("kmeans:k=4", cloud, stability=True).verdict.startswith("None")


def test_a_name_follows_its_rows_and_never_passes_to_another_cluster():
    named = name_cluster(DATA, GROUP, 1, " Seniors ")
    assert cluster_names(named, GROUP) == (SUGGESTED[0], "Seniors", SUGGESTED[2])
    assert cluster_names(named, (GROUP + 1) % 3)[2] == "Seniors"
    assert cluster_names(edits.remove_rows(named, np.arange(35)), GROUP[35:] - 1)[0] == "Seniors"
    merged, split = GROUP // 2, np.where((GROUP == 1) & (np.arange(90) % 2 == 1), 3, GROUP)
    assert "Seniors" not in cluster_names(named, merged) + cluster_names(named, split)
    assert cluster_names(name_cluster(named, GROUP, 1, ""), GROUP) == SUGGESTED
    with pytest.raises(workbench.InputError, match="already called"):
        name_cluster(named, GROUP, 0, "Seniors")


def test_names_are_saved_and_exported(tmp_path):
    named = edits.remove_rows(name_cluster(DATA, GROUP, 2, "Thrifty"), np.arange(3))
    save_project(tmp_path / "a.pwb", Document.new(named), ViewState(), builtin_catalog())
    opened = load_project(tmp_path / "a.pwb")[0].dataset
    names = predict(request("gmm", opened)).columns(opened)[-1]
    assert [names.cell(row) for row in (0, 86)] == [SUGGESTED[0], "Thrifty"]


def test_noise_has_a_profile_and_a_column_but_no_name_or_class():
    rows = np.vstack([X, [[200, 5000]]])
    data = Dataset.from_arrays(rows, [*GROUP, 2])
    found = workbench.cluster("hdbscan", data, stability=True)
    assert len(found.profiles) == 3 and found.noise_profile.typical["x1"].value == 200
    assert agreement_table("", found).rows[2].cells == ["2", 0, 0, 30, 1]
    answers = predict(request("hdbscan", data))
    assert [column.cell(90) for column in answers.columns(data)] == [-1, None]
    assert edits.clusters_as_classes(data, answers.decisions, answers.names).codes[90] == -1


def test_nothing_but_noise_is_still_reported():
    spec, data = "hdbscan:min_cluster_size=99", replace(DATA, name="<i>")
    found = workbench.cluster(spec, data, stability=True)
    assert "No clusters were found" in clusters_html(found, request(spec, data)).decode()

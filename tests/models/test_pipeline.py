"""A model's own features, selection, principal components and balancing."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench
from tests.models.kit import document_of, painted, pane, request_for, results
from workbench.api import Algorithm, Params, hookimpl
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import rename_column, set_features, take_rows, with_column
from workbench.data.errors import InputError
from workbench.evaluation.clusters.quality import cluster
from workbench.evaluation.sweeps import sweep_values, sweep_works, sweepable
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.settings import check
from workbench.pictures.drawings import Dots
from workbench.pictures.picture import Layers
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.views import Axes
from workbench.project import changes
from workbench.project.document import ModelEntry
from workbench.project.script import Files, python_script
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Plugin
from workbench.registry.describing import describe_plugin
from workbench.registry.spec import ModelSpec

y = np.arange(60) % 2
X = np.random.default_rng(0).normal(size=(60, 4)) * [5, 1, 2, 1] + np.outer(y, [0, 2, 3, 0])
NUMBERS = Dataset.from_arrays(X, y)
SIDES = ["l", "r", "m", "r", None, "r"] * 10  # It tells the class.
DATA = with_column(NUMBERS, Column.of_texts("side", SIDES))
AWKWARD = 'a,b:c="d"+e'
RARE_Y = (np.arange(200) < 20).astype(int)
RARE_X = np.random.default_rng(1).normal(size=(200, 2)) + RARE_Y[:, None] * 0.8
RARE = Dataset.from_arrays(RARE_X, RARE_Y)
CLASSIFIERS = [id for id, info in builtin_catalog().algorithms.items() if info.kind == "classifier"]


class ClashingParams(Params):
    select: str = "rows"
    features: int = 1
    balance: float = 0.5


def fit_weighted(training, params):
    model = LogisticRegression().fit(training.X, training.y, training.weights)
    model.given, model.training = params, training
    return model


@hookimpl
def workbench_algorithms():
    about = {"name": "", "kind": "classifier", "fit": fit_weighted}
    return [
        Algorithm(id="clashing", params=ClashingParams, **about),
        Algorithm(id="weighted", takes_weights=True, **about),
        Algorithm(id="small", max_rows=30, **about),
    ]


def with_plugin(spec, data):
    own = describe_plugin(Plugin("own", __name__, "own", "1"))
    request = FitRequest(ModelSpec.parse(spec), data, builtin_catalog().joined(own))
    check(request)
    return fit(request)


@pytest.mark.parametrize("spec", ["qda:seed=0", "knn:k=auto", "ensemble:weights=learned"])
def test_own_features_give_the_model_of_a_table_of_just_those(spec):
    ours = workbench.fit(f"{spec},features=side+x1", DATA)
    expected = workbench.fit(spec, set_features(DATA, ["x1", "side"]))
    assert ours.features == ("x1", "side") and ours.chosen == expected.chosen
    assert ours.predict_proba(DATA) == pytest.approx(expected.predict_proba(DATA))


def test_any_name_can_be_a_members_feature():
    data = rename_column(DATA, "x2", AWKWARD)
    members = [str(ModelSpec("lda", {"features": each})) for each in (AWKWARD, ["x3", "side"])]
    together = workbench.fit(str(ModelSpec("ensemble", {"members": members})), data)
    apart = [workbench.fit(member, data).predict_proba(data) for member in members]
    assert together.features == (AWKWARD, "x3", "side")
    assert together.predict_proba(data) == pytest.approx(np.mean(apart, axis=0))


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("lda:features=x1+class", "“class” is not a feature"),
        ("ensemble:members=qda+lda:features=x9", "member lda:features=x9: “x9” is not"),
        ("lda:features=[]", "one or more columns"),
        ("lda:select=0", "select cannot be"),
        ("kmeans:balance=weights", "no parameter “balance”"),
        ("kmeans:pca=auto", "pca cannot be"),
    ],
)
def test_bad_settings_are_named(spec, words):
    with pytest.raises(InputError, match=words):
        workbench.fit(spec, DATA)


def test_selection_keeps_whole_columns_and_says_which():
    model = workbench.fit("lda:select=2", DATA)
    names = "x2", "side=l", "side=m", "side=r", "side missing"
    assert model.features == ("x2", "side") and model.model.training.feature_names == names
    assert "Selection kept 2 of 5 features: “side”, “x2”." in model.notices
    assert workbench.fit("ensemble:members=lda:select=2", DATA).features == model.features
    assert workbench.fit("lda:select=auto", DATA).chosen == {"select": 1}


def test_selection_finds_faint_shifts_as_the_f_test_does_and_a_difference_in_spread_too():
    wide = np.random.default_rng(0).normal(size=(60, 200))
    wide[:, :5] += 1.3 * y[:, None]
    wide[:, 5] *= 1 + 30 * y
    wide[y == 1, 5] -= wide[y == 1, 5].mean()
    shifted = SelectKBest(k=5).fit(wide, y).get_support(indices=True)
    kept = workbench.fit("lda:select=6", Dataset.from_arrays(wide, y)).features
    assert set(kept) == {f"x{column + 1}" for column in (*shifted, 5)}


def test_selection_sees_only_the_training_rows():
    rows, leaky = np.arange(20), X.copy()
    leaky[20:, 0] = 100 * y[20:]
    data = Dataset.from_arrays(leaky, y)
    assert fit(request_for("lda:select=1", data)).features == ("x1",)
    assert fit(request_for("lda:select=1", data), rows).features != ("x1",)


def test_selection_is_swept_up_to_the_number_of_features():
    request = request_for("nearest-mean", NUMBERS)
    select, _ = sweepable(request.spec, request.info, NUMBERS)
    assert sweep_values(request.spec, select) == [1, 2, 3, 4]
    (point,) = results(sweep_works(request, "select", [2]))
    assert (
        point.figures["error"]
        == workbench.compare("nearest-mean:select=2", NUMBERS).models[0].error
    )


@pytest.mark.parametrize("spec", ["knn:pca=3", "ensemble:members=knn,pca=3"])
def test_components_match_scikit_learn(spec):
    peer = make_pipeline(StandardScaler(), PCA(3), KNeighborsClassifier(5)).fit(X[:30], y[:30])
    model = fit(request_for(spec, NUMBERS), np.arange(30))
    assert model.predict_proba(X[30:]) == pytest.approx(peer.predict_proba(X[30:]), abs=1e-3)


def test_components_without_spread_are_left_out():
    doubled = Dataset.from_arrays(np.c_[X[:, :2], 3 * X[:, :2]], y)
    assert workbench.fit("lda:pca=9", doubled).model.training.feature_names == ("PC1", "PC2")


@pytest.mark.parametrize("how", ["weights", "undersample"])
@pytest.mark.parametrize("algorithm", sorted(set(CLASSIFIERS) - {"nearest-mean", "best", "guess"}))
def test_balancing_finds_more_of_the_rare_class(algorithm, how):
    new = np.random.default_rng(2).normal(size=(300, 2)) + 0.8
    plain, even = (workbench.fit(f"{algorithm}:balance={each}", RARE) for each in ("none", how))
    assert even.priors == pytest.approx([0.5, 0.5])
    assert (even.predict(new) == 1).mean() > (plain.predict(new) == 1).mean()


def test_weights_match_scikit_learn():
    model = with_plugin("weighted:balance=weights,scale=none", RARE)
    peer = LogisticRegression(class_weight="balanced").fit(RARE_X, RARE_Y)
    assert model.predict_proba(RARE_X) == pytest.approx(peer.predict_proba(RARE_X))
    peer = LinearDiscriminantAnalysis().fit(RARE_X, RARE_Y)
    odds = peer.predict_proba(RARE_X) / peer.priors_
    for spec in ("lda:balance=weights", "ensemble:members=lda,balance=weights"):
        expected = odds / odds.sum(axis=1, keepdims=True)
        assert workbench.fit(spec, RARE).predict_proba(RARE_X) == pytest.approx(expected, abs=1e-4)


def test_drawn_rows_are_even_within_the_limit_and_ignore_the_tables_order():
    assert (
        np.bincount(RARE_Y[workbench.fit("knn:balance=weights", RARE).drawn]).tolist() == [180] * 2
    )
    backwards = take_rows(RARE, np.arange(200)[::-1])
    one, other = (with_plugin("small:balance=undersample", data) for data in (RARE, backwards))
    assert np.bincount(RARE_Y[one.drawn]).tolist() == [15, 15]
    assert sorted(one.drawn) == sorted(199 - other.drawn)


def test_a_plugin_keeps_its_own_parameter_of_a_common_name():
    model = with_plugin("clashing:select=columns,features=2,balance=0.1,pca=3", NUMBERS)
    assert model.model.given == ClashingParams(select="columns", features=2, balance=0.1)
    assert model.model.training.feature_names == ("PC1", "PC2", "PC3")


def test_centres_are_the_clusters_means_in_every_feature():
    found = cluster(request_for("kmeans:k=2,features=x2+x3", NUMBERS))
    for label, centre in enumerate(found.centres):
        assert centre == pytest.approx(X[found.labels == label].mean(axis=0))


def seen(spec, data, axes):
    request, view, viewport = pane(document_of(data, axes), spec, (24, 16))
    picture = painted(request, view, viewport, Layers(confidence=True))
    return picture, explain_probe(request, None, view, viewport, Probe(1, 1))


@pytest.mark.parametrize("algorithm", sorted(set(builtin_catalog().algorithms) - {"best"}))
def test_a_model_of_the_plotted_features_paints_and_explains_as_if_there_were_no_others(algorithm):
    def all_of(spec, data):
        picture, probed = seen(spec, data, Axes(x="x2", y="x3"))
        regions = picture.regions and picture.regions.unpack().tolist()
        return picture.kind, regions, len(picture.drawings), probed.winner, probed.boundary

    two = set_features(DATA, ["x2", "x3"])
    assert all_of(f"{algorithm}:features=x2+x3", DATA) == all_of(algorithm, two)


@pytest.mark.parametrize(
    ("spec", "kind", "has_means"),
    [
        ("nearest-mean:select=2", "exact", True),
        ("nearest-mean:features=x2", "exact", False),
        ("nearest-mean:features=x1+x2+x3", "smoothed", True),
        ("nearest-mean:features=x1+x2", "smoothed", False),
        ("nearest-mean:pca=2", "smoothed", False),
        ("ensemble:members=lda:features=x2+qda:features=x3", "exact", False),
    ],
)
def test_a_picture_claims_no_more_than_the_model_knows(spec, kind, has_means):
    picture, _ = seen(spec, NUMBERS, Axes(x="x2", y="x3"))
    assert picture.kind == kind
    assert any(isinstance(each, Dots) for each in picture.drawings) == has_means


def test_two_components_are_exact_on_the_principal_axes():
    kinds = [seen(f"lda:pca={n}", NUMBERS, Axes("principal"))[0].kind for n in (2, 3)]
    assert kinds == ["exact", "smoothed"]


def test_only_the_features_that_it_looks_at_have_shares():
    explained = workbench.explain(workbench.fit("lda:features=x2+x3", DATA), DATA, 0)
    assert {each.name for each in explained.features} == {"x2", "x3"}
    total = explained.average + sum(each.share for each in explained.features)
    assert total == pytest.approx(explained.probability)


def test_renames_reach_models_and_members_and_the_axes_override_them():
    specs = [
        "lda:features=x1+x2",
        'ensemble:members=["qda:features=x2,priors={\\"0\\":0.9}","lda"]',
    ]
    document = replace(
        document_of(NUMBERS), models=tuple(ModelEntry(ModelSpec.parse(each)) for each in specs)
    )
    renamed = changes.rename_class(changes.rename_column(document, "x2", AWKWARD), 0, "no, never")

    def fitted(document):
        return [fit(each) for each in document.requests(builtin_catalog()).values()]

    for before, after in zip(fitted(document), fitted(renamed), strict=True):
        assert after.predict_proba(X) == pytest.approx(before.predict_proba(X))
    exec(python_script(renamed, builtin_catalog(), Files({})), made := {})
    assert [each.failure for each in made["comparison"].models] == [None, None]
    only = renamed.with_axes(Axes(x="x3", y="x4", only=True))
    assert [model.features for model in fitted(only)] == [("x3", "x4")] * 2
    assert list(only.titles(builtin_catalog()).values()) == ["LDA", "Ensemble (2 members)"]

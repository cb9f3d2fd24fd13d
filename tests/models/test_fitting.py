import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench
from tests.models.kit import request_for
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.jobs.errors import NeedsData, Refused, TooManyRows
from workbench.models.fitting import fit
from workbench.pictures.views import Axes
from workbench.registry.builtins import builtin_catalog

X, y = load_wine(return_X_y=True)
WINE = Dataset.from_arrays(X, y)
EVEN, ODD = np.arange(0, len(X), 2), np.arange(1, len(X), 2)


def fit_rows(spec, data, rows):
    return fit(request_for(spec, data), rows)


def test_importing_and_fitting_load_neither_qt_nor_scikit_learn():
    code = (
        "import sys, workbench;"
        "workbench.fit('qda', workbench.Dataset.from_arrays([[0, 0], [1, 1]], ['a', 'b']));"
        "print({'PySide6', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_predictions_are_the_labels_that_were_given():
    model = workbench.fit("knn:k=1", Dataset.from_arrays(X, y * 10 + 2))
    assert model.classes.tolist() == [2, 12, 22]
    assert (model.predict(X) == y * 10 + 2).all()


def test_imputing_and_scaling_match_a_pipeline_fitted_on_the_training_rows():
    gappy = np.where(np.random.default_rng(0).random(X.shape) < 0.2, np.nan, X)
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), KNeighborsClassifier(1))
    expected = pipeline.fit(gappy[EVEN], y[EVEN]).predict(gappy[ODD])
    model = fit_rows("knn:k=1", Dataset.from_arrays(gappy, y), EVEN)
    assert (model.predict(gappy[ODD]) == expected).all()


def test_a_projection_is_learned_from_the_training_rows():
    pipeline = make_pipeline(StandardScaler(), PCA(2), KNeighborsClassifier(1))
    expected = pipeline.fit(X[EVEN], y[EVEN]).predict(X[ODD])
    assert (fit_rows("knn:k=1,project=principal", WINE, EVEN).predict(X[ODD]) == expected).all()


def test_discriminant_axes_are_fishers():
    ours = Axes("discriminant").resolved(WINE).view(WINE).positions
    theirs = LinearDiscriminantAnalysis().fit_transform(X, y)
    for axis in range(2):
        assert abs(np.corrcoef(ours[:, axis], theirs[:, axis])[0, 1]) == pytest.approx(1)


@pytest.mark.parametrize("kind", ["features", "principal", "discriminant"])
def test_a_position_is_where_its_own_row_falls(kind):
    two_classes = edits.take_rows(WINE, y < 2)
    plane = Axes(kind).resolved(two_classes).view(two_classes).plane
    positions = np.array([[0.5, -2.0], [3.0, 1.0]])
    assert plane.project(plane.embed(positions)) == pytest.approx(positions)


def test_auto_scaling_is_uniform_for_drawings_and_standard_for_tables():
    def factors(origin):
        data = Dataset.from_arrays(X[:, :2], y, origin=origin)
        return workbench.fit("lda", data).pipeline.units.factor

    assert factors("table") == pytest.approx(X[:, :2].std(axis=0))
    assert factors("drawn")[0] == factors("drawn")[1]


@pytest.mark.parametrize("priors", ["0.8/0.1/0.1", '{"0":0.8}', "[8,1,1]"])
def test_typed_priors_match_scikit_learn(priors):
    flowers, species = load_iris(return_X_y=True)
    shifted = (species + 2) % 3
    expected = (
        LinearDiscriminantAnalysis(solver="lsqr").fit(flowers, shifted).predict_proba(flowers)
    )
    expected *= [0.8, 0.1, 0.1]
    model = workbench.fit(f"lda:priors={priors}", Dataset.from_arrays(flowers, shifted))
    assert model.predict_proba(flowers) == pytest.approx(
        expected / expected.sum(axis=1, keepdims=True), abs=1e-3
    )


def test_priors_reweight_a_model_that_has_none_of_its_own():
    plain = workbench.fit("knn:k=15", WINE).predict_proba(X)
    model = workbench.fit("knn:k=15,priors=equal", WINE)
    expected = plain / np.bincount(y)
    assert model.predict_proba(X) == pytest.approx(expected / expected.sum(axis=1, keepdims=True))
    assert (model.predict(X) == expected.argmax(axis=1)).all()


def test_categories_are_matched_by_name_and_a_new_one_counts_as_missing():
    colour = Column.of_texts("colour", ["red", "red", "red", "green", "blue"])
    data = Dataset("t", (colour, Column.of_texts("class", list("aaabc"), "class")))
    new = Dataset("n", (Column.of_texts("colour", ["green", "violet", None, "blue"]),))
    with pytest.warns(UserWarning, match="violet"):
        assert workbench.fit("knn:k=1", data).predict(new).tolist() == ["b", "a", "a", "c"]


def test_an_erased_class_leaves_the_others_their_names():
    model = workbench.fit("qda", edits.take_rows(WINE, y != 1))
    assert model.classes.tolist() == [0, 2]
    assert model.predict_proba(X).shape == (len(X), 2)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (Dataset.empty_drawing(), "two classes"),
        (Dataset.from_arrays([[0, 0]], ["a"]), "second class"),
        (Dataset.from_arrays([[0, 0]]), "class column"),
    ],
)
def test_too_little_data_says_what_to_add(data, words):
    with pytest.raises(NeedsData, match=words):
        workbench.fit("lda", data)


@pytest.mark.parametrize(
    ("spec", "words"),
    [("knn:neighbours=3", "neighbours"), ("knn:k=0", "k cannot be"), ("kmm", "Did you mean")],
)
def test_a_bad_spec_is_named(spec, words):
    with pytest.raises(workbench.InputError, match=words):
        workbench.fit(spec, WINE)


def test_a_hierarchy_refuses_too_many_rows_beforehand():
    with pytest.raises(TooManyRows, match="sample"):
        workbench.fit("agglomerative", Dataset.from_arrays(np.zeros((100_000, 2))))


def test_one_refused_candidate_does_not_abort_auto():
    rng, classes = np.random.default_rng(0), np.arange(10) % 2
    wide = Dataset.from_arrays(rng.normal(size=(10, 200)) + 5 * classes[:, None], classes)
    with pytest.raises(Refused):
        workbench.fit("perceptron:degree=3", wide)
    assert 3 in builtin_catalog()["perceptron"].parameters[0].search
    assert workbench.fit("perceptron:degree=auto", wide).chosen == {"degree": 1}


def test_auto_gives_the_refusal_if_every_candidate_is_refused():
    with pytest.raises(workbench.InputError, match="one weight for each"):
        workbench.fit("knn:k=auto,priors=1/2", WINE)

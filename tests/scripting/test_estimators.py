"""scikit-learn's estimators as models, and the reverse. The reference is scikit-learn itself."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import workbench
from workbench import Classifier, Dataset, InputError
from workbench.api import from_sklearn

X, y = load_wine(return_X_y=True)
y = y + 1
WINE = Dataset.from_arrays(X[::2], y[::2])


@pytest.mark.parametrize(
    "estimator",
    [
        MultinomialNB(),
        RandomForestClassifier(3, random_state=7),
        make_pipeline(StandardScaler(), LogisticRegression(class_weight={1: 50})),
    ],
)
def test_an_estimator_answers_as_it_does_alone(estimator):
    before = repr(estimator), set(vars(estimator))
    found = workbench.fit(estimator, WINE).predict_proba(X)
    assert found == pytest.approx(clone(estimator).fit(X[::2], y[::2]).predict_proba(X))
    assert (repr(estimator), set(vars(estimator))) == before


def test_an_open_seed_is_fixed_in_the_clone_only():
    forest = RandomForestClassifier(2)
    first, second = (workbench.fit(forest, WINE).predict_proba(X) for _ in range(2))
    assert (first == second).all() and forest.random_state is None
    assert len(workbench.cluster(KMeans(4), WINE).profiles) == 4


def test_a_pipeline_can_pick_columns_by_name(customers):
    picked = (OneHotEncoder(), ["plan"]), ("passthrough", ["paperless", "charge"])
    pipeline = make_pipeline(make_column_transformer(*picked), LogisticRegression(tol=1e-9))
    found = workbench.fit(pipeline, workbench.load(customers)).predict_proba(customers)
    assert found == pytest.approx(pipeline.fit(customers, customers.churn).predict_proba(customers))


def test_names_are_readable_and_distinct():
    tree, stump = DecisionTreeClassifier(), DecisionTreeClassifier(max_depth=1)
    scaled = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    models = ["lda", tree, tree, stump, scaled, from_sklearn("lda", stump)]
    result = workbench.compare(models, WINE, folds=2)
    assert [model.name for model in result.models] == [
        "lda",
        "DecisionTreeClassifier",
        "DecisionTreeClassifier 2",
        "DecisionTreeClassifier (max_depth=1)",
        "StandardScaler + KNeighborsClassifier (n_neighbors=3)",
        "lda 2",
    ]
    errors = [model.error for model in result.models]
    assert errors[5] == errors[3] > errors[1] == errors[2]
    assert workbench.importance(stump, WINE, folds=2).name == result.models[3].name


@pytest.mark.parametrize(
    ("model", "reason"),
    [(Ridge(), "not a classifier"), (KMeans(), "clusterer"), (Ridge, "instance"), (3, "this int")],
)
def test_what_is_no_classifier_is_refused(model, reason):
    with pytest.raises(InputError, match=reason):
        workbench.compare(model, WINE)


@pytest.mark.parametrize("spec", ["knn:k=auto", "perceptron"])
def test_the_estimator_checks_pass(spec):
    results = check_estimator(Classifier(spec), on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 40


def test_a_grid_search_sets_the_specs_parameters():
    ours = make_pipeline(StandardScaler(), Classifier("knn:scale=none"))
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier())
    grids = {"classifier__k": np.array([1, 9])}, {"kneighborsclassifier__n_neighbors": [1, 9]}
    found, expected = (
        GridSearchCV(each, grid, cv=2).fit(X, y == 2).cv_results_["mean_test_score"]
        for each, grid in zip((ours, theirs), grids, strict=True)
    )
    assert found == pytest.approx(expected) and found[0] != found[1]


def test_the_classifier_takes_text_by_name_and_orders_classes_as_numpy_does(customers):
    frame, labels = customers[["charge", "town"]], np.where(customers.churn, "a", "B")
    model = Classifier("knn:k=auto").fit(frame, labels)
    same = workbench.fit("knn:k=auto", Dataset.from_arrays(frame, labels))
    assert model.classes_.tolist() == ["B", "a"] and same.classes.tolist() == ["a", "B"]
    assert (
        model.predict_proba(frame[["town", "charge"]]) == same.predict_proba(frame)[:, ::-1]
    ).all()

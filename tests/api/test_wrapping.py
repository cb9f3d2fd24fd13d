import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from workbench.api import CannotFit, assert_conforms, from_sklearn, parameter
from workbench.api.conformance.cases import cases
from workbench.registry.declarations import describe_params

TWO, THREE = (case.training_set() for case in cases("classifier")[:2])
QUERIES = np.random.default_rng(5).normal(size=(200, 2))


def fitted(estimator, data=TWO, expose=(), **values):
    algorithm = from_sklearn("test", estimator, expose=expose)
    return algorithm.fit(data, algorithm.params(**values))


def form(estimator, expose):
    params = from_sklearn("test", estimator, expose=expose).params
    return params, {each.name: each for each in describe_params(params)}


@pytest.mark.parametrize(
    "estimator",
    [
        GaussianNB(),
        KNeighborsClassifier(),
        LinearDiscriminantAnalysis(),
        RandomForestClassifier(2),
        make_pipeline(StandardScaler(copy=False), SVC(decision_function_shape="ovo")),
        AgglomerativeClustering(),
        GaussianMixture(2),
        make_pipeline(StandardScaler(), KMeans(3)),
    ],
    ids=lambda each: type(each).__name__,
)
def test_wrapped_estimators_conform(estimator):
    assert_conforms(from_sklearn("test", estimator))


def test_it_answers_as_the_estimator_does_and_leaves_it_unfitted():
    estimator = LogisticRegression()
    model = fitted(estimator, expose=["C"], C=0.01)
    reference = LogisticRegression(C=0.01).fit(TWO.X, TWO.y)
    np.testing.assert_allclose(model.predict_proba(QUERIES), reference.predict_proba(QUERIES))
    np.testing.assert_allclose(model.scores(QUERIES)[:, 1], reference.decision_function(QUERIES))
    assert not hasattr(estimator, "coef_")


def test_a_tuned_threshold_is_kept_and_the_probabilities_agree_with_it():
    estimator = FixedThresholdClassifier(GaussianNB(), threshold=0.999)
    model = fitted(estimator)
    expected = estimator.fit(TWO.X, TWO.y).predict(QUERIES)
    assert (estimator.predict_proba(QUERIES).argmax(axis=1) != expected).any()
    assert (model.predict(QUERIES) == expected).all()
    assert (model.predict_proba(QUERIES).argmax(axis=1) == expected).all()


def test_the_seed_reaches_a_nested_random_state():
    pipeline = make_pipeline(StandardScaler(), RandomForestClassifier(2, random_state=42))
    assert fitted(pipeline, replace(TWO, seed=7)).estimator[-1].random_state == 7


def test_it_offers_only_what_the_estimator_can_do():
    assert from_sklearn("svm", SVC()).priors == "none"
    assert not hasattr(fitted(SVC(), THREE), "predict_proba")
    model = fitted(DBSCAN(eps=0.3))
    assert not hasattr(model, "predict")
    assert -1 in model.labels
    assert (model.labels == DBSCAN(eps=0.3).fit_predict(TWO.X)).all()


def test_too_little_data_is_refused_at_the_fit():
    with pytest.raises(CannotFit, match="KNeighborsClassifier cannot fit this data"):
        fitted(KNeighborsClassifier(500))


def test_exposed_parameters_get_types_bounds_and_help_from_the_estimator():
    params, fields = form(DecisionTreeClassifier(), ["max_depth", "criterion", "ccp_alpha"])
    depth = fields["max_depth"]
    assert (depth.editor, depth.optional, depth.default, depth.minimum) == ("int", True, None, 1)
    assert depth.help == "The maximum depth of the tree."
    assert fields["criterion"].choices == ("entropy", "gini", "log_loss")
    assert fields["ccp_alpha"].editor == "float"
    with pytest.raises(ValidationError):
        params(max_depth=0)


def test_nested_parameters_take_hints_and_text_from_the_command_line():
    pipeline = make_pipeline(StandardScaler(), SVC())
    hint = parameter(10, "The price of a mistake.", slider=(0.1, 100), log=True)
    expose = {"svc__C": hint, "svc__gamma": None, "svc__kernel": None}
    params, fields = form(pipeline, expose)
    cost = fields["svc__C"]
    assert (cost.editor, cost.default, cost.slider) == ("float", 10, (0.1, 100))
    assert "precomputed" not in fields["svc__kernel"].choices
    assert params(svc__gamma="auto").svc__gamma == "auto"
    svc = fitted(pipeline, expose=expose, svc__gamma="0.5").estimator[-1]
    assert (svc.C, svc.gamma) == (10, 0.5)


def test_mistakes_are_explained_to_the_author():
    for estimator in LinearRegression(), IsolationForest():
        with pytest.raises(TypeError, match="not a classifier or a clusterer"):
            from_sklearn("test", estimator)
    with pytest.raises(ValueError, match=r"no parameter depth\. It has .*max_depth"):
        from_sklearn("test", DecisionTreeClassifier(), expose=["depth"])


def test_importing_the_api_does_not_import_scikit_learn():
    code = "import sys, workbench.api; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

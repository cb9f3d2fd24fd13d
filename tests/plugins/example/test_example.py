import re
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from workbench.api import assert_conforms
from workbench.api.conformance.cases import Case

PACKAGE = Path(__file__).parents[3] / "plugins" / "example" / "workbench_example"
ALGORITHMS = {
    algorithm.id: algorithm
    for module in ("logistic.py", "wrapped.py")
    for algorithm in runpy.run_path(str(PACKAGE / module))["workbench_algorithms"]()
}
IRIS = Case("iris", *load_iris(return_X_y=True), is_ordinary=True).training_set()


def logistic(data=IRIS, **values):
    return ALGORITHMS["logistic"].fit(data, ALGORITHMS["logistic"].params(**values))


@pytest.mark.parametrize("id", ["logistic", "tree", "dbscan"])
def test_conforms(id):
    assert_conforms(ALGORITHMS[id])


@pytest.mark.parametrize("penalty", [1e-6, 1e9])
def test_logistic_conforms_at_the_ends_of_its_range(penalty):
    assert_conforms(ALGORITHMS["logistic"], penalty=penalty)


@pytest.mark.parametrize("penalty", [0.01, 1, 100])
def test_logistic_matches_scikit_learn(penalty):
    reference = LogisticRegression(C=1 / penalty, solver="newton-cg", tol=1e-10)
    expected = reference.fit(IRIS.X, IRIS.y).predict_proba(IRIS.X)
    model = logistic(penalty=penalty)
    np.testing.assert_allclose(model.predict_proba(IRIS.X), expected, atol=1e-5)
    assert not model.notices


def test_the_loss_starts_at_chance_and_never_rises():
    losses = [step.objective["Loss"] for step in logistic().steps()]
    assert losses[0] == pytest.approx(150 * np.log(3))
    assert (np.diff(losses) <= 0).all()


def test_the_equations_are_in_the_datas_units():
    model = logistic(replace(IRIS, feature_names=tuple("pqrs")))
    *w, b = map(float, re.findall(r"[+-][\d.]+(?:e[+-]\d+)?", model.equations()[0]))
    z = model.z(IRIS.X)
    np.testing.assert_allclose(IRIS.units.to_data(IRIS.X) @ w + b, z[:, 0] - z[:, 1], atol=0.03)

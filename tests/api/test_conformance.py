from types import SimpleNamespace

import numpy as np
import pytest

from workbench.api import (
    Algorithm,
    CannotFit,
    Cloud,
    Custom,
    Diagram,
    Edge,
    Ellipse,
    Explanation,
    Node,
    Points,
    Region,
    Row,
    Section,
    Step,
    assert_conforms,
    check_algorithm,
)
from workbench.registry.builtins import builtin_catalog


def test_every_built_in_loads():
    assert not builtin_catalog().failures


def sign(X):
    return (X[:, 0] > 0).astype(int)


def algorithm(abilities, kind="classifier"):
    """Sound, but for what `abilities(data)` adds or replaces."""

    def fit(data, params):
        return SimpleNamespace(**{"predict": sign, **abilities(data)})

    return Algorithm(id="test", name="Test", kind=kind, fit=fit)


def votes(data, labels):
    return np.eye(data.n_classes)[labels]


def scribble(X):
    X += 1
    return sign(X)


def overwrite(data):
    data.X.flags.writeable = True
    data.X[0] += 1
    return {}


def refuse(data):
    raise CannotFit("Add more points.")


def one_model_for_every_step():
    model = SimpleNamespace(predict=lambda X: 1 - sign(X))
    yield Step(model, "")
    model.predict = sign
    yield Step(model, "")


def unseeded(data):
    cut = np.random.default_rng().normal()
    return {"predict": lambda X: sign(X - cut)}


def constant(**abilities):
    return lambda data: abilities


def showing(part):
    return constant(summary=lambda: [Section("Drawn", lambda focus: [part])])


def diagram(edges=(), **second):
    return showing(Diagram("", [Node("a", 0, 0), Node("b", 1, 0, **second)], edges))


FAULTS = [
    ("has no predict", constant(predict=None)),
    ("of the shape", constant(predict=lambda X: sign(X)[:, None])),
    ("with NaN", constant(predict=lambda X: sign(X) * np.nan)),
    ("unknown value 5", constant(predict=lambda X: sign(X) + 5 * (1 - sign(X)))),
    ("does not hold numbers", constant(predict=lambda X: np.array(["a"] * len(X)))),
    ("when it came alone", constant(predict=lambda X: sign(X - X.mean(axis=0)))),
    ("changed the array", constant(predict=scribble)),
    ("changed its input", overwrite),
    ("not repeatable", unseeded),
    ("refused ordinary data", refuse),
    ("two points: fit raised ZeroDivisionError", lambda data: {"n": 1 / (len(data.X) - 2)}),
    ("sum to 1", lambda data: {"predict_proba": lambda X: 2 * votes(data, sign(X))}),
    ("predict_proba disagrees", lambda data: {"predict_proba": lambda X: votes(data, 1 - sign(X))}),
    ("scores disagrees", lambda data: {"scores": lambda X: -votes(data, sign(X))}),
    ("not the prediction", constant(explain=lambda x: Explanation(0, "Always the first."))),
    ("one cell", constant(explain=lambda x: Explanation(int(x[0] > 0), "Sign", (), [Row([1])]))),
    ("end at the fitted", constant(steps=lambda: [ZERO])),
    ("Give each step a copy", constant(steps=one_model_for_every_step)),
    ("Points.X of the shape", constant(marks=lambda: [Points(np.zeros((1, 2)))])),
    ("Points.groups", lambda data: {"marks": lambda: [Points(data.X[:1], np.array([9]))]}),
    ("Ellipse.covariance", lambda data: {"marks": lambda: [Ellipse(data.X[0], data.X[0])]}),
    ("not plain data", lambda data: {"marks": lambda: [Custom("c", data.X, {"f": sign})]}),
    ("no later layer", diagram([Edge(1, 0)])),
    ("an Edge with the unknown value 2", diagram([Edge(0, 2)])),
    ("Node.map of the shape", diagram(map=np.zeros(3))),
    ("Region.normals", diagram(marks=[Region(np.zeros((1, 99)), np.zeros(1))])),
    ("Cloud.points", showing(Cloud("", "xyz", np.eye(2), np.zeros(2), np.ones(3), 0))),
    ("not a mark", constant(marks=lambda: ["dot"])),
    ("notices is not a list", constant(notices="One string.")),
]
ZERO = Step(SimpleNamespace(predict=lambda X: 0 * sign(X)), "")


def test_a_sound_algorithm_passes():
    assert_conforms(algorithm(lambda data: {"predict_proba": lambda X: votes(data, sign(X))}))


@pytest.mark.parametrize(("message", "abilities"), FAULTS, ids=[each[0] for each in FAULTS])
def test_each_fault_is_found(message, abilities):
    with pytest.raises(AssertionError, match=message):
        assert_conforms(algorithm(abilities))


def test_degenerate_data_may_be_refused_with_a_reason():
    results = list(check_algorithm(algorithm(lambda data: {} if len(data.X) > 2 else refuse(data))))
    assert all(each.passed for each in results)
    assert {each.case: each.refusal for each in results if each.refusal} == {
        "two points": "Add more points."
    }


def test_a_clusterer_needs_a_label_for_each_row_and_may_have_noise():
    assert_conforms(algorithm(lambda data: {"labels": sign(data.X) - 1}, "clusterer"))
    with pytest.raises(AssertionError, match="labels gave labels of the shape"):
        assert_conforms(algorithm(constant(labels=np.zeros(3)), "clusterer"))

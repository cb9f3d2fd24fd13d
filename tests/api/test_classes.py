from dataclasses import dataclass, replace
from typing import Literal, Optional

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from workbench.api import CannotFit, from_class, parameter
from workbench.api.conformance.cases import cases
from workbench.registry.declarations import describe_params

DATA = cases("classifier")[0].training_set()
POWER = parameter(2.0, "Mine.", slider=(1, 3))


class Sign:
    def fit(self, X, y):
        pass

    def predict(self, X):
        return (X[:, 0] > 0).astype(int)


def form(cls, **options):
    return {each.name: each for each in describe_params(from_class("x", cls, **options).params)}


def built(cls, library=False, **values):
    algorithm = from_class("x", cls, library=library)
    return algorithm.fit(replace(DATA, seed=7), algorithm.params(**values)).estimator


@dataclass
class Mine(Sign):
    k: int
    order: "Literal[1, 2]" = 2
    width: "Unknown | float | None" = None  # noqa: F821
    scale: float = 1
    power: float = POWER
    note: str = "a"
    seed: int | None = None


def test_a_form_comes_from_defaults_and_annotations():
    fields = form(Mine)
    editors = {"k": "int", "order": "choice", "width": "float", "scale_": "float"}
    editors |= {"power": "float", "note": "text"}
    assert [(name, each.editor) for name, each in fields.items()] == list(editors.items())
    assert fields["k"].minimum == 1 and fields["k"].search and fields["power"].slider == (1, 3)
    assert fields["width"].optional and not any(each.advanced for each in fields.values())
    assert built(Mine, k="3", order="1", scale_="0.5") == Mine(3, 1, None, 0.5, 2.0, "a", 7)


@pytest.mark.parametrize(
    "text",
    [
        "A.\n\nParameters\n----------\nsize : float, default=None\n    How big. More.\nb : int",
        "A.\n\nArgs:\n    size (float, optional): How\n        big. More.\n    b (int): Other.",
        "A.\n\n:param float size: How big. More.\n:param int b: Other.",
        "A.\n\nParameters\n----------\n\n    size: typing.Optional[float]\n\n        How big.\n",
    ],
)
def test_types_and_help_come_from_each_style_of_docstring(text):
    cls = type("A", (Sign,), {"__doc__": text, "__init__": lambda self, size=None: None})
    size = form(cls)["size"]
    assert (size.editor, size.help) == ("float", "How big.")


class Booster(Sign):
    def __init__(
        self,
        max_bin: Optional[int] = None,  # noqa: UP045
        max_depth: Optional[int] = None,  # noqa: UP045
        learning_rate=None,
        objective: str | None = None,
        label="run",
        save_snapshot=False,
        train_dir: Literal["a", "b"] = "a",
        allow_writing_files=None,
        thread_count=None,
        verbose=None,
        random_seed=None,
        random_state=None,
    ):
        self.given = {n: v for n, v in locals().items() if v is not None and n != "self"}


class BoosterClassifier(Booster):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.kwargs = kwargs


def test_a_librarys_unset_numbers_are_numbers_and_it_gets_no_text_or_files():
    fields = form(BoosterClassifier, library=True)
    assert [(each.name, each.editor, each.advanced) for each in fields.values()] == [
        ("learning_rate", "float", False),
        ("max_depth", "int", False),
        ("max_bin", "int", True),
    ]
    assert fields["learning_rate"].log and fields["max_depth"].search
    quiet = {"thread_count": 1, "verbose": 0, "allow_writing_files": False, "random_state": 7}
    assert built(BoosterClassifier, True, max_depth="3").kwargs == {"max_depth": 3, **quiet}


def test_scikit_learns_constraints_bound_the_form():
    fields = form(SVC, library=True)
    assert fields["degree"].only_if == {"kernel": ["poly"]}
    assert not fields["gamma"].search, "auto is one of its own words"
    with pytest.raises(ValidationError):
        built(SVC, True, C=0)
    shares = [
        built(DecisionTreeClassifier, True, max_features=n).max_features for n in ("1", "1.0")
    ]
    assert list(map(type, shares)) == [int, float]
    network = built(MLPClassifier, True, hidden_layer_sizes="4x3", tol=10)
    assert [each.shape[1] for each in network.coefs_] == [4, 3, 1]


def test_a_fit_without_classes_makes_a_clusterer():
    cls = type("Halves", (Sign,), {"fit": lambda self, X: None, "marks": lambda self: ["mine"]})
    algorithm = from_class("x", cls)
    model = algorithm.fit(DATA, algorithm.params())
    assert algorithm.kind == "clusterer" and model.marks() == ["mine"]
    np.testing.assert_array_equal(model.labels, DATA.X[:, 0] > 0)


def test_an_authors_error_stays_an_error_and_a_librarys_is_a_refusal():
    cls = type("Faulty", (Sign,), {"fit": lambda self, X, y: X[10**6]})
    with pytest.raises(IndexError):
        built(cls)
    with pytest.raises(CannotFit):
        built(cls, True)


@pytest.mark.parametrize(
    ("cls", "message"),
    [
        (LinearRegression, "not a classifier or a clusterer"),
        (dict, "method fit"),
        (type("A", (), {"fit": Sign.fit}), "neither predict nor"),
        (
            type("A", (Sign,), {"__init__": lambda self, base: None}),
            "default for its argument base",
        ),
    ],
)
def test_what_cannot_be_wrapped_is_explained(cls, message):
    with pytest.raises(TypeError, match=message):
        from_class("x", cls)


def test_an_optional_y_makes_a_classifier_only_if_it_is_read():
    class Ignoring:
        def fit(self, X, y=None):
            self.middle = X.mean()

        def predict(self, X):
            return X[:, 0] > self.middle

    class Reading(Ignoring):
        def fit(self, X, y=None):
            self.middle = np.mean([X[y == c].mean() for c in (0, 1)])

    assert [from_class("it", each).kind for each in (Ignoring, Reading)] == [
        "clusterer",
        "classifier",
    ]

import warnings

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import workbench
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column

RNG = np.random.default_rng(0)
y = np.arange(120) % 2
NUMBERS = np.column_stack([RNG.normal(y, 5), RNG.random(120) < 0.1])
COLOURS = RNG.choice(["red", "green", "blue", None], 120, p=[0.5, 0.3, 0.05, 0.15])
DATA = with_column(Dataset.from_arrays(NUMBERS, y), Column.of_texts("colour", list(COLOURS)))
CELLS = np.column_stack([NUMBERS, COLOURS])


def test_flags_and_categories_are_not_standardised_and_missing_is_a_value():
    steps = (StandardScaler(), [0]), (OneHotEncoder(), [1, 2])
    peer = make_pipeline(make_column_transformer(*steps), KNeighborsClassifier(5)).fit(CELLS, y)
    model = workbench.fit("knn", DATA)
    assert model.predict_proba(CELLS) == pytest.approx(peer.predict_proba(CELLS))
    assert model.model.training.categories == (range(1, 2), range(2, 6))
    assert model.model.training.feature_names[-1] == "colour missing"


def test_as_numbers_they_are_filled_in_and_standardised():
    training = workbench.fit("lda:categories_as=numbers", DATA).model.training
    assert training.X.std(axis=0) == pytest.approx(np.ones(5)) and not training.categories


@pytest.mark.parametrize("spec", ["lda", "qda", "bayes", "knn", "svm", "mlp", "ensemble"])
def test_a_missing_flag_is_neither_of_its_values(spec):
    X, classes = np.tile([0, 1, np.nan], 10), np.arange(30) % 3
    model = workbench.fit(spec, Dataset.from_arrays(X, classes))
    assert list(model.predict([[0], [1], [np.nan]])) == [0, 1, 2]


def test_the_way_back_drops_the_columns_for_missing():
    model = workbench.fit("lda", DATA)
    matrix = model.encode(DATA)
    assert model.pipeline.inverse(model.pipeline(matrix)) == pytest.approx(np.nan_to_num(matrix))


@pytest.mark.parametrize("setting", ["scale=auto", "scale=uniform", "categories_as=numbers"])
def test_a_member_gets_its_owners_categories(setting):
    alone = workbench.fit(f"bayes:{setting}", DATA)
    member = workbench.fit(f"ensemble:members=bayes,{setting}", DATA)
    assert member.predict_proba(DATA) == pytest.approx(alone.predict_proba(DATA))


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_an_unseen_category_gets_a_warning_and_a_missing_one_does_not(method):
    answer = getattr(workbench.fit("lda", DATA), method)
    table = with_column(Dataset.from_arrays([[0, 1]]), Column.of_texts("colour", ["teal"]))
    for rows in (table, [[0, 1, "teal"]]):
        with pytest.warns(UserWarning, match="“colour” holds .*teal") as caught:
            answer(rows)
        assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert len(answer([[0, 1, None], [0, 1, np.nan], [0, 1, "red"]])) == 3


def test_an_unseen_category_gets_no_one_values_confidence():
    city = Column.of_texts("city", ["Oslo"] * 41 + ["Rome"] * 39)
    model = workbench.fit(
        "lda",
        with_column(Dataset.from_arrays(NUMBERS[:80, 0], [*[0] * 38, 1, 1, 0, 0, *[1] * 38]), city),
    )
    with pytest.warns(UserWarning, match="missing, in 1 row"):
        oslo, lima = model.predict_proba([[0, "Oslo"], [0, "Lima"]])[:, 0]
    assert oslo > 0.9 and 0.3 < lima < 0.7


def test_both_of_two_categories_are_named_when_some_are_missing():
    sexes = Column.of_texts("sex", ["female", "male", None] * 40)
    model = workbench.fit("cart", with_column(Dataset.from_arrays(NUMBERS, y), sexes)).model
    assert model.given.feature_names[2:] == ("sex=male", "sex=female", "sex missing")
    assert model.given.units.to_data(model.given.X)[:3, 3] == pytest.approx([1, 0, 0])

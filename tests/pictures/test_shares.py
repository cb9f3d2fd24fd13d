from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import workbench
from workbench.data.column import Column
from workbench.data.dataset import Dataset


def answering(probability, X):
    """A fitted model whose probability of class 1 is this function of the encoded rows."""
    data = X if isinstance(X, Dataset) else Dataset.from_arrays(X, np.arange(len(X)) % 2)
    model = workbench.fit("nearest-mean", data)

    def predict_proba(rows):
        second = probability(model.pipeline.inverse(rows))
        return np.c_[1 - second, second]

    return replace(model, model=SimpleNamespace(predict=len, predict_proba=predict_proba))


def shares(found):
    return {each.name: each.share for each in found.features}


def test_a_sum_and_a_product_have_their_closed_forms():
    X = np.random.default_rng(0).random((80, 4))
    model = answering(lambda X: 0.4 + 0.1 * X[:, 0] + 0.4 * X[:, 1] * X[:, 2], X)
    found, (a, b, c, _) = workbench.explain(model, [[0.9, 0.8, 0.7, 0.6]]), X.T
    expected = {
        "x1": 0.1 * (0.9 - a.mean()),
        "x2": 0.4 * np.mean((0.8 - b) * (0.7 + c) / 2),
        "x3": 0.4 * np.mean((0.7 - c) * (0.8 + b) / 2),
        "x4": 0,
    }
    assert shares(found) == pytest.approx(expected) and found.answer == "1"
    assert found.average == pytest.approx(model.predict_proba(X)[:, 1].mean())


def test_three_columns_that_act_only_together_share_alike():
    model = answering(lambda X: 0.9 * X.prod(axis=1), np.zeros((200, 3)))
    found = workbench.explain(model, [[1, 1, 1]])
    assert list(shares(found).values()) == pytest.approx([0.3] * 3, abs=0.04)


def test_a_wide_table_lists_the_columns_that_matter_and_still_adds_up():
    X, weights = np.random.default_rng(0).random((60, 300)), np.full(300, 1e-4)
    weights[[7, 250]] = 0.3, 0.5
    found = workbench.explain(answering(lambda X: X @ weights, X), np.ones((1, 300)))
    exact = weights * (1 - X.mean(axis=0))
    assert list(shares(found).items())[:2] == [
        ("x251", pytest.approx(exact[250])),
        ("x8", pytest.approx(exact[7])),
    ]
    table = found.table(2)
    assert table.rows[-1].cells[0] == "298 other columns"
    assert sum(row.cells[2] for row in table.rows) == pytest.approx(exact.sum())


@pytest.mark.parametrize("spec", ["lda", "nearest-mean", "kmeans:k=2"])
def test_a_text_column_has_one_share_with_or_without_probabilities(spec):
    columns = (
        Column.of_texts("plan", ["day", "day", "month", "year"] * 10),
        Column.of_numbers("age", [np.nan, *[30] * 39]),
        Column.of_texts("left", ["yes", "yes", "no", "no"] * 10, "class"),
    )
    model = workbench.fit(spec, data := Dataset("t", columns))
    found = workbench.explain(model, data)
    assert [(e.name, e.value) for e in found.features] == [("plan", "day"), ("age", None)]
    answers = model.predict(data)
    step = 1 - np.mean(answers == answers[0])
    assert shares(found) == pytest.approx({"plan": step, "age": 0}, abs=1e-6)
    with pytest.raises(workbench.InputError, match="from 0 to 39"):
        workbench.explain(model, data, 40)


def test_likelihoods_of_many_features_are_relative_to_the_largest():
    X = np.random.default_rng(0).normal(size=(60, 12)) * 1e-4
    model = workbench.fit("qda", Dataset.from_arrays(X, np.arange(60) % 2))
    working = model.model.explain(model.pipeline(X)[0])
    likelihoods = [row.cells[working.columns.index("Relative likelihood")] for row in working.rows]
    low, high = np.sort(model.predict_proba(X[:1])[0])
    assert sorted(likelihoods) == pytest.approx([low / high, 1])

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import workbench
from workbench.data.column import Column

BOOSTED = {"max_iter": 5, "max_leaf_nodes": 16, "min_samples_leaf": 2, "l2_regularization": 1}


@pytest.mark.parametrize(
    "spec, peer",
    [
        ("cart:depth=3", DecisionTreeClassifier(max_depth=3)),
        ("forest:trees=5", RandomForestClassifier(5)),
        ("boosting:rounds=5,feature_share=1", HistGradientBoostingClassifier(**BOOSTED)),
    ],
)
def test_it_matches_scikit_learn_with_weighted_rows(fit, blobs, around, spec, peer):
    model = fit(f"{spec},balance=weights", *blobs).model
    rows, points = model.training, around(model.training.X)
    assert np.ptp(rows.weights) > 1
    peer.set_params(random_state=0).fit(rows.X, rows.y, rows.weights)
    assert model.predict_proba(points) == pytest.approx(peer.predict_proba(points), abs=1e-6)


def path(fitted, *row):
    point = fitted.pipeline(fitted.encode([row]))[0]
    return [each.cells[:2] for each in fitted.model.explain(point).workings[0].rows[1:]]


def test_the_path_is_in_the_datas_own_terms():
    plans, ages = ["basic", "plus", "pro"] * 4, np.repeat([20, 30, 40, 50], 3)
    left = ["yes" if p == "basic" and a < 45 else "no" for p, a in zip(plans, ages, strict=True)]
    columns = Column.of_texts("plan", plans), Column.of_numbers("age", ages)
    data = workbench.Dataset("t", (*columns, Column.of_texts("left", left, "class")), "table")
    fitted = workbench.fit("cart", data)
    assert path(fitted, "basic", 45) == [["plan is basic", 4], ["age ≤ 45", 3]]
    assert path(fitted, "basic", 45.01)[-1] == ["age > 45", 1]
    assert path(fitted, "pro", 20) == [["plan is not basic", 8]]


def test_an_offset_and_an_outlier_cost_no_precision(fit):
    X, y = 1.7e9 + np.c_[[0, 1, 2, 3, 4, 1e9]], [0, 0, 1, 1, 0, 0]
    fitted = fit("cart", X, y)
    assert list(fitted.predict(X)) == y
    steps = {step for step, _ in path(fitted, 1.7e9 + 2)}
    assert steps == {"x1 > 1700000001.5", "x1 ≤ 1700000003.5"}

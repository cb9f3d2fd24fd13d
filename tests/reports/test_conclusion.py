from dataclasses import replace

import numpy as np
import pytest

import workbench
from workbench.reports.conclusion import Conclusion
from workbench.reports.html import report_html

RANDOM = np.random.default_rng(0)
LEAVES = np.arange(200) % 4 == 0
X = RANDOM.normal(size=(200, 2)) + np.outer(LEAVES, [0, 2])
DATA = workbench.Dataset.from_arrays(X, np.where(LEAVES, "yes", "no"), features=["noise", "fee"])


def test_the_first_page_has_the_drivers_and_what_each_threshold_finds():
    result = workbench.compare("lda", DATA, folds=2, repeats=2, threshold={"yes": 0.3})
    found = Conclusion.of(result, importance := workbench.importance("lda", DATA, folds=2))
    rows = {row.cells[0]: row.cells[1:] for row in found.trade_off.rows}
    for name, at in (("30% (in force)", 0.3), ("70%", 0.7)):
        alone = workbench.compare("lda", DATA, folds=2, repeats=2, threshold={"yes": at})
        (_, alarms), (misses, hits) = np.array(alone.models[0].confusion) / 2
        assert rows[name] == pytest.approx([hits, misses, alarms, (hits + alarms) / 200])
    first_page = report_html(result, importance=importance).decode().partition(">Details<")[0]
    assert f"finds {result.models[0].recall['yes']:.0%} of the rows" in first_page
    assert "relies most on “fee”." in first_page and "at least 30% likely" in first_page


def test_a_model_that_learned_nothing_is_said_to_be_no_better_than_none():
    result = workbench.compare("lda", replace(DATA, columns=DATA.columns[::2]), folds=2)
    page = report_html(result, importance=workbench.ModelError("Too slow.")).decode()
    assert "not clearly better than always answering “no”, which gets 75.0%" in page
    assert "could not be measured. Too slow." in page


def test_the_report_is_about_the_users_model_unless_that_is_clearly_worse():
    result = workbench.compare(["lda", "qda", "lda:features=noise"], DATA)
    (tied,), best = result.verdict.tied, result.models[result.verdict.best]
    own = Conclusion.of(result, None, tied)
    assert own.model is result.models[tied] and f"{best.name} has the best" in own.choice
    assert Conclusion.of(result, None, 2).model is best


def test_columns_that_stand_in_for_each_other_are_named():
    copies = X[:, [1] * 12] + np.outer(LEAVES, [3] * 12) + RANDOM.normal(0, 0.1, (200, 12))
    data = workbench.Dataset.from_arrays(copies, LEAVES)
    assert "others can stand in" in workbench.importance("knn", data, folds=2).summary


def test_python_predicts_at_a_threshold():
    model = workbench.fit("lda", DATA)
    answers = workbench.predict(model, X, threshold={"yes": 0.1})["predicted"]
    assert list(answers == "yes") == list(model.predict_proba(X)[:, 1] >= 0.1)


def test_a_caution_is_given_once():
    features = np.column_stack([X, 10 * LEAVES + X[:, 0]])
    data = workbench.Dataset.from_arrays(features, LEAVES, features=["noise", "fee", "refund"])
    page = report_html(workbench.compare("lda", data, folds=2)).decode()
    assert page.count("“refund” alone tells the class") == 1

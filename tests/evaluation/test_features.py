from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.metrics import roc_auc_score

import workbench
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.evaluation.features.shuffling import MOST_COLUMNS
from workbench.models.subsets.association import association, associations
from workbench.reports.features import dependence_curves, importance_chart


def simulated(rows, share=0.5, seed=0):
    """Two columns that matter, the first more, and one of noise."""
    y = np.arange(rows) < share * rows
    return np.random.default_rng(seed).normal(size=(rows, 3)) + y[:, None] * [1.5, 0.8, 0], y


def with_columns(data, *columns):
    return replace(data, columns=(*data.columns, *columns))


def by_name(result):
    return {each.name: each for each in result.features}


def test_association_is_cramers_v_squared_less_what_chance_gives():
    table = np.array([[30, 5, 5], [10, 25, 5], [8, 8, 20], [4, 4, 4]])
    levels, classes = np.divmod(np.repeat(np.arange(12), table.ravel()), 3)
    squared = chi2_contingency(table).statistic / 128 / 2
    assert association(levels, classes) == pytest.approx(1 - (1 - squared) * 127 / 124)


def test_many_categories_earn_nothing_and_curves_and_gaps_count():
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    y = np.abs(x) + random.normal(size=600) > 1
    data = with_columns(
        Dataset.from_arrays(np.c_[x, np.where(y, np.nan, x)], y, features=["curved", "gaps"]),
        Column.of_texts("town", list(map(str, random.integers(150, size=600)))),
        Column.of_texts("id", list(map(str, range(600)))),
    )
    found = associations(data, np.arange(600))
    assert found["gaps"] == pytest.approx(1) and found["id"] == 0
    assert found["town"] < 0.05 < 0.1 < found["curved"]


def test_importance_and_dependence_are_scikit_learns():
    (X, y), (X_test, y_test) = simulated(400), simulated(200, seed=1)
    found = workbench.importance(
        "lda", Dataset.from_arrays(X, y), test=Dataset.from_arrays(X_test, y_test)
    )
    lda = LinearDiscriminantAnalysis().fit(X, y)
    theirs = permutation_importance(
        lda, X_test, y_test, scoring="roc_auc", n_repeats=30, random_state=0
    )
    assert found.auc == pytest.approx(roc_auc_score(y_test, lda.decision_function(X_test)))
    assert [e.importance for e in found.features] == pytest.approx(
        theirs.importances_mean, abs=0.02
    )
    moves = found.features[0].dependence
    curve = partial_dependence(lda, X_test, [0], custom_values={0: moves.values})
    assert moves.probabilities[:, 1] == pytest.approx(curve.average[0], abs=0.005)


@pytest.mark.parametrize("spec", ["lda", "nearest-mean"])
def test_a_rare_class_is_seen_although_it_is_hardly_ever_the_answer(spec):
    found = workbench.importance(spec, Dataset.from_arrays(*simulated(3000, 0.02)), folds=3)
    assert [(e.name, e.is_clear) for e in found.features[::2]] == [("x1", True), ("x3", False)]


def test_the_interval_has_the_spread_of_new_test_rows():
    data = Dataset.from_arrays(*simulated(200, 0.2))
    tests = (Dataset.from_arrays(*simulated(150, 0.2, seed)) for seed in range(1, 41))
    found = [by_name(workbench.importance("lda", data, test=test))["x1"] for test in tests]
    spread = np.std([each.importance for each in found])
    assert 0.8 < np.mean([np.ptp(each.interval) for each in found]) / (2 * 1.96 * spread) < 1.5


def test_copies_of_a_row_in_one_group_do_not_narrow_the_interval():
    X, y = simulated(60)
    copied = Dataset.from_arrays(X.repeat(10, axis=0), y.repeat(10), split_copies=True)
    grouped = with_columns(copied, Column.of_numbers("who", np.arange(600) // 10, "group"))
    loose, tight = (workbench.importance("lda", d, folds=3).features[0] for d in (grouped, copied))
    assert np.ptp(loose.interval) > 1.5 * np.ptp(tight.interval)


def test_picking_among_many_columns_does_not_make_noise_important():
    X, y = np.random.default_rng(0).normal(size=(40, 3 * MOST_COLUMNS)), np.arange(40) % 2
    found = workbench.importance("nearest-mean", Dataset.from_arrays(X, y), folds=2)
    tried = [each.importance for each in found.features if each.interval]
    assert MOST_COLUMNS <= len(tried) <= 2 * MOST_COLUMNS and found.features[-1].importance is None
    assert abs(sum(tried)) < 0.3 and found.summary.startswith("No one column")


def test_a_text_column_is_one_entry_whose_categories_are_charted():
    X, y = simulated(120)
    plan = np.where(y, "<b>day", np.array(["month", "year", None])[np.arange(120) % 3])
    data = with_columns(Dataset.from_arrays(X[:, 1:], y), Column.of_texts("plan", plan.tolist()))
    found = workbench.importance("knn:k=5", data, folds="loo")
    assert len(found.features) == 3 and importance_chart(found).y.ticks[0] == (0, "plan")
    ((chart, _),) = dependence_curves(found, found.features[0], 1).charts
    names = [name for _, name in chart.y.ticks]
    assert set(names) == {"<b>day", "month", "year", "(missing)"}
    assert dict(zip(names, chart.series[0].x, strict=True))["<b>day"] > 0.5 > chart.series[0].x[-1]


def test_every_class_of_several_gets_a_line():
    found = workbench.importance("lda", Dataset.from_arrays(*load_iris(return_X_y=True)), folds=3)
    ((chart, _),) = dependence_curves(found, found.features[0], None).charts
    assert chart.x.label == "x3" and sum(line.y for line in chart.series) == pytest.approx(1)


def test_too_few_rows_and_a_clusterer_are_refused():
    data = Dataset.from_arrays([[0], [1]], ["a", "b"])
    with pytest.raises(workbench.InputError, match="rows of two classes"):
        workbench.importance("lda", data)
    with pytest.raises(workbench.InputError, match="needs a classifier"):
        workbench.importance("kmeans", data)

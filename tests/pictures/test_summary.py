"""The pages that the workbench adds to a summary, and a plugin's summary that goes wrong."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import workbench
from workbench.api import Algorithm, Axis, Chart, Row, Section, Series, Table, check_algorithm
from workbench.data.truth import Source, Truth

# The classes' own means are 160 and 180, and their deviations 5.
X, Y = [[155], [165], [175], [185]], ["women", "women", "men", "men"]
TRUTH = Truth(
    ("height",), (Source("women", (165,), ((36,),), 3), Source("men", (178,), ((36,),), 1)), 4, 0
)
BEST = 171.5 + 36 * np.log(3) / 13


def heights(truth=None):
    return replace(workbench.Dataset.from_arrays(X, Y, features=["height"]), truth=truth)


def areas(parts):
    (table,) = (part for part in parts if isinstance(part, Table))
    return {row.cells[0]: row.cells[1:] for row in table.rows}


def true_errors(threshold):
    return np.array([0.75 * norm.sf(threshold, 165, 6), 0.25 * norm.cdf(threshold, 178, 6)])


@pytest.mark.parametrize("spec", ["lda", "knn:k=1"])
def test_error_areas_lie_under_the_true_densities(spec):
    found = areas(workbench.fit(spec, heights(TRUTH)).summary()["Error areas"])
    expected = np.c_[true_errors(170), true_errors(BEST)]
    assert [found["women"], found["men"]] == pytest.approx(expected, abs=3e-4)
    assert found["All"] == pytest.approx(expected.sum(axis=0), abs=3e-4)


@pytest.mark.parametrize("spec, source", [("qda", "own estimates"), ("knn:k=1", "was fitted")])
def test_without_the_truth_it_says_whose_densities_they_are(spec, source):
    parts = workbench.fit(spec, heights()).summary()["Error areas"]
    assert source in parts[-1]
    assert areas(parts)["All"] == pytest.approx([norm.sf(2)] * 2, abs=3e-4)


@pytest.mark.parametrize("threshold", [160, 180])
def test_any_other_threshold_has_more_error(threshold):
    parts = workbench.fit("lda", heights(TRUTH)).summary([[threshold]])["Move the threshold"]
    assert areas(parts)["All"][0] == pytest.approx(true_errors(threshold).sum(), abs=3e-4)
    curve = parts[2].series[0]
    assert curve.y == pytest.approx(true_errors(curve.x).sum(axis=0), abs=3e-4)
    assert curve.x[curve.y.argmin()] == pytest.approx(BEST, abs=0.02)
    women = next(each for each in parts[1].series if each.band and each.y.max() > 0.04)
    assert np.trapezoid(women.band[1], women.x) == pytest.approx(
        true_errors(threshold)[0], abs=2e-3
    )


def test_classes_without_spread_are_not_measured():
    data = workbench.Dataset.from_arrays([[1], [2]], ["a", "b"])
    assert "too narrow" in workbench.fit("knn", data).summary()["Error areas"][0]


def test_a_summary_prints_and_escapes():
    data = workbench.Dataset.from_arrays(X, ["<b>", "<b>", "men", "men"], features=["<i>"])
    summary = workbench.fit("lda", data).summary()
    assert "<b>" in str(summary) and "<svg" in (page := summary._repr_html_())
    assert "<b>" not in page and "<i>" not in page


@pytest.mark.parametrize(
    "parts, problem",
    [
        ([3], "not a part"),
        ([Table(["a"], [Row([1, 2])])], "one cell for each column"),
        ([Table(["a"], [Row([1], group=99)])], "unknown value 99"),
        ([Chart("", Axis("x"), Axis(""), [])], "without a label"),
        ([Chart("", Axis("x"), Axis("y"), [Series("", np.ones(2), np.ones(3))])], "shape"),
    ],
)
def test_a_faulty_part_is_named(parts, problem):
    class Model:
        def __init__(self, data, params):
            pass

        def predict(self, X):
            return np.zeros(len(X), int)

        def summary(self):
            return [Section("Mine", lambda focus: parts)]

    algorithm = Algorithm(id="mine", name="Mine", kind="classifier", fit=Model)
    assert problem in next(check_algorithm(algorithm)).problems[0]
    with pytest.raises(workbench.ModelError, match=problem):
        workbench.fit(algorithm, heights()).summary()

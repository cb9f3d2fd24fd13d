"""The pages that the workbench adds to a summary, and a plugin's summary that goes wrong."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import workbench
from workbench.api import Algorithm, Axis, Chart, Row, Section, Series, Table, check_algorithm
from workbench.data.edits import set_features
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.data.truth import Source, Truth
from workbench.models.request import FitRequest
from workbench.pictures.positions import feature_view
from workbench.pictures.probe import Probe
from workbench.pictures.summary.pages import summary_page
from workbench.pictures.viewport import Viewport
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench_builtin.discriminant import Lda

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


def test_a_drawn_threshold_has_error_areas_on_one_of_two_true_features():
    data = set_features(generate("fish", size=60), ["lightness"])
    spec = 'guess:lines=[{"lightness":[50]}]'
    found = areas(workbench.fit(spec, data).summary()["Error areas"])
    expected = norm.sf(50, 40, 6.3) / 2, norm.cdf(50, 56, 7.7) / 2
    assert [found["salmon"][0], found["sea bass"][0]] == pytest.approx(expected, abs=3e-4)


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


def page_of(data, title="", probe=None):
    request = FitRequest(ModelSpec("lda"), data, builtin_catalog())
    view, viewport = feature_view(data, "height", None), Viewport(150, 190, 0, 1, 4, 4)
    return summary_page(request, None, view, viewport, probe, title)


def test_the_focus_is_in_the_models_space(monkeypatch):
    seen = []
    section = Section("Mine", lambda focus: seen.append(focus) or [])
    monkeypatch.setattr(Lda, "summary", lambda model: [section])
    page_of(heights(), probe=Probe(175, 0, row=2))
    scaled = (np.ravel(X) - 170) / 125**0.5
    assert (seen[0].row, *seen[0].x) == pytest.approx((2, scaled[2]))
    assert seen[0].grid == pytest.approx(scaled.reshape(1, 4, 1))


def test_a_failure_leaves_the_other_sections(monkeypatch):
    monkeypatch.setattr(Lda, "summary", lambda model: [Section("Mine", lambda focus: 1 / 0)])
    page = page_of(heights())
    assert "ZeroDivisionError" in page.failure and page.titles[-1] == "Overview"
    monkeypatch.setattr(Lda, "summary", lambda model: 1 / 0)
    page = page_of(heights(), "Overview")
    assert "ZeroDivisionError" in page.failure and "4 rows of 1 feature" in page.parts[0]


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


def test_the_overview_leaves_out_lines_that_were_drawn():
    spec = str(ModelSpec("guess", {"lines": [{"height": [170]}]}))
    parts = workbench.fit(spec, heights()).summary()["Overview"]
    assert list(areas(parts)) == ["Scale"]


def test_an_undrawn_guess_uses_no_feature():
    words = workbench.fit("guess", heights()).summary()["Overview"][0]
    assert words.endswith("4 rows, and uses none of their features.")


@pytest.mark.parametrize(
    "axes, expected",
    [
        (("body_mass_g", "bill_depth_mm"), ("body_mass_g", "bill_depth_mm")),
        (("island", "body_mass_g"), ("body_mass_g", "bill_length_mm")),
        (("island", "sex"), ("bill_length_mm", "bill_depth_mm")),
    ],
)
def test_planes_are_of_the_canvas_features_or_else_of_the_first_numbers(axes, expected):
    data = load_sample("penguins")
    view, viewport = feature_view(data, *axes), Viewport(0, 1, 0, 1, 4, 4)

    def charts(spec, title):
        request = FitRequest(ModelSpec.parse(spec), data, builtin_catalog())
        page = summary_page(request, None, view, viewport, Probe(*view.positions[0], row=0), title)
        return [part for part in page.parts if isinstance(part, Chart)]

    measured = charts("lda", "Whitened")[0]
    for chart in (measured, charts("qda", "ML and MAP")[2], charts("gmm:k=2", "EM")[0]):
        assert (chart.x.label, chart.y.label) == expected
    cells = np.column_stack([data.column(name).values for name in expected])
    probe, ellipse = measured.series[-1], measured.series[3]
    assert [*probe.x, *probe.y] == pytest.approx(cells[0])
    own = np.where(np.isnan(cells), np.nanmean(cells, axis=0), cells)[data.codes == 0]
    assert [ellipse.x[1:].mean(), ellipse.y[1:].mean()] == pytest.approx(own.mean(axis=0))

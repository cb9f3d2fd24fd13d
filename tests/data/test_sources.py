import numpy as np
import pytest

from workbench.data.edits import set_features
from workbench.data.errors import InputError
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.data.simulation.sources import as_source, checked, marginal, typed_number
from workbench.data.truth import Truth
from workbench.evaluation.known_truth import population_of
from workbench.project.document import Document
from workbench.project.sources import set_source, set_truth


def test_a_source_shaped_on_one_feature_keeps_the_other_and_their_correlation():
    data = set_features(generate("fish", size=50), ["lightness"])
    shaped = set_source(data, ["lightness"], 0, as_source("salmon", [30], [[4]], 0.5))
    (length, between), (_, lightness) = shaped.truth.sources[0].covariance
    assert shaped.truth.sources[0].mean == (58, 30) and lightness == 4
    assert (length, between) == pytest.approx((9.1**2, -0.35 * 9.1 * 2))
    assert [column.name for column in shaped.features] == ["lightness"] and len(shaped) == 50
    added = set_source(data, ["lightness"], 2, as_source("sea bass", [35], [[1]], 0.5))
    assert added.truth.sources[2].mean == (68, 35)


def test_swapped_axes_are_swapped_back():
    part, names = as_source("salmon", [1, 2], [[3, 1], [1, 5]], 1), ["lightness", "length"]
    truth = set_source(generate("fish", size=5), names, 0, part).truth
    assert truth.sources[0] == as_source("salmon", [2, 1], [[5, 1], [1, 3]], 1)
    assert marginal(truth, names).sources[0] == part


@pytest.mark.parametrize("covariance", [[[1, 2], [2, 4]], [[1, -3], [-3, 4]], [[0]], [[-1]]])
def test_a_matrix_that_is_not_positive_definite_is_refused(covariance):
    with pytest.raises(InputError, match="not positive definite"):
        checked(as_source("a", [0] * len(covariance), covariance, 1))


def test_numbers_are_typed_as_on_a_slide():
    assert [typed_number(text, "") for text in ("1/2", " −3 ", "1e-3")] == [0.5, -3, 0.001]
    for text in ("", "1/0", "1/", "1/2/3", "nan", "1e200", "two"):
        with pytest.raises(InputError, match="must be a number"):
            typed_number(text, "The mean")


def test_typed_sources_fill_an_empty_canvas_and_leave_a_table_alone():
    sources = as_source("Class 1", [-1], [[1]], 1), as_source("new", [1], [[1]], 1)
    truth = Truth(("x",), sources, 40, 0)
    (data,) = set_truth(Document.new(), truth).datasets
    assert len(data) == 40 and not data.notes
    assert population_of(data).bayes_error == pytest.approx(0.1587, abs=1e-3)  # Φ(−1)
    table = load_sample("penguins")
    first, second = set_truth(Document.new(table), truth).datasets
    assert first is table and np.array_equal(second.columns[0].values, data.columns[0].values)

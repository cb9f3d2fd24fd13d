import numpy as np
import pytest

import workbench
from workbench.api.conformance import assert_conforms
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.evaluation.scores import SEEN_BY_HAND
from workbench.pictures.views import Axes
from workbench.project import changes
from workbench.project.document import Document, ModelEntry
from workbench.project.lines import simplified
from workbench.registry.builtins import builtin_catalog
from workbench.registry.loading import load_algorithm
from workbench.registry.spec import ModelSpec

RANDOM = np.random.default_rng(0)
X, FAR = RANDOM.uniform(-3, 3, (300, 2)), RANDOM.normal(0, 4, (2000, 2))


def guess(*lines, names=("x1", "x2")):
    drawn = [dict(zip(names, np.transpose(line).tolist(), strict=True)) for line in lines]
    return str(ModelSpec("guess", {"lines": drawn}))


@pytest.mark.parametrize(
    "lines, rule",
    [
        ([[(0, 0), (1, 2)]], lambda x, y: y > 2 * x),
        ([[(1, 1), (0, 1)]], lambda x, y: y > 1),
        ([[(1, 0), (1, 0.1)]], lambda x, y: x > 1),
        ([[(-1, 1), (0, 0), (0, 0), (1, 1)]], lambda x, y: y > abs(x)),
        ([[(2, 0), (0, 2), (-2, 0), (0, -2), (2, 0)]], lambda x, y: abs(x) + abs(y) < 2),
        ([[(0, -1), (0, 1)], [(-1, 0), (1, 0)]], lambda x, y: x * y > 0),
        ([[(0, -1), (0, 1)], [(0, 1), (2, 1)]], lambda x, y: np.where(x < 0, 2, y > 1)),
    ],
)
def test_lines_part_the_plane_as_their_equations_do(fit, lines, rule):
    model = fit(guess(*lines), X, rule(*X.T).astype(int))
    assert (model.predict(FAR) == rule(*FAR.T)).all()


def test_a_rare_class_still_gets_its_side_and_an_empty_region_follows_its_neighbour(fit):
    model = fit(guess([[5.5]], [[50]], names=["x1"]), [*range(10), 7.5], [0] * 10 + [1])
    assert model.predict([[5], [6], [99]]).tolist() == [0, 1, 1]


def test_the_true_error_of_a_threshold_is_that_of_the_normal_tails():
    from scipy.stats import norm

    spec = guess([[175]], names=["height"])
    (score,) = workbench.compare([spec], generate("heights"), folds=2).models
    expected = (norm.sf(175, 164, 6.65) + norm.cdf(175, 178, 7.35)) / 2
    assert score.truth.error == pytest.approx(expected, abs=1e-3) and not score.notices


def test_on_a_wide_table_it_says_what_it_sees_and_that_the_test_rows_were_seen():
    data, catalog = load_sample("penguins"), builtin_catalog()
    names = [column.name for column in data.features if column.is_number][:2]
    spec = guess([(43, 13), (44, 21)], names=names)
    (score,) = workbench.compare([spec], data, folds=2).models
    assert "sees only" in score.notices[0] and score.notices[1] == SEEN_BY_HAND
    document = Document((data,), data.key, (ModelEntry(ModelSpec.parse(spec)),))
    (request,) = document.with_axes(Axes(only=True, rank=1)).requests(catalog).values()
    assert list(request.spec.params) == ["lines"]
    renamed = changes.rename_column(document, names[0], "beak")
    assert list(renamed.models[0].spec.params["lines"][0]) == ["beak", names[1]]
    every = changes.add_every_classifier(Document.new(data), catalog)
    assert "guess" not in {entry.spec.algorithm for entry in every.models}


def test_it_keeps_the_contract_once_drawn_and_refuses_what_is_no_line(fit):
    lines = [{"x1": [9, 11], "x2": [8, 12]}, {"x1": [10.5]}]
    assert_conforms(load_algorithm(builtin_catalog()["guess"]), lines=lines)
    with pytest.raises(workbench.InputError, match="two or more values"):
        fit('guess:lines=[{"x1":[1,2],"x2":[1]}]', X, X[:, 0] > 0)


def test_a_shaky_stroke_keeps_only_its_corners():
    way = np.array([(x, abs(x - 50) + x % 2) for x in range(101)], float)
    assert simplified(way, 3).tolist() == [[0, 50], [50, 0], [100, 50]]


def test_it_is_neither_scored_nor_judged_until_a_line_is_drawn():
    result = workbench.compare(["guess", "lda"], generate("heights"), folds=2)
    blank, lda = result.models
    assert blank.error is None and not blank.failure and "line is drawn" in blank.notices[0]
    assert lda.error and "guess" not in result.verdict.text.lower()

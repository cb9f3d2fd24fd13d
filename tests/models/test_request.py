from dataclasses import replace

import numpy as np
import pytest

from tests.models.kit import request_for
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.simulation.generators import generate
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling
from workbench.registry.catalog import Catalog

DATA = edits.with_column(generate("moons", size=20), Column.of_numbers("n", range(20), "ignored"))
REQUEST, FIRST = request_for("knn:k=3", DATA), np.array([0])
X = DATA.features[0].name


@pytest.mark.parametrize(
    "edited",
    [
        edits.recolour_class(DATA, 0, "#123456"),
        edits.set_role(DATA, "n", "id"),
        edits.set_values(DATA, FIRST, {"n": [99]}),
        edits.set_role(edits.set_role(DATA, X, "ignored"), X, "feature"),
        replace(DATA, name="Other"),
    ],
    ids=["colour", "unused role", "unused value", "there and back", "name"],
)
def test_an_edit_that_no_model_sees_changes_nothing(edited):
    assert edited is not DATA and len({request_for("knn:k=3", edited), REQUEST}) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"data": edits.set_values(DATA, FIRST, {X: [99]})},
        {"data": edits.set_values(DATA, FIRST, {DATA.target.name: [1 - DATA.codes[0]]})},
        {"data": edits.set_role(DATA, "n", "feature")},
        {"data": edits.set_role(DATA, "n", "group")},
        {"data": replace(DATA, origin="table")},
        {"spec": REQUEST.spec.with_params({"k": 4})},
        {"catalog": Catalog()},
        {"protocol": Resampling(seed=1)},
        {"test": DATA},
    ],
)
def test_whatever_a_fit_depends_on_makes_another_request(change):
    changed = replace(REQUEST, **change)
    assert changed != REQUEST and changed.fits_key != REQUEST.fits_key


def test_a_test_set_counts_by_its_values():
    tested = replace(REQUEST, test=DATA)
    assert tested == replace(REQUEST, test=edits.recolour_class(DATA, 0, "#123456"))
    assert tested != replace(REQUEST, test=edits.set_values(DATA, FIRST, {X: [99]}))


def test_a_rule_changes_the_request_but_not_its_fits():
    careful = replace(REQUEST, rule=DecisionRule(reject=0.9))
    assert careful != REQUEST and careful.fits_key == REQUEST.fits_key

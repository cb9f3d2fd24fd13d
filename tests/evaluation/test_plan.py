from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.kit import request_for
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import take_rows, with_column
from workbench.data.errors import InputError
from workbench.evaluation.splits import plan_splits
from workbench.models.resampling import Resampling, held_out_rows

labels = st.lists(st.sampled_from(["a", "b", "c", None]), max_size=40).map(lambda y: ["a", "b", *y])
protocols = st.builds(
    Resampling,
    kind=st.sampled_from(["folds", "loo", "holdout"]),
    folds=st.integers(2, 12),
    repeats=st.integers(1, 3),
    holdout=st.floats(0.01, 0.99),
    seed=st.integers(0, 9),
)


def table(y, groups=0):
    data = Dataset.from_arrays(np.arange(len(y)), y)
    if not groups:
        return data
    return with_column(data, Column.of_numbers("subject", np.arange(len(y)) % groups, "group"))


def plan_of(data, protocol, test=None):
    return plan_splits(request_for("lda", data, protocol=protocol, test=test))


@given(labels, protocols, st.integers(0, 7))
def test_no_row_or_group_is_on_both_sides(y, protocol, groups):
    data = table(y, groups)
    plan = plan_of(data, protocol)
    times_tested = np.zeros(len(y), int)
    for split in range(plan.count):
        train, test = plan.training_rows(split), plan.tested[plan.places(split)[1]]
        assert len(train) and len(test)
        assert sorted([*train, *test]) == [row for row, label in enumerate(y) if label]
        assert not groups or not set(train % groups) & set(test % groups)
        times_tested[test] += 1
    if plan.count and plan.is_resampled:
        assert (times_tested[plan.labelled] == plan.repeats).all()
    assert plan.count or "too few" in plan.notices[0]


@given(labels, protocols, st.integers(0, 7), st.integers(0, 40))
def test_a_row_keeps_its_side_when_more_are_drawn(y, protocol, groups, earlier):
    data, protocol = table(y, groups), replace(protocol, kind="holdout")
    start = take_rows(data, np.arange(len(y))[:earlier])
    assert (held_out_rows(start, protocol) == held_out_rows(data, protocol)[:earlier]).all()


@pytest.mark.parametrize("share", [0.1, 0.25, 0.3, 0.5, 0.8])
def test_a_hold_out_is_stratified_and_follows_no_period(share):
    held = held_out_rows(table(["a"] * 800 + ["b"] * 200), Resampling("holdout", holdout=share))
    assert held[:800].sum() == pytest.approx(800 * share, abs=1)
    assert held[800:].sum() == pytest.approx(200 * share, abs=1)
    assert held[::4].mean() == pytest.approx(share, abs=0.08)


def test_repeats_deal_different_folds():
    splits = plan_of(table(["a", "b"] * 20), Resampling(folds=4, repeats=2)).splits
    assert (splits[0] != splits[1] - 4).any()


@pytest.mark.parametrize("groups", [3, 4, 5, 6])
def test_a_few_groups_are_never_dealt_the_same_way_twice(groups):
    plan = plan_of(table(["a"] * 30 + ["b"] * 30, groups), Resampling(folds=3, repeats=10))
    deals = [{frozenset(plan.groups[row == fold]) for fold in set(row)} for row in plan.splits]
    assert all(deal not in deals[:number] for number, deal in enumerate(deals))
    assert (plan.repeats == 1) == (groups == 3)


def test_a_test_set_is_matched_by_class_name():
    plan = plan_of(table(["b", "c"]), Resampling("test"), table(["a", "c", None]))
    assert [plan.classes[code] for code in plan.truth] == ["a", "c"]
    assert "“a” are tested with none" in " ".join(plan.notices)


@pytest.mark.parametrize("bad", [{"folds": 1}, {"repeats": 0}, {"holdout": np.nan}, {"seed": -1}])
def test_a_bad_protocol_is_refused(bad):
    with pytest.raises(InputError):
        Resampling(**bad)


def test_the_plan_states_the_folds_that_four_groups_allow():
    plan = plan_of(table(["a"] * 30 + ["b"] * 30, 4), Resampling(folds=10, repeats=3, seed=2))
    assert plan.protocol == Resampling(folds=4, repeats=1, seed=2)
    assert plan.count == 4 and "4-fold" in plan.description

import numpy as np
import pytest
from scipy.stats import ks_2samp

from workbench.data.column import Column
from workbench.data.describing.contrast import contrast, rounded
from workbench.models.clusters.typical import typical

CHOSEN = np.arange(400) < 100


def phrases(*columns: Column) -> list[str]:
    return [difference.phrase for difference in contrast(columns, CHOSEN)]


def test_each_kind_of_difference_is_told_in_the_columns_units_largest_first() -> None:
    rest = np.arange(300)
    assert phrases(
        Column.of_numbers("noise", np.arange(400) % 10),
        Column.of_numbers("fee", np.r_[[np.nan] * 40, np.ones(360)]),
        Column.of_texts("plan", ["monthly"] * 80 + ["yearly"] * 260 + ["monthly"] * 60),
        Column.of_numbers("income", np.r_[np.full(100, 86_500), np.full(300, 55_300)]),
        Column.of_numbers("age", np.r_[np.arange(100) % 10 + 45, rest % 100]),
    ) == [
        "high income (mean 86,500 against 55,300)",
        "age 45 to 54 (100% against 10%)",
        "plan: monthly (80% against 20%)",
        "fee missing (40% against 0%)",
    ]


def test_two_codes_are_categories_and_neither_is_high() -> None:
    codes = Column.of_numbers("sex", np.where(np.arange(400) < 160, 2, 1))
    assert phrases(codes) == ["sex: 2 (100% against 20%)"]
    assert typical(codes, CHOSEN.astype(int), 2)[0].value == "1"


def test_rows_at_both_ends_are_told_by_the_range_that_they_avoid() -> None:
    values = np.r_[[0, 9] * 50, np.arange(300) % 4 + 3]
    assert phrases(Column.of_numbers("x", values)) == ["x outside 3 to 6 (100% against 0%)"]


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1, 1.7e9)])
def test_the_effect_is_kuipers_statistic_in_any_units(scale: float, offset: float) -> None:
    x = np.random.default_rng(0).normal(size=400) - CHOSEN
    sides = (ks_2samp(x[CHOSEN], x[~CHOSEN], side).statistic for side in ("less", "greater"))
    (found,) = contrast([Column.of_numbers("x", x * scale + offset)], CHOSEN)
    assert (found.trait, found.effect) == ("low x", pytest.approx(sum(sides)))
    assert len(set(found.figures)) == 2


def test_rows_picked_at_random_seldom_differ() -> None:
    random = np.random.default_rng(0)
    columns = [
        Column.of_numbers("skewed", random.lognormal(size=200)),
        Column.of_numbers("gaps", random.choice([0, 1, 2, np.nan], 200)),
        Column.of_texts("town", list(map(str, random.integers(12, size=200)))),
    ]
    picks = (random.permutation(200) < size for size in (1, 3, 10, 40, 100) * 20)
    assert sum(bool(contrast(columns, chosen)) for chosen in picks) <= 5


def test_nothing_is_said_without_two_sets_or_without_variety() -> None:
    assert not contrast([Column.of_numbers("x", np.arange(400))], np.ones(400, bool))
    assert not phrases(
        Column.of_numbers("same", np.ones(400)), Column.of_texts("none", [None] * 400)
    )


def test_numbers_keep_the_digits_that_tell_them_apart() -> None:
    assert [rounded(1000.0123, 0.01), rounded(0.123456, 1), rounded(1.234e-9, 1e-9)] == [
        "1,000.012",
        "0.123",
        "1.23e-09",
    ]

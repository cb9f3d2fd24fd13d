import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.data.column import Column
from workbench.data.errors import InputError


def test_levels_sort_as_numbers_and_then_as_words():
    column = Column.of_texts("c", ["b", "10", None, "A", "9"])
    assert column.levels == ("9", "10", "A", "b")
    assert [column.cell(row) for row in range(5)] == ["b", "10", None, "A", "9"]
    assert column.as_numbers() is None


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-1e100, 1e100) | st.none()))
def test_numbers_survive_being_text(cells):
    column = Column.of_numbers("a", cells).as_text().as_numbers()
    assert [column.cell(row) for row in range(len(cells))] == cells


def test_values_cannot_be_changed_or_be_huge():
    with pytest.raises(ValueError, match="read-only"):
        Column.of_numbers("a", [1]).values[0] = 2
    with pytest.raises(InputError, match="limit"):
        Column.of_numbers("a", [float("inf")])

import numpy as np
import pytest

from workbench.data.dataset import Dataset
from workbench.data.entering import clipboard_cells, set_cells
from workbench.data.errors import InputError

DATA = Dataset.from_arrays([1, 2, 3], list("uvw"), features=["a"])


def entered(name, *texts):
    column = set_cells(DATA, np.arange(len(texts)), {name: texts}).column(name)
    return [column.cell(row) for row in range(len(column.values))]


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        ([" 2.5 "], [2.5, 2, 3]),
        (["2,5", "", "NA"], [2.5, None, None]),
        (["12%", "0", "7.5 %"], [12, 0, 7.5]),
        (["$1,200.50", "($5)", "1,300"], [1200.5, -5, 1300]),
        (["1,234", "2,5", "1.000"], [1.234, 2.5, 1000]),
        (["1.234", "−2", "3", "4"], [1.234, -2, 3, 4]),
    ],
)
def test_numbers_are_read_as_in_a_file(texts, numbers):
    assert entered("a", *texts) == numbers


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["big"], "holds numbers"),
        (["1,234"], "1.234 or 1234"),
        (["1.5", "2,5", "1.234"], "ambiguous"),
        (["12%", "0.12"], "same unit"),
        (["1e200"], "limit"),
    ],
)
def test_doubtful_numbers_are_refused(texts, cause):
    with pytest.raises(InputError, match=cause):
        entered("a", *texts)


def test_text_is_missing_known_or_a_new_class():
    assert entered("class", "", "new", "'=1", "N/A") == [None, "new", "=1", None]
    assert set_cells(DATA, np.array([0]), {"class": ["new"]}).styles[:3] == DATA.styles


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1\r\n\r\n3\r\n", [["1"], [""], ["3"]]),
        ("\r\n", [[""]]),
        ('"two\nlines"\t\n', [["two\nlines", ""]]),
        ('"big" fish\t5" nail', [['"big" fish', '5" nail']]),
    ],
)
def test_the_clipboard_is_split_as_spreadsheets_fill_it(text, cells):
    assert clipboard_cells(text) == cells

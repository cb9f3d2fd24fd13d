from dataclasses import replace

import numpy as np
import pytest

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError


def test_arrays_become_named_columns_with_unlabelled_rows():
    data = Dataset.from_arrays(np.eye(4)[:, :2], [10.0, 2.0, np.nan, 2.0])
    assert [column.name for column in data.features] == ["x1", "x2"]
    assert data.classes == ("2", "10") and data.codes.tolist() == [1, 0, -1, 0]
    assert data.class_counts.tolist() == [2, 1] and data.label_values["10"] == 10.0


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([["a"]], None, "numbers"),
        (np.zeros((2, 2, 2)), None, "shape"),
        ([[1], [2]], [1], "2 rows"),
        (range(201), range(201), "200 classes"),
    ],
)
def test_bad_arrays_are_refused(X, y, cause):
    with pytest.raises(InputError, match=cause):
        Dataset.from_arrays(X, y)


def test_a_copy_keeps_the_key_and_gets_a_new_revision():
    data = Dataset.empty_drawing()
    copy = replace(data, name="Other")
    assert data and len(data) == 0
    assert copy.key == data.key and copy.revision != data.revision

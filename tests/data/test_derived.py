import math

import numpy as np
import pytest

from workbench.data.dataset import Dataset
from workbench.data.derived import derive
from workbench.data.errors import InputError

nan = math.nan
DATA = Dataset.from_arrays([[2, 4], [-1, 0], [nan, 1]], ["u", "v", "u"], features=["a", "b"])


@pytest.mark.parametrize(
    ("operation", "name", "values", "impossible"),
    [
        ("log", "log(a)", [math.log(2), nan, nan], True),
        ("square", "a²", [4, 1, nan], False),
        ("product", "a × b", [8, 0, nan], False),
        ("ratio", "a / b", [0.5, nan, nan], True),
    ],
)
def test_a_derived_feature_and_its_impossible_cells(operation, name, values, impossible):
    data = derive(DATA, operation, "a", "b")
    assert data.features[-1].name == name
    np.testing.assert_allclose(data.features[-1].values, values)
    assert ["1 row" in note for note in data.notes] == [True] * impossible


def test_deriving_twice_overwrites_nothing():
    assert len(derive(derive(DATA, "log", "a"), "log", "a").features) == 4


@pytest.mark.parametrize("arguments", [("log", "class"), ("ratio", "a"), ("square", "absent")])
def test_bad_operands_are_refused(arguments):
    with pytest.raises(InputError):
        derive(DATA, *arguments)

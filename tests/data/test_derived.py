import math

import numpy as np
import pytest

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.derived import derive
from workbench.data.entering import set_cells
from workbench.data.errors import InputError
from workbench.data.reading.tables import read_like
from workbench.project.document import Document, ViewState
from workbench.project.storage import load_project, save_project
from workbench.registry.catalog import Catalog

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


def chained():
    data = Dataset.from_arrays([[1, 2], [3, 4]], ["a", "b"], features=["w", "h"])
    return derive(derive(data, "product", "w", "h"), "log", "w × h")


def test_a_derived_feature_follows_its_operands_and_cannot_be_typed_over():
    data = set_cells(edits.rename_column(chained(), "w", "width"), np.array([0]), {"width": ["5"]})
    data = edits.append_rows(data, 1, {"width": 6, "h": 7})
    assert data.column("log(w × h)").values == pytest.approx(np.log([10, 12, 42]))
    with pytest.raises(InputError, match="Change “width”"):
        set_cells(data, np.array([0]), {"w × h": ["1"]})


def test_new_rows_get_the_derived_features_also_after_saving(tmp_path):
    save_project(tmp_path / "a.pwb", Document.new(chained()), ViewState(), Catalog())
    (tmp_path / "new.csv").write_text("h,w\n5,4\n")
    new = read_like(tmp_path / "new.csv", load_project(tmp_path / "a.pwb")[0].dataset)
    assert new.column("log(w × h)").values == pytest.approx([np.log(20)])

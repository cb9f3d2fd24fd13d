import numpy as np
import pytest

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.simulation.generators import generate
from workbench.data.simulation.mixture import class_names

DATA = Dataset.from_arrays([[1, 5], [2, 5], [3, 6]], ["u", "v", "w"], features=["a", "b"])


def cells(data, name):
    return [data.column(name).cell(row) for row in range(len(data))]


def test_rows_are_added_changed_and_removed_in_a_copy():
    data = edits.append_rows(DATA, 2, {"a": [8, 9], "class": 1})
    data = edits.remove_rows(edits.set_values(data, np.array([1]), {"b": 0}), np.array([0]))
    assert cells(data, "a") == [2, 3, 8, 9] and cells(data, "b") == [0, 6, None, None]
    assert cells(data, "class") == ["v", "w", "v", "v"]
    assert cells(DATA, "b") == [5, 5, 6]


def test_rows_keep_their_ids_through_edits():
    shorter = edits.remove_rows(DATA, np.array([1]))
    longer = edits.set_role(edits.append_rows(shorter, 2, {}), "b", "ignored")
    assert longer.find_rows(DATA.row_ids).tolist() == [0, -1, 1]
    assert DATA.find_rows(longer.row_ids).tolist() == [0, 2, -1, -1]
    assert (Dataset.from_arrays([1, 2, 3]).find_rows(DATA.row_ids) == -1).all()


def test_a_column_becomes_the_class_and_turns_back_into_numbers():
    data = edits.set_role(DATA, "b", "class")
    assert data.classes == ("5", "6") and data.column("class").role == "feature"
    assert cells(edits.set_role(data, "b", "feature"), "b") == [5, 5, 6]


def test_numbers_become_categories_and_turn_back():
    data = edits.make_category(DATA, "b")
    assert cells(data, "b") == ["5", "5", "6"]
    assert edits.make_numbers(data, "b").fingerprint == DATA.fingerprint
    with pytest.raises(InputError, match="201 different values"):
        edits.make_category(Dataset.from_arrays(np.arange(201)), "x1")


@pytest.mark.parametrize("names", [["b", "a"], ["b"]])
def test_features_are_chosen_in_order(names):
    assert [column.name for column in edits.set_features(DATA, names).features] == names


def test_removing_a_class_leaves_the_others_their_names_and_styles():
    data = edits.remove_class(DATA, 1)
    assert cells(data, "class") == ["u", "w"] and data.styles == DATA.styles[::2]
    assert len(set(edits.add_class(data).styles)) == 3


def test_the_truth_follows_its_classes():
    data = edits.remove_class(edits.rename_class(generate("vowels"), 0, "oo"), 1)
    assert class_names(data.truth) == data.classes == ("oo", "a")
    with pytest.raises(InputError, match="already"):
        edits.rename_class(data, 0, "a")


def test_clusters_take_over_as_the_classes():
    data = edits.clusters_as_classes(DATA, np.array([0, 0, 1]), ["few", "many"])
    assert data.class_counts.tolist() == [2, 1] and cells(data, "class") == ["u", "v", "w"]


def test_a_sample_is_a_new_dataset_in_the_old_order():
    data = edits.sample_rows(Dataset.from_arrays(range(100)), 10)
    assert len(data) == 10 and cells(data, "x1") == sorted(set(cells(data, "x1")))
    assert "10 of the 100" in data.notes[0]

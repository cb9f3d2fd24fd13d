from itertools import permutations

import numpy as np
import pytest

from workbench.data.edits import choose_class, set_role
from workbench.data.errors import InputError
from workbench.data.notices import notices
from workbench.data.reading.roles import guess_roles
from workbench.data.reading.tables import read_like, read_table

N = 40
MEASURED = np.random.default_rng(0).normal(size=N).round(3).tolist()
KINDS = ["u", "v"] * (N // 2)
DIGITS = [0, 0, 1, 1] * (N // 4)
SEXES = [*"ffffmmmm"] * (N // 8)
COUNTS = np.random.default_rng(0).integers(2, 9, N).tolist()


@pytest.fixture
def saved(tmp_path):
    def save(table):
        if isinstance(table, dict):
            rows = [table, *zip(*table.values(), strict=True)]
            table = "".join(",".join(map(str, row)) + "\n" for row in rows)
        (tmp_path / "table.csv").write_text(table, encoding="utf-8")
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"Species": KINDS, "a": MEASURED, "sex": KINDS}, "Species"),
        ({"label": DIGITS, "a": MEASURED, "sex": KINDS}, "label"),
        ({"a": MEASURED, "kind": KINDS, "notes": KINDS, "state": ["ok"] * N}, "kind"),
        ({"a": MEASURED, "n": DIGITS}, "n"),
        ({"sex": KINDS, "a": MEASURED, "y": DIGITS}, "y"),
        ({"x": MEASURED, "y": DIGITS}, None),
        ({"a": MEASURED, "wait": range(0, 3 * N, 3)}, None),
        ({"a": MEASURED, "target": MEASURED}, None),
        ({"land": [f"c{i}" for i in range(N)], "a": MEASURED}, None),
    ],
)
def test_the_class_is_guessed(columns, target, saved):
    found = read_table(saved(columns)).target
    assert (found and found.name) == target


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        ({"sex": SEXES, "a": MEASURED, "left": DIGITS}, ("left", "sex")),
        ({"a": MEASURED, "class": KINDS, "left": DIGITS}, ("class", "left")),
        ({"left": DIGITS, "class": KINDS, "a": MEASURED}, ("class", "left")),
        ({"sex": SEXES, "n": COUNTS, "a": MEASURED, "left": DIGITS}, ("left", "sex", "n")),
        ({"a": MEASURED, "visits": COUNTS}, ("visits",)),
        ({"sex": SEXES, "a": MEASURED}, ("sex",)),
        ({"a": MEASURED, "n": COUNTS, "kind": KINDS}, ()),
        ({"kind": sorted(KINDS), "a": MEASURED}, ()),
        ({"sex": SEXES, "target": DIGITS, "a": MEASURED, "kind": KINDS}, ()),
    ],
)
def test_a_class_in_doubt_has_its_candidates_and_the_likeliest_stands_in(
    columns, candidates, saved
):
    data = read_table(saved(columns))
    assert data.class_candidates == candidates and data.target
    assert not candidates or data.target.name == candidates[0]


def test_roles_that_a_file_declares_beat_guesses_but_not_the_user(saved):
    columns = read_table(saved({"id": range(N), "sex": SEXES, "class": KINDS}), target="").columns
    found = guess_roles(columns, None, None, None, {"sex": "class", "id": "feature"})
    assert found.by_name == {"id": "feature", "sex": "class", "class": "feature"}
    assert not found.candidates
    told = guess_roles(columns, "class", None, None, {"sex": "class"})
    assert (told.by_name["sex"], told.by_name["class"]) == ("feature", "class")


def test_correcting_the_class_gives_the_roles_of_reading_with_it(saved):
    mice = [f"{'abcdefghij'[row // 4]} mouse" for row in range(N)]
    gone = ["yes" if digit else "no" for digit in DIGITS]
    table = {"mouse": mice, "sex": SEXES, "gone": gone, "a": MEASURED, "left": DIGITS}
    path = saved({"id": range(N), **table, "visits": COUNTS})
    names = ["sex", "left", "visits", ""]
    read = {name: read_table(path, target=name) for name in names}
    assert read["sex"].group.name == "mouse" and read["left"].column("gone").role == "leak"
    for old, new in permutations(names, 2):
        assert choose_class(read[old], new or None).fingerprint == read[new].fingerprint, (old, new)
    chosen = set_role(set_role(read["sex"], "a", "ignored"), "id", "feature")
    chosen = choose_class(chosen, "left")
    assert [chosen.column(name).role for name in ("a", "id")] == ["ignored", "feature"]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("n", range(1, N + 1), "id"),
        ("n", [*range(20, N), *range(20)], "id"),
        ("PatientId", range(900, 900 + 7 * N, 7), "id"),
        ("speaker", DIGITS, "group"),
        ("subject", range(0, 3 * N, 3), "id"),
        ("who", [f"Person {i}" for i in range(N)], "id"),
        ("when", sorted(["2024-01-05", "2024-02-05"] * 20), "id"),
        ("when", sorted(["5.1.2024", "5.2.2024"] * 20), "id"),
        ("dose", range(0, 5 * N, 5), "feature"),
        ("lipid", DIGITS, "feature"),
        ("index", MEASURED, "feature"),
        ("x", range(N), "feature"),
        ("doors", [2, 3, 4, "5more"] * 10, "feature"),
        ("spare", [""] * N, "ignored"),
        ("ref", np.cumsum(COUNTS), "id"),
        ("ref", np.cumsum(COUNTS)[::-1], "id"),
        ("income", np.sort(np.exp(np.array(MEASURED) + 9).round()), "feature"),
        ("id", [row // 4 for row in range(N)], "group"),
        ("mouse", [f"M{row // 2}" for row in range(N)], "group"),
        ("animal", [100 * (row // 4) + 7 * (row % 2) for row in range(N)], "group"),
        ("shop_id", DIGITS, "id"),
        ("part", [["train", "test"][digit] for digit in DIGITS], "split"),
        ("is_train", DIGITS, "split"),
        ("sample", [["blood test", "urine test"][digit] for digit in DIGITS], "feature"),
        ("code", [7, 3] * 20, "leak"),
    ],
)
def test_ids_are_told_from_features(name, cells, role, saved):
    assert read_table(saved({name: cells, "a": MEASURED, "class": KINDS})).column(name).role == role


def test_a_count_of_runs_is_a_group_only_if_they_share_a_trait(saved):
    random, runs = np.random.default_rng(0), np.arange(120) // 4 + 1
    others = {"a": random.normal(size=120), "class": random.choice(["u", "v"], 120)}
    for trait, role in ((random.integers(20, 70, 31)[runs], "group"), (runs // 2, "feature")):
        data = read_table(saved({"traveller": runs, "trait": trait, **others}))
        assert data.column("traveller").role == role


def test_gaps_in_numbers_are_said_to_be_filled_and_those_in_categories_kept(saved):
    columns = {"a": ["", *MEASURED[1:]], "sex": ["", *SEXES[1:]], "class": KINDS}
    said = [each.text for each in notices(read_table(saved(columns), target="class"))]
    assert "1 missing value in “a”: filled in with the training rows' mean." in said
    assert "1 missing value in “sex”: kept as a category." in said


def test_text_with_too_many_levels_is_no_feature(saved):
    path = saved({"class": sorted("uv" * 500), "town": [f"t{i % 250}" for i in range(1000)]})
    data = read_table(path)
    assert not data.features and "town" in data.notes[0]
    with pytest.raises(InputError, match="250 categories"):
        read_table(path, features=["town"])


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["EU", "NA", "AS"], ("AS", "EU", "NA")),
        (["male", "NA", "female"], ("female", "male")),
        (["None", "-", "Mild"], ("-", "Mild", "None")),
        (["1.0", "1", "1e1", "2", "NA"], ("1", "2", "10")),
        (["01", "02", "1"], ("01", "1", "02")),
        (["1", "2", "3", "other"], ("1", "2", "3", "other")),
    ],
)
def test_class_labels(cells, classes, saved):
    assert read_table(saved({"a": MEASURED[: len(cells)], "class": cells})).classes == classes


def test_ids_keep_their_digits(saved):
    data = read_table(saved("id,key_id,a\n007,12345678901234567891,.5\n010,2,.7\n"))
    assert [column.cell(0) for column in data.columns] == ["007", "12345678901234567891", 0.5]


def test_given_roles_win_and_an_unwanted_column_cannot_refuse(saved):
    dirty = ["n.d.", *MEASURED[1:]]
    path = saved(
        {"id": range(N), "bad": dirty, "a": MEASURED, "g": DIGITS, "k": DIGITS, "class": KINDS}
    )
    data = read_table(path, target="k", features=["a", "id"], group="g")
    assert [column.name for column in data.features] == ["a", "id"]
    assert (data.target.name, data.group.name) == ("k", "g")
    assert data.column("bad").cell(0) == "n.d."
    assert read_table(path, target="", features=["a"]).target is None
    with pytest.raises(InputError, match="“b”"):
        read_table(path, features=["b"])
    with pytest.raises(InputError, match="only one of"):
        read_table(path, target="a", features=["a"])


def test_new_rows_take_roles_types_and_levels_from_training(saved):
    training = read_table(saved("size,region,class\n1.5,EU,1\n2.5,NA,2\n3.5,US,3\n4.5,EU,1\n"))
    data = read_like(saved("class,more,region,size\n3.0,a,NA,1\n,b,NA,2\n9.0,c,7,3\n"), training)
    assert [column.role for column in data.columns] == ["class", "ignored", "feature", "feature"]
    assert data.classes == ("1", "2", "3", "9") and data.codes.tolist() == [2, -1, 3]
    assert [data.column("region").cell(row) for row in range(3)] == ["NA", "NA", "7"]


def test_new_rows_need_no_class_but_every_feature(saved):
    training = read_table(saved("size,mass,class\n1.5,2,u\n2.5,4,v\n"))
    assert read_like(saved("mass,size\n1,2\n"), training).target is None
    assert read_like(saved("mass,size,class\n1,2,\n"), training).codes.tolist() == [-1]
    with pytest.raises(InputError, match="“mass”"):
        read_like(saved("size\n1\n"), training)
    with pytest.raises(InputError, match="“big” is not a number"):
        read_like(saved("mass,size\n1,big\n2,big\n"), training)


def test_files_with_no_header_match_by_position(saved):
    training = read_table(saved("u,1.5,2\nu,2.5,4\nv,3.5,9\nv,0.5,1\n"))
    for text in ("u,7.5,8\nu,1,1\n", "7.5,8\n"):
        data = read_like(saved(text), training)
        assert {column.name: column.cell(0) for column in data.features} == {"x2": 7.5, "x3": 8}

"""Further header rows, units, bounds, missing codes, letter case, encodings and wide tables."""

import io

import numpy as np
import pytest

import workbench
from workbench.data.column import Column
from workbench.data.notices import notices
from workbench.data.reading.files import Piped
from workbench.data.reading.options import ReadOptions, TableError
from workbench.data.reading.tables import read_like, read_table, read_text
from workbench.data.writing import write_csv


def table(cells, separator=","):
    rows = [f"{cell}{separator}{'uv'[row % 2]}\n" for row, cell in enumerate(cells)]
    return Piped("table", "".join([f"value{separator}class\n", *rows]).encode())


def values(data):
    return [data.column("value").cell(row) for row in range(len(data))]


def reread(file, data):
    (way,) = data.rereadings.values()
    return read_table(file, ReadOptions(**way.options))


ANSWERS = "".join(
    f"{900 + 7 * n},{'Yes' if n % 3 else 'No'},{'Bus' * (n % 2)},{'Car' * (n % 4 > 1)}\n"
    for n in range(16)
)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("who,Happy?,Travel,\n,Response,Bus,Car\n", ["Happy?", "Travel Bus", "Travel Car"]),
        ("who,Q1,Q2,Q3\nWho?,Happy?,By bus?,By car?\n", ["Q1", "Q2", "Q3"]),
        ("who,Q1,Q2,Q3\nwho,Happy?,By bus?,By car?\n{a},{b},{c},{d}\n", ["Q1", "Q2", "Q3"]),
    ],
)
def test_a_surveys_further_header_rows_are_not_answers(header, names):
    data = read_text(header + ANSWERS)
    assert [column.name for column in data.columns] == ["who", *names]
    assert len(data) == 16 and data.columns[1].levels == ("No", "Yes")


def test_a_first_row_that_is_only_unusual_is_data():
    assert len(read_text("who,Q1,Q2,Q3\n5,Maybe,Tram,Van\n" + ANSWERS)) == 17
    rest = "".join(f"{n}.5,{n}.25\n" for n in range(1, 13))
    assert len(read_text("lead,zinc\n<0.5,<1\n" + rest)) == 13


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.4 cm", "2 cm", "", "-3.5cm", "1.5"], [1.4, 2, None, -3.5, 1.5]),
        (["1,4 µg/m3", "2,5 µg/m3", "7 µg/m3"], [1.4, 2.5, 7]),
        (["1 day", "2 days", "9 Days"], [1, 2, 9]),
        (["<0.5", "< 0.5", "<0.5", "0.7", "1.25", "3.5", ">9"], [0.5, 0.5, 0.5, 0.7, 1.25, 3.5, 9]),
    ],
)
def test_measurements_are_numbers_until_that_is_undone(cells, numbers):
    data = read_table(file := table(cells, "\t"))
    assert values(data) == numbers
    assert values(reread(file, data)) == [cell or None for cell in cells]
    write_csv([Column.of_texts("value", cells)], stream := io.StringIO())
    assert values(read_text(stream.getvalue())) == [cell or None for cell in cells]


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd", "4th"],
        ["<=50K", ">50K"],
        ["1", "2", "3", ">3"],
        ["2WD", "4WD", "6WD"],
        ["1 week", "2 weeks", "1 month", "6 months"],
        ["< 1 year", "1 year", "2 years", "3 years", "10+ years"],
    ],
)
def test_categories_with_digits_stay_categories(cells):
    assert values(read_table(table(cells * 6))) == cells * 6


@pytest.mark.parametrize(
    ("odd", "usual", "cause"),
    [("14 mm", "{}.5 cm", "unit"), ("3 kg", "2{}00", "unit"), ("lost", "{}.5 cm", "not a number")],
)
def test_mixed_units_and_stray_words_are_refused(odd, usual, cause):
    with pytest.raises(TableError, match=cause) as caught:
        read_table(table([*map(usual.format, range(1, 20)), odd, usual.format(5)]))
    assert caught.value.line == 21


@pytest.mark.parametrize(
    ("usual", "odd", "is_code"),
    [
        ([-1.5, 4.2, 6.1], [-999], True),
        ([0, 2500, 90_000], [-999], True),
        ([1, 2, 5], [98, 99, 99, 98], True),
        ([1, 2, 5], [-9, -9], True),
        ([-100, 150, 400], [-999] * 5, True),
        ([18, 40, 75], [99, 99], False),
        ([0, 3, 12], [99], False),
        ([-800, 0, 650], [-999, -999], False),
        ([1, 2, 5], [731, 731], False),
        ([0, 0, 0], [99, 99], False),
    ],
)
def test_a_code_is_missing_only_if_far_from_the_rest(usual, odd, is_code):
    data = read_table(file := table(usual * 4 + odd))
    assert values(data) == usual * 4 + ([None] * len(odd) if is_code else odd)
    if is_code:
        assert "--missing-in value=" in notices(data)[0].text
        assert values(reread(file, data)) == usual * 4 + odd


def test_new_rows_share_trainings_codes_and_a_column_can_have_its_own(tmp_path):
    file, new = table([4.5, 5.5, -999, 6.5, -999]), table([-999])
    assert values(read_like(new, data := read_table(file))) == [None]
    assert values(read_like(new, reread(file, data))) == [-999]
    (path := tmp_path / "a.csv").write_text("value,other\n0,0\n1.5,2.5\n")
    data = workbench.load(path, missing_in={"value": [0]})
    assert (values(data), data.column("other").cell(0)) == ([None, 1.5], 0)
    with pytest.raises(TableError, match="lacks the column “age”"):
        workbench.load(path, missing_in={"age": [0]})


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["salmon", "Salmon", "Salmon", "SALMON", "Cod"], {"Salmon", "Cod"}),
        (["Yes", "No", "No", "no"], {"Yes", "No"}),
        (["M", "F"] * 12 + ["m"], {"M", "F"}),
        (["sea bass", "sea\xa0bass", "sea bass", "cod"], {"sea bass", "cod"}),
        (["AA", "Aa", "aa"], None),
        (["AABB", "Aabb", "aabb", "unknown"], None),
        (["had", "hAd", "hud"], None),
        (["A", "a", "B", "b"], None),
    ],
)
def test_case_is_ignored_unless_it_has_a_meaning(cells, levels):
    data = read_table(file := table(cells))
    assert set(values(data)) == set(values(read_table(table(cells[::-1])))) == (levels or {*cells})
    assert not levels or values(reread(file, data)) == cells


def test_two_files_share_a_spelling_however_they_were_read():
    def file(true, false, first, second):
        return Piped("t", ("value,class\n" + f"{true},{first}\n{false},{second}\n" * 6).encode())

    training = read_table(file("TRUE", "FALSE", "Cod", "Eel"), features=["value"])
    other = file("True", "False", "cod", "eel")
    for test in (read_like(other, training), read_table(other)):
        assert workbench.compare("nearest-mean", training, test=test).models[0].error == 0


def test_an_assumed_encoding_is_named_and_others_are_offered():
    file = Piped("table", "x,class\n1.5,щука\n2.5,окунь\n".encode("cp1251"))
    text = notices(read_table(file))[0].text
    assert "cp1252" in text and "ùóêà" in text and "--encoding with" in text
    assert not read_table(file, ReadOptions(encoding="cp1251")).notes
    assert not read_table(table(["щука", "окунь"])).notes
    japanese = Piped("table", "x,class\n1.5,鮭、\n2.5,鱈、\n".encode("cp932"))
    with pytest.raises(TableError) as caught:
        read_table(japanese)
    (fix,) = (fix for fix in caught.value.fixes if "Japanese" in fix.label)
    assert "鮭、" in read_table(japanese, fix.options).classes


def test_thousands_of_columns_are_read():
    numbers = np.random.default_rng(0).normal(size=(4, 6000)).round(3)
    rows = [[f"g{n}" for n in range(6000)], *numbers.tolist()]
    data = read_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    np.testing.assert_array_equal([column.values for column in data.features], numbers.T)


def test_new_rows_in_another_unit_are_refused():
    training = read_table(table(["1.5 cm", "2.5 cm", "3.5 cm", "4.5 cm"]))
    assert values(read_like(table(["7 CM"]), training)) == [7]
    with pytest.raises(workbench.InputError, match="in mm in table, but in cm"):
        read_like(table(["100 mm"]), training)

"""One table in the many forms in which people save it."""

import gzip
from itertools import permutations

import numpy as np
import pytest
from openpyxl import Workbook

from workbench.data.reading.options import ReadOptions, TableError
from workbench.data.reading.previewing import preview
from workbench.data.reading.tables import read_table, read_text

HEADER = ["length", "lightness", "weight", "species"]
ROWS = [
    [
        41.5 + 2 * i,
        "" if i == 4 else 3.25 + i % 5,
        1010.5 + 97 * i,
        ["cod", "sea bass", "féra"][i % 3],
    ]
    for i in range(12)
]


def lines(separator=",", *, header=HEADER, number=str, text=str, gap=""):
    def cell(value):
        return gap if value == "" else text(value) if isinstance(value, str) else number(value)

    return "".join(separator.join(map(cell, row)) + "\n" for row in [header, *ROWS] if row)


def numbered(text, separator, title, start=0):
    first, *rest = text.splitlines(keepends=True)
    return title + first + "".join(f"{i}{separator}{line}" for i, line in enumerate(rest, start))


def comma(value):
    return str(value).replace(".", ",")


def german(value):
    return f"{value:,}".translate(str.maketrans(".,", ",."))


quote = '"{}"'.format
CLEAN = lines()
FORMS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "blank lines between rows": CLEAN.replace("\n", "\r\r\n"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": lines("\t").encode("utf-16"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "gzip": gzip.compress(CLEAN.encode()),
    "pipes": lines("|"),
    "padded": lines(" , "),
    "space after commas": lines(", ", text=quote),
    "all quoted": lines(number=quote, text=quote),
    "semicolons and points": lines(";"),
    "semicolons and commas": lines(";", number=comma),
    "semicolons, commas and no header": lines(";", number=comma, header=None),
    "tabs and commas": lines("\t", number=comma),
    "spaces and commas": lines(" ", number=comma, text=quote, gap="NA"),
    "quoted decimal commas": lines(number=lambda value: quote(comma(value))),
    "german thousands": lines(";", number=german),
    "french thousands": lines(";", number=lambda value: german(value).replace(".", "\u202f")),
    "us thousands": lines(number='"{:,}"'.format),
    "currency": lines(number="${}".format),
    "percent": lines(number="{}%".format),
    "declared separator": "sep=;\n" + lines(";"),
    "titles": "Survey,,,\nYear,2024,,\n,,,\n" + CLEAN,
    "unpadded title": "Fish of the lake, by night\n\n" + CLEAN,
    "comments": "# made by a, b, c, d and e\n" + CLEAN + "# end\n",
    "units": CLEAN.replace("\n", "\ncm,,g,\n", 1),
    "total": CLEAN + "Total,60,18528,\n",
    "footnote": CLEAN + "\nSource: the harbour office\n",
    "repeated header": CLEAN.replace("\n53.5", "\n" + ",".join(HEADER) + "\n53.5"),
    "empty rows and columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()) + ",,,,,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n").replace("species,", "species"),
    "pandas index": numbered(CLEAN, ",", ","),
    "r table": numbered(lines(" ", text=quote, gap="NA"), " ", "", 1),
    "numpy header": "# " + lines(" ", text=quote, gap="nan"),
    "aligned, no header": lines("    ", header=None, text=quote, gap="?"),
    "runs of tabs": lines("\t", gap="?").replace("43.5\t", "43.5\t\t"),
}


def assert_is_the_table(data):
    expected = [[np.nan if cell == "" else cell for cell in row[:3]] for row in ROWS]
    np.testing.assert_array_equal(np.transpose([c.values for c in data.features]), expected)
    assert [data.target.text(row) for row in range(len(data))] == [row[3] for row in ROWS]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form, tmp_path):
    path, content = tmp_path / "fish [1] it's.csv", FORMS[form]
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    data = read_table(path)
    assert_is_the_table(data)
    names = ["x1", "x2", "x3"] if "no header" in form else HEADER[:3]
    assert [column.name for column in data.features] == names
    assert_is_the_table(read_table(path, preview(path).options))


@pytest.mark.parametrize(
    "form", ["titles", "units", "total", "footnote", "repeated header", "runs of tabs", "percent"]
)
def test_what_is_left_out_or_changed_gets_a_note(form):
    assert read_text(FORMS[form]).notes
    assert not read_text(CLEAN).notes


def test_a_workbook_opens_on_its_first_table_or_the_chosen_sheet(tmp_path):
    book, path = Workbook(), tmp_path / "book.xlsx"
    book.active["A1"] = "Read me"
    fish, other = book.create_sheet("Fish"), book.create_sheet("Other")
    for row, cells in enumerate([HEADER, *ROWS], 3):
        for column, cell in enumerate(cells, 2):
            fish.cell(row, column, None if cell == "" else cell)
    for cells in (["a", "b"], [1.234, 2], [3.456, 4]):
        other.append(cells)
    book.save(path)
    data = read_table(path)
    assert_is_the_table(data)
    assert "“Fish”" in data.notes[0]
    assert read_table(path, ReadOptions(sheet="Other")).column("a").cell(0) == 1.234
    shown = preview(path)
    assert (shown.sheets, shown.options.header) == (("Sheet", "Fish", "Other"), 3)
    with pytest.raises(TableError, match="no sheet “Meat”"):
        read_table(path, ReadOptions(sheet="Meat"))


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("x,x,X\n1,2,3\n4,5,6\n", ["x", "x 2", "X"], 2),
        ("400,410,kind\n.1,.2,a\n.3,.1,a\n.5,.6,b\n.2,.2,b\n", ["400", "410", "kind"], 4),
        ("400,410,420\n" + ".1,.2,.3\n" * 6, ["400", "410", "420"], 6),
        ("1,2,a\n3,4,b\n", ["x1", "x2", "x3"], 2),
        ("1,2,rare\n3,4,b\n5,6,b\n7,8,b\n", ["x1", "x2", "x3"], 4),
        ("1.5,2.5\n", ["x1", "x2"], 1),
        ("p,x,s\ne,x,s\np,b,s\ne,x,y\n", ["x1", "x2", "x3"], 4),
        ("colour,size\nred,big\nblue,big\n", ["colour", "size"], 2),
        ("body height\n1,5\n2,25\n", ["body height"], 2),
        ("kind\nsea bass\nbrown trout\n", ["kind"], 2),
        ("name,a,b\nAnn,,\nBob,1,2\nCy,3,4\n", ["name", "a", "b"], 3),
        ("Ann,,,u\nBob,1,2,u\nCy,3,4,v\nDi,5,6,v\n", ["x1", "x2", "x3", "x4"], 4),
        (
            "size (cm, dry);mass (g, wet)\n1,5;2,5\n3,5;4,5\n",
            ["size (cm, dry)", "mass (g, wet)"],
            2,
        ),
        ("a,b\n1;2,x\n3;4,y\n", ["a", "b"], 2),
        ("name,n\nplot 1 of 2,5\nplot 2 of 2,6\n", ["name", "n"], 2),
        ("#,a,b\n1,.5,2\n2,.7,3\n", ["#", "a", "b"], 2),
    ],
)
def test_the_header_is_told_from_the_data(text, names, rows):
    data = read_text(text)
    assert ([column.name for column in data.columns], len(data)) == (names, rows)


def test_options_override_what_would_be_guessed(tmp_path):
    path = tmp_path / "table.txt"
    path.write_bytes("9:9:9\n1:2:вид\n1,500:-999:щука\n2,250:7:нет\n".encode("cp1251"))
    options = ReadOptions("cp1251", ":", ",", 2, ("-999", "нет"), ("2",))
    data = read_table(path, options)
    cells = {column.name: [column.cell(0), column.cell(1)] for column in data.columns}
    assert cells == {"1": [1.5, 2.25], "2": [None, "7"], "вид": ["щука", None]}
    assert read_text("a\n-999.0\n1\n", options=ReadOptions(missing=("-999",))).columns[0].missing[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_file_keeps_every_row_and_a_late_accent(encoding, tmp_path):
    values = np.random.default_rng(0).normal(size=60_000)
    text = "x,class\n" + "".join(f"{value!r},a\n" for value in values.tolist()) + "0,féra\n"
    path, shares = tmp_path / "long.csv", []
    path.write_bytes(text.encode(encoding))
    data = read_table(path, progress=shares.append)
    np.testing.assert_array_equal(data.column("x").values, [*values, 0])
    assert data.classes == ("a", "féra")
    assert shares == sorted(shares) and len(set(shares)) > 10 and shares[-1] == 1


def test_progress_can_cancel(tmp_path):
    def cancel(share):
        if share:
            raise KeyboardInterrupt

    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(KeyboardInterrupt):
        read_table(tmp_path / "a.csv", progress=cancel)


def test_a_preview_shows_what_it_can_of_a_broken_table(tmp_path):
    shown = preview('a;b\n1;2\n3;4\n"5;6\n')
    assert shown.rows == (("a", "b"), ("1", "2"), ("3", "4"))
    assert shown.options.separator == ";" and "line 4" in shown.problem
    assert preview("a;b\n1.234;2\n").options.decimal is None
    assert "absent.csv" in preview(tmp_path / "absent.csv").problem


def test_line_numbers_hold_through_many_cells_of_several_lines():
    text = "a,b\n" + '1,"u\nv\nw"\n' * 150 + "2,x\n" * 500
    assert read_text(text).class_counts.tolist() == [150, 500]
    with pytest.raises(TableError, match="Line 952 has 3 fields"):
        read_text(text + "3,x,y\n")


@pytest.mark.parametrize(("separator", "inner"), list(permutations(",;\t|", 2)))
@pytest.mark.parametrize("row", ["red/a+b/big/u", "6.5/0+1+7/u", "6.5/a+b+c+d+e+f/u"])
def test_of_two_marks_that_split_every_line_the_one_that_leaves_whole_cells_wins(
    separator, inner, row
):
    line = row.replace("/", separator).replace("+", inner)
    data = read_text(f"{line}\n" * 6, options=ReadOptions(header=0))
    assert [column.text(0) for column in data.columns] == line.split(separator)


@pytest.mark.parametrize("separator", ";\t|")
def test_a_list_of_numbers_with_commas_is_one_cell(separator):
    cells = ["5,7,1,9", "6.5", "u"]
    data = read_text(f"{separator.join(cells)}\n" * 6, options=ReadOptions(header=0))
    assert [column.text(0) for column in data.columns] == cells

"""ARFF, Orange's tables, xls, ods and Parquet."""

import gzip
import io
import zipfile
from contextlib import suppress

import numpy as np
import pytest
import xlwt
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from openpyxl import Workbook
from scipy.io.arff import loadarff

from workbench.data.errors import InputError
from workbench.data.reading.files import Piped
from workbench.data.reading.layout import find_layout
from workbench.data.reading.options import AUTOMATIC, TableError
from workbench.data.reading.previewing import preview
from workbench.data.reading.sources import open_file
from workbench.data.reading.tables import read_table


def file(content):
    return Piped("file", content if isinstance(content, bytes) else content.encode())


def cells(content):
    data = read_table(file(content))
    return {column.name: [column.cell(row) for row in range(len(data))] for column in data.columns}


def declared(content):
    return find_layout(open_file(file(content), AUTOMATIC, lambda share: None)).roles


ARFF = """% A comment, with commas
@RELATION 'the fish'

@attribute 'body length' REAL
@attribute\tfins {2, 4}
@attribute kind {cod,'sea bass',Total}
@data
"""


def test_arff_is_read_as_scipy_reads_it():
    text = ARFF + "1.5,4,'sea bass'\n% between\n?,2,cod\n\n2.25,2,Total\n"
    expected = loadarff(io.StringIO(text))[0]
    for content in (text, text.replace("\n", "\r\n"), gzip.compress(text.encode())):
        data = read_table(file(content))
        np.testing.assert_array_equal(data.column("body length").values, expected["body length"])
        for name in ("fins", "kind"):
            assert cells(content)[name] == [cell.decode() for cell in expected[name]]


def test_sparse_arff_rows_leave_out_zeros_and_first_values():
    found = cells(ARFF + "{0 1.5, 2 'sea bass'}\n{}\n{0 ?,1 4}\n?,?,?\n")
    assert list(found.values()) == [
        [1.5, 0, None, None],
        ["2", "2", "4", None],
        ["sea bass", "cod", "cod", None],
    ]


def test_arff_keeps_quoted_text_and_declared_spellings():
    text = r"""@relation r
        @attribute said string
        @attribute when date "yyyyMMdd"
        @attribute answer {Yes, yes, NA}
        @data
        'it\'s 5%, {ok}', 20240101, Yes % why
        '?', "20240102", yes
        ?, ?, NA
    """
    assert list(cells(text).values()) == [
        ["it's 5%, {ok}", "?", None],
        ["20240101", "20240102", None],
        ["Yes", "yes", "NA"],
    ]
    assert declared(text) == {"when": "id", "answer": "class"}
    assert declared(text.replace("said", "class")) == {"when": "id"}


ROWS = "Ann\t1.5\t0\tcod\nBob\t2.5\t1\teel\nCy\t?\t1\tcod\n"


@pytest.mark.parametrize(
    "header",
    [
        "who\tsize\twild\tkind\nstring\tcontinuous\t0 1\tcod eel\nmeta\t\t\tclass \n",
        "who\tsize\twild\tkind\ns\tc\td\td\ni\tunit=cm\t\tc\n",
        "mS#who\tC#size\tD#wild\tcD#kind\n",
    ],
)
def test_oranges_headers_give_names_types_and_roles(header):
    found = cells(header + ROWS)
    assert (found["size"], found["wild"]) == ([1.5, 2.5, None], ["0", "1", "1"])
    assert declared(header + ROWS) == {"who": "ignored", "kind": "class"}


def test_letter_codes_and_sharps_are_not_oranges_header():
    assert len(cells("cap,stem\nc,d\nm,i\nc,i\nm,d\n")["cap"]) == 4
    assert list(cells("C#years,age,job\n1,30,a\n2,40,b\n")) == ["C#years", "age", "job"]


# Each cell's row, column, value, and the rows and columns that it spans.
SHEET = [
    (1, 1, "Irises of the north", 1, 3),
    (2, 1, "kind", 2, 1), (2, 2, "sepal", 1, 2), (3, 2, "length", 1, 1), (3, 3, "width", 1, 1),
    (4, 1, "low", 3, 1), (7, 1, "high", 3, 1),
    *((4 + n, column, n + column / 4, 1, 1) for n in range(6) for column in (2, 3)),
]  # fmt: skip


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def xlsx(content):
    sheet = (book := Workbook()).active
    for row, column, value, rows, columns in content:
        sheet.cell(row + 1, column + 1, value)
        sheet.merge_cells(None, row + 1, column + 1, row + rows, column + columns)
    return saved(book)


def xls(content):
    sheet = (book := xlwt.Workbook()).add_sheet("S")
    for row, column, value, rows, columns in content:
        if rows * columns > 1:
            sheet.write_merge(row, row + rows - 1, column, column + columns - 1, value)
        else:
            sheet.write(row, column, value)
    return saved(book)


def ods_of(rows):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    return stream.getvalue()


def ods(content):
    grid = [["<table:table-cell/>"] * 4 for _ in range(10)]
    for row, column, value, rows, columns in content:
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        grid[row][column] = (
            f'<table:table-cell office:value-type={kind} table:number-rows-spanned="{rows}" '
            f'table:number-columns-spanned="{columns}"><text:p>{value}</text:p></table:table-cell>'
        )
    rows = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in grid)
    return ods_of(rows + repeated(1_000_000, 1000, ""))


def repeated(rows, columns, value):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}" {value}/></table:table-row>'
    )


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_merged_cells_label_their_rows_and_columns(save):
    assert cells(save(SHEET)) == {
        "kind": ["low"] * 3 + ["high"] * 3,
        "sepal length": [n + 0.5 for n in range(6)],
        "sepal width": [n + 0.75 for n in range(6)],
    }


def test_a_merged_cell_beside_the_table_is_nothing():
    assert cells(xlsx([*SHEET, (5, 8, None, 2, 2)])) == cells(xlsx(SHEET))


def parquet(**columns):
    write_parquet(Table.from_pydict(columns), stream := io.BytesIO(), compression="snappy")
    return stream.getvalue()


PARQUET = parquet(
    size=Array([0.1, None, 1.234], DataType.float32()),
    grade=Array([3, None, 1], DataType.int8()).cast(
        DataType.dictionary(DataType.int8(), DataType.int8())
    ),
    wild=Array([True, None, False], DataType.bool()),
)


def test_parquet_keeps_its_types_and_its_empty_rows():
    assert cells(PARQUET) == {
        "size": [0.1, None, 1.234],
        "grade": ["3", None, "1"],
        "wild": ["true", None, "false"],
    }
    index = parquet(__index_level_0__=Array([7, 3], DataType.int64()))
    assert declared(index) == {"__index_level_0__": "id"}
    assert cells("PAR1,PAR2\n1.5,2.5\n") == {"PAR1": [1.5], "PAR2": [2.5]}


TEXT = 'office:value-type="string" office:string-value="{}"'.format
REFUSED = {
    "before its @data": lambda: ARFF[:-6],
    "Line 8 has 2 fields": lambda: ARFF + "1,2\n",
    "opened on line 8": lambda: ARFF + "1,2,'sea\n",
    "not a sparse row": lambda: ARFF + "{3 1}\n",
    "a weight": lambda: ARFF + "1,2,cod,{5}\n",
    "“relational”": lambda: ARFF.replace("REAL", "relational"),
    "incomplete Parquet": lambda: PARQUET[:-9],
    "damaged": lambda: PARQUET[:5] + bytes(40) + PARQUET[45:],
    "10,000,000 rows": lambda: parquet(a=Array.from_numpy(np.zeros(10_000_001, np.int8))),
    "not a readable workbook": lambda: xls(SHEET)[:1500],
    "250 MB of text": lambda: xls(
        [(0, 1, "é字" * 9000, 1, 1), *((row, 0, "w" * 32_000, 1, 1) for row in range(8000))]
    ),
    "cells hold more": lambda: ods_of(repeated(100_000, 10, TEXT("w" * 1000))),
    "row 1,000,000 and column 1,000": lambda: ods_of(repeated(1_000_000, 1000, TEXT(""))),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_damaged_and_oversized_files_are_refused(cause):
    with pytest.raises(TableError, match=cause) as caught:
        read_table(file(REFUSED[cause]()))
    assert "ine 8" not in cause or caught.value.line == 8


@pytest.mark.parametrize("kind", ["arff", "xls", "ods"])
def test_a_few_wrong_bytes_give_a_table_or_a_refusal(kind):
    arff = (ARFF + "1,2,'sea bass'\n{0 1}\n").encode()
    whole = {"arff": arff, "xls": xls(SHEET), "ods": ods(SHEET)}[kind]
    random = np.random.default_rng(0)
    for _ in range(40):
        content = np.frombuffer(whole, np.uint8).copy()
        content[random.integers(len(content), size=2)] = random.integers(128, size=2)
        shown = preview(file(content.tobytes()))
        with suppress(InputError):
            assert len(read_table(file(content.tobytes()))) and not shown.problem

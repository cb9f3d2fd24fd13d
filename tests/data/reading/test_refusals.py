import gzip
import io
import pickle
import shlex
import sys
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from workbench.data.errors import InputError
from workbench.data.reading.options import ReadOptions, TableError
from workbench.data.reading.previewing import preview
from workbench.data.reading.tables import read_table, read_text

GOOD = "a,b,class\n" + "".join(f"{i}.5,{i * i},{'uv'[i % 2]}\n" for i in range(12))


def refusal(text, options=None):
    with pytest.raises(TableError) as caught:
        read_text(text, "Table", options or ReadOptions())
    return caught.value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        (GOOD + "1,2,u,9\n", "Line 14 has 4 fields, not 3"),
        (GOOD + "1,2\n", "Line 14 has 2 fields, not 3"),
        (GOOD + '1,2,"u\n3,4,v\n', "quote opened on line 14"),
        (GOOD + '1,2,"u\nv"\n\nx1,4,v\n', "Line 17, “a”: “x1” is not a number"),
        (GOOD + "inf,2,u\n", "“inf” is not a number"),
        (GOOD + "1e200,2,u\n", "beyond the limit"),
        (GOOD + "12%,2,u\n", "unit"),
        (GOOD + '"1,5",2,u\n', "Line 14, “a”: “1,5” has “,” as its decimal mark"),
        ("a\tb\n1,234\t1\n2,345\t2\n", "ambiguous"),
        pytest.param("," * 100_000 + "a\n", "limit of 100,000 columns", id="wide"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    assert cause in str(refusal(text))


def test_each_fix_for_a_word_among_numbers_works_and_survives_pickling():
    text = GOOD + "about 4,2,u\n"
    error = pickle.loads(pickle.dumps(refusal(text)))
    as_missing, as_text = error.fixes
    assert "about 4" in str(error)
    assert shlex.split(as_missing.flags) == ["--missing", "about 4"]
    assert shlex.split(as_text.flags) == ["--text", "a"]
    assert read_text(text, "Table", as_missing.options).column("a").cell(12) is None
    assert read_text(text, "Table", as_text.options).column("a").cell(12) == "about 4"


def test_an_ambiguous_mark_offers_both_readings():
    text = "a;b\n1;2.032\n4;3.500\n"
    fixes = refusal(text).fixes
    assert [read_text(text, "T", fix.options).column("b").cell(0) for fix in fixes] == [
        2.032,
        2032,
        "2.032",
    ]


def test_mixed_marks_are_read_only_on_request_and_only_if_each_number_is_clear():
    text = "a;b\n1,5;1\n2,5;2\n3.5;7\n"
    options = refusal(text).fixes[0].options
    assert read_text(text, "T", options).column("a").values.tolist() == [1.5, 2.5, 3.5]
    assert "decimal" in str(refusal(text + "4.125;9\n", options))


@pytest.mark.parametrize(
    "options",
    [
        ReadOptions(encoding="nonsense"),
        ReadOptions(encoding="hex"),
        ReadOptions(encoding="utf-32"),
        ReadOptions(separator=",,"),
        ReadOptions(decimal=";"),
        ReadOptions(header=99),
        ReadOptions(header=-1),
        ReadOptions(text_columns=("absent",)),
    ],
)
def test_bad_options_are_refused(options, tmp_path):
    (tmp_path / "a.csv").write_text(GOOD)
    with pytest.raises(TableError):
        read_table(tmp_path / "a.csv", options)


def workbook(**cells):
    book, stream = Workbook(), io.BytesIO()
    for address, value in cells.items():
        book.active[address] = value
    book.save(stream)
    return stream.getvalue()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


FILES = {
    "line longer than the limit": lambda: gzip.compress(b"0" * 7_000_000),
    "limit of 10,000,000 rows": lambda: gzip.compress(b"\n" * 1_000_000) * 12,
    "limit of 20 MB": lambda: gzip.compress((b"1" * 999 + b"\n") * 1000) * 21,
    "or is incomplete": lambda: gzip.compress(b"1,2\n" * 5_100_000, 1),
    "unpacks to more": lambda: zipped({"xl/workbook.xml": b" " * 21_000_000}),
    "reaches row 1,048,576": lambda: workbook(A1=1, XFD1048576=2),
    "damaged or incomplete gzip": lambda: gzip.compress(GOOD.encode())[:-12],
    "not a readable workbook": lambda: workbook(A1=1)[:-30],
    "not an xlsx": lambda: zipped({"a.csv": GOOD}),
    "The table is empty": workbook,
    "is not a table": lambda: bytes(range(256)),
    "is not a readable": lambda: b"\xd0\xcf\x11\xe0" + bytes(100),
}


@pytest.mark.parametrize("cause", FILES)
def test_damaged_and_oversized_files_are_refused(cause, tmp_path, monkeypatch):
    for module in ("files", "sources", "formats.workbooks"):
        monkeypatch.setattr(f"workbench.data.reading.{module}.MAX_FILE_BYTES", 20_000_000)
    (tmp_path / "file").write_bytes(FILES[cause]())
    with pytest.raises(TableError, match=cause):
        read_table(tmp_path / "file")


def with_shared_texts(texts, cell, rows, sheets=1):
    """Each sheet has `rows` rows of a number and `cell`, whose {} goes round the texts' indexes."""
    book, stream = Workbook(), io.BytesIO()
    for _ in range(sheets - 1):
        book.create_sheet()
    book.save(stream)
    with zipfile.ZipFile(stream) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/sharedStrings.xml"] = f"<sst>{''.join(f'<si>{t}</si>' for t in texts)}</sst>"
    body = "".join(f"<row><c><v>{n}</v></c>{cell.format(n % len(texts))}</row>" for n in rows)
    for number in range(1, sheets + 1):
        sheet = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
        members[f"xl/worksheets/sheet{number}.xml"] = sheet
    return zipped(members)


LONG, CELL = f"<t>{'w' * 32_000}</t>", '<c t="s"><v>{}</v></c>'
REPEATS = {
    "one text": ([LONG], CELL, range(9000)),
    "several texts": ([LONG] * 50, CELL, range(9000)),
    "rich text": ([f"<r><t>{'w' * 100}</t></r>" * 320], CELL, range(9000)),
    "many sheets": ([LONG], CELL, range(900), 10),
    "formulas": ([LONG], "<c t = 's'><f>A1</f><v> {}</v></c>", range(9000)),
}


@pytest.mark.parametrize("kind", REPEATS)
def test_long_text_in_many_cells_is_refused(kind, tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(with_shared_texts(*REPEATS[kind]))
    assert "limit of 250 MB of text" in preview(path).problem
    with pytest.raises(TableError, match="limit of 250 MB of text"):
        read_table(path)


def test_a_few_long_remarks_are_read(tmp_path):
    texts = [*["<t>fine</t>"] * 999, LONG]
    (path := tmp_path / "a.xlsx").write_bytes(with_shared_texts(texts, CELL, range(9000)))
    data = read_table(path, ReadOptions(header=0))
    assert len(data) == 9000 and data.columns[1].text(999) == "w" * 32_000


@pytest.mark.parametrize(
    ("style", "value", "is_read"),
    [
        ("[h]:mm", 1e15, False),
        ("[h]:mm", -1e15, False),
        ("yyyy-mm-dd", -1e15, False),
        ("yyyy-mm-dd", 1e15, True),
        ("h:mm", 1e15, True),
    ],
)
def test_a_time_out_of_range_is_a_number_or_names_its_row(style, value, is_read, tmp_path):
    book, path = Workbook(), tmp_path / "a.xlsx"
    for row, cells in enumerate([("a", "b"), (1, 2), (3, value)], 3):
        book.active[f"B{row}"], book.active[f"C{row}"] = cells
    book.active["C5"].number_format = style
    book.save(path)
    if is_read:
        assert read_table(path).column("b").values.tolist() == [2, value]
        return
    assert "Row 5 " in preview(path).problem
    with pytest.raises(TableError, match=r"Row 5 .* out of range"):
        read_table(path)


def test_a_file_in_use_on_windows_is_explained(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(TableError, match="has it open"):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(type(tmp_path), "open", refuse)
        read_table(tmp_path / "a.csv")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(TableError, match="folder"):
        read_table(tmp_path)


PIECES = [
    *",,,;\t \n\n\n\r\"'#.-%(\0é²",
    "1",
    "2.5",
    "1,234",
    "a",
    "class",
    "NA",
    "sep=",
    "1e999",
    "Total",
]


def reads_or_refuses(path):
    preview(path)
    with suppress(InputError):
        data = read_table(path)
        assert {len(column.values) for column in data.columns} == {len(data)} != {0}
        assert len({column.name for column in data.columns}) == len(data.columns)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary())
def test_any_bytes_are_read_or_clearly_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes(content)
    reads_or_refuses(path)


BOOK = workbook(A1="a", B1="b", A2=1, B2="u", A3=2.5, B3="v")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10_000), st.integers(0, 10_000), st.binary(max_size=3))
def test_a_damaged_workbook_is_read_or_clearly_refused(tmp_path_factory, which, where, junk):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = sorted(members)[which % len(members)]
    at = where % len(members[name])
    members[name] = members[name][:at] + junk + members[name][at + 1 :]
    path = tmp_path_factory.getbasetemp() / "fuzz.xlsx"
    for content in (
        zipped(members),
        BOOK[: where % len(BOOK)] + junk + BOOK[where % len(BOOK) + len(junk) :],
    ):
        path.write_bytes(content)
        reads_or_refuses(path)

import csv
import errno
import io
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.data.column import Column
from workbench.data.errors import InputError
from workbench.data.reading.tables import read_table
from workbench.data.saving import replacing
from workbench.data.writing import save_csv, write_csv

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def written(*columns, **options):
    stream = io.StringIO()
    write_csv(columns, stream, **options)
    return stream.getvalue()


def test_ordinary_cells_are_written_plainly():
    columns = (
        Column.of_numbers("x", [-1.5, 2, np.nan]),
        Column.of_texts("class", ["-1", "a,b", "NA"], "class"),
    )
    assert written(*columns) == 'x,class\n-1.5,-1\n2,"a,b"\n,\'NA\n'
    assert written(*columns, separator="\t").startswith("x\tclass\n-1.5\t-1\n")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_text_never_becomes_a_formula(text):
    rows = list(csv.reader(io.StringIO(written(Column.of_texts(text, [text])), newline="")))
    assert rows == [["'" + text], ["'" + text]]


AWKWARD = [
    "NA",
    "EU",
    "?",
    "1",
    "1.0",
    "01",
    "-0",
    "1,5",
    "5%",
    "-",
    "'",
    "'=1",
    "Total",
    "# a",
    "sep=;",
]
letters = st.text("ab1 ,;\t|\"'=-.\n\r#é字", min_size=1, max_size=5)
texts = st.sampled_from(AWKWARD) | letters


@st.composite
def tables(draw):
    rows = draw(st.integers(1, 6))
    names = draw(st.lists(texts, min_size=1, max_size=4, unique=True))

    def cells(kind):
        return draw(st.lists(kind | st.none(), min_size=rows, max_size=rows))

    def column(name):
        if draw(st.booleans()):
            return Column.of_texts(name, cells(texts.filter(lambda text: text not in names)))
        return Column.of_numbers(name, cells(st.floats(-1e100, 1e100)))

    return list(map(column, names))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(tables(), st.sampled_from(["csv", "tsv"]))
def test_exports_open_again_unchanged(tmp_path_factory, columns, suffix):
    def contents(columns):
        return [(c.name, [c.text(row) for row in range(len(c.values))]) for c in columns]

    path = tmp_path_factory.getbasetemp() / f"export.{suffix}"
    save_csv(columns, path)
    assert contents(read_table(path, target="").columns) == contents(columns)


def test_a_saved_file_tells_excel_its_encoding(tmp_path):
    save_csv([Column.of_texts("é", ["字"])], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == "é\n字\n".encode("utf-8-sig")


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"old")
    with pytest.raises((InputError, KeyboardInterrupt)) as caught, replacing(path) as file:
        file.write(b"new")
        raise failure
    assert caught.value is failure or "No space left" in str(caught.value)
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_a_folder_or_a_path_through_none_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "a.csv"):
        with pytest.raises(InputError, match="cannot be written"):
            save_csv([Column.of_numbers("x", [1])], path)


@posix_only
def test_replacing_follows_a_link_and_keeps_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o660)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"
    assert real.stat().st_mode & 0o777 == 0o660


def test_a_file_in_use_on_windows_is_explained(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="has it open"):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(type(tmp_path), "replace", refuse)
        save_csv([Column.of_numbers("x", [1])], tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())


def test_a_save_removes_only_what_killed_saves_left(tmp_path):
    script = """
import sys
from workbench.data.saving import replacing
with replacing(sys.argv[1]):
    print(flush=True)
    sys.stdin.read()
"""

    def saving(name):
        command = [sys.executable, "-c", script, tmp_path / name]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        process.stdout.readline()
        return process

    with saving("slow.csv"):
        with saving("killed.csv") as killed:
            killed.kill()
        (left,) = tmp_path.glob(".killed.csv.*")
        other_computer = re.sub(r"\.\w{8}-", ".00000000-", left.name)
        others = {other_computer, ".notes.workbench-tmp", ".0123456789ab.tmp"}
        for name in others:
            (tmp_path / name).touch()
        save_csv([Column.of_numbers("x", [1])], tmp_path / "a.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "slow.csv", *others}

"""Inputs that are never written over, `-`, and output that cannot be written."""

import errno
import gzip
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook

import workbench
from workbench.cli import main
from workbench.reports.html import report_html

TABLE = b"a,b,class\n" + "".join(f"{n}.5,{n * n % 7},{'uv'[n % 2]}\n" for n in range(24)).encode()
COMMAND = [sys.executable, "-m", "workbench.cli"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links or pipes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_bytes(TABLE)
    yield
    assert Path("t.csv").read_bytes() == TABLE and not Path("-").exists()


@pytest.fixture
def run(capsysbinary, monkeypatch, no_workers):
    def run(line, status=0, given=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        assert main(line.split()) == status
        out, err = capsysbinary.readouterr()
        return out, err.decode()

    return run


@pytest.mark.parametrize(
    "line",
    [
        "inspect t.csv -o t.csv",
        "inspect t.csv --json -o absent/../t.csv",
        "inspect a.pwb -o a.pwb",
        "compare t.csv -m lda --report t.csv",
        "compare u.csv -m lda --test t.csv -o t.csv",
        "compare t.csv -m lda -o out --report absent/../out",
        "compare t.csv -m lda -o - --report -",
        "predict t.csv u.csv -m lda -o t.csv",
        "predict u.csv t.csv -m lda -o t.csv",
        "cluster t.csv -m kmeans -o t.csv",
        "plot t.csv -o t.csv",
    ],
)
def test_no_output_replaces_an_input_or_another_output(run, line):
    assert "would write over" in run(line, 2)[1]
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


@posix_only
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_to_an_input_is_that_input(run, link):
    link("t.csv", "link.png")
    assert "would write over" in run("plot t.csv -o link.png", 2)[1]
    assert "would write over" in run("inspect link.png -o t.csv", 2)[1]


def test_a_file_on_standard_input_is_an_input(monkeypatch, capsys):
    with Path("t.csv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert main(["inspect", "-", "-o", "t.csv"]) == 2
    assert "would write over the file on standard input" in capsys.readouterr().err


def as_workbook(table):
    book, stream = Workbook(), io.BytesIO()
    for line in table.decode().splitlines():
        book.active.append(line.split(","))
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, as_workbook])
def test_a_table_goes_from_standard_input_to_standard_output(run, pack):
    assert run("inspect - -o -", given=pack(TABLE))[0].splitlines() == TABLE.splitlines()


def test_standard_input_has_its_name_and_the_usual_limit(run, monkeypatch):
    assert run("inspect -", given=TABLE)[0].startswith(b"standard input")
    assert "standard input lacks" in run("predict t.csv - -m lda", 2, b"a,c\n1,2\n")[1]
    monkeypatch.setattr("workbench.data.reading.files.MAX_FILE_BYTES", 100)
    assert "“standard input” holds more than the limit" in run("inspect -", 2, TABLE)[1]


@pytest.mark.parametrize("line", ["predict - - -m lda", "compare t.csv -m lda --json --report -"])
def test_a_standard_stream_has_one_use(run, line):
    assert "standard" in run(line, 2, TABLE)[1]


@posix_only
def test_a_pipe_is_read_by_its_path(run):
    reader, writer = os.pipe()
    os.write(writer, TABLE)
    os.close(writer)
    assert json.loads(run(f"inspect /dev/fd/{reader} --json")[0])["rows"] == 24
    os.close(reader)


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("compare t.csv --test - -m lda -o -", rb"Model,.*\nlda,.*\n"),
        ("compare t.csv --test - -m lda --report -", rb"(?s)<!doctype.*</html>\n"),
        (
            "cluster - -m kmeans:k=2 -o -",
            rb"a,b,class,cluster,cluster name\r?\n(.*,[01],.*\r?\n){24}",
        ),
        ("inspect - --json -o -", rb"{.*}\n"),
    ],
)
def test_standard_output_holds_the_result_alone(run, line, whole):
    assert re.fullmatch(whole, run(line, given=TABLE)[0])


def test_a_plot_on_standard_output_is_a_png_and_never_on_a_terminal(run, monkeypatch):
    png = subprocess.check_output([*COMMAND, "plot", "-", "-o", "-"], input=TABLE)
    assert png.startswith(b"\x89PNG") and png[-8:-4] == b"IEND"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "terminal" in run("plot t.csv -o -", 2)[1]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_either_stream_is_status_2():
    with Path("/dev/full").open("wb") as full:
        command = [*COMMAND, "inspect", "t.csv", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        assert done.stderr == "Error: The output cannot be written: No space left on device.\n"
        assert done.returncode == subprocess.call(command, stdout=full, stderr=full) == 2


def test_a_closed_pipe_as_windows_reports_it_is_silent(run, monkeypatch):
    def refuse(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys.stdout, "write", refuse)
        assert run("inspect t.csv", 141) == (b"", "")


def test_a_reports_charts_are_xml_whatever_the_names():
    odd = "a\0\x1b\ud800\uffff"
    data = replace(workbench.load("t.csv"), name=odd)
    result = workbench.compare(["lda", "qda"], data)
    result = replace(result, models=[replace(model, name=odd) for model in result.models])
    charts = re.findall(rb"<svg.*?</svg>", report_html(result))
    texts = ["".join(ElementTree.fromstring(chart).itertext()) for chart in charts]
    assert texts and all("a" + "\ufffd" * 4 in text for text in texts)

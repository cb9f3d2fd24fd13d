import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

import workbench
from workbench.cli import main
from workbench.gui.files import formats
from workbench.gui.files.legend import Legend
from workbench.pictures.frames import thinned

PROJECT = Path(__file__).parents[1] / "project" / "version-1.pwb"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = "<b>x</b>,y,class\n0,0,<=5\n1,0,<=5\n0,1,<=5\n9,9,R&D\n8,9,R&D\n9,8,R&D\n"
    (tmp_path / "t.csv").write_text(table)


@pytest.fixture
def plot(qapp, no_workers):
    return lambda *words: main(["plot", *map(str, words)])


def test_a_png_needs_no_display_and_shows_each_class_on_its_own_side(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "workbench.cli", "plot", "t.csv", "-m", "lda", "-o", "a.png"]
    assert subprocess.call(command, env=environment) == 0
    image = QImage(str(tmp_path / "a.png"))
    low = image.pixelColor(int(image.width() * 0.4), int(image.height() * 0.6))
    high = image.pixelColor(int(image.width() * 0.7), int(image.height() * 0.3))
    assert low.blue() > low.red() and high.red() > high.blue()


def test_an_svg_has_titles_axes_and_a_legend_as_text(plot, tmp_path):
    assert plot("t.csv", "-m", "knn:k=1", "-m", "agglomerative", "-o", "a.svg") == 0
    words = {text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert {"k-NN (k=1)", "train 0.0%", "<b>x</b>", "<=5", "R&D"} <= words
    assert any(each.startswith("High ") for each in words)


def test_a_category_is_an_axis_with_its_names_and_the_picture_is_captioned(plot, tmp_path):
    rows = "".join(
        f"{n / 4},{n * n % 7},{('<i>', 'R&D')[n % 2]},{'uv'[n % 2]}\n" for n in range(12)
    )
    (tmp_path / "wide.csv").write_text(f"a,b,team,class\n{rows}")
    assert plot("wide.csv", "-m", "knn", "--y", "team", "-o", "a.svg") == 0
    words = " ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert all(each in words for each in ("<i>", "R&D", "nearby rows"))


def test_a_project_is_plotted_with_its_own_models(plot, tmp_path):
    assert plot(PROJECT, "-o", "a.pdf") == 0
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "cause"),
    [("-o a.jpg", ".svg"), ("-o a.png -m knn:kk=1", "kk"), ("-o a.png --x class", "axis")],
)
def test_bad_input_is_named_and_writes_nothing(plot, tmp_path, capsys, words, cause):
    assert plot("t.csv", *words.split()) == 2
    said = capsys.readouterr().err
    assert cause in said and "Traceback" not in said
    assert not list(tmp_path.glob("a.*"))


def test_an_svg_is_xml_whatever_the_names(plot, tmp_path):
    odd = "\x01\x08\x1b\ufffe\uffff"
    rows = "".join(f"{n},{n * n % 5},{'uv'[n % 2]}{odd}\0z\n" for n in range(8))
    (tmp_path / "odd.csv").write_text(f"a{odd}z,b,class\n{rows}", "utf-8")
    assert plot("odd.csv", "--encoding", "utf-8", "-o", "a.svg") == 0
    words = {text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert "a" + "\ufffd" * 5 + "z" in words


def test_any_text_can_be_painted_in_every_format(qapp):
    def paint(painter):
        painter.drawText(5, 20, "a\0\x01\ud800b\udcff\ufffe\uffff]]>z")

    size = QSize(200, 40)
    assert "]]>z" in "".join(ElementTree.fromstring(formats.svg(size, paint)).itertext())
    assert QImage.fromData(formats.png(size, paint)).size() == size * formats.PIXEL_RATIO
    assert formats.pdf(size, paint).rstrip().endswith(b"%%EOF")


def frames_of(path):
    with Image.open(path) as gif:
        return [np.array(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]


def test_a_gif_has_a_captioned_frame_for_each_step_and_holds_still(plot, monkeypatch):
    said, paint = [], Legend.paint

    def spy(legend, *arguments):
        said.extend(item.text for item, *_ in legend.placed)
        paint(legend, *arguments)

    monkeypatch.setattr(Legend, "paint", spy)
    assert plot("t.csv", "-m", "kmeans:k=2", "-o", "a.gif", "--size", "420x340") == 0
    steps = list(workbench.fit("kmeans:k=2", workbench.load("t.csv")).model.steps())
    frames = frames_of("a.gif")
    assert [each.shape for each in frames] == [(680, 840, 3)] * len(steps)
    assert f"Step 2 of {len(steps)}. {steps[1].note}" in said
    axis = frames[0][:, :70]
    assert axis.min() < 200 and (axis[0] == 255).all()
    assert all((each[:, :70] == axis).all() for each in frames)
    assert plot("t.csv", "-m", "knn:k=2", "--sweep", "k", "-o", "b.gif", "--size", "320x280") == 0
    assert {"k-NN", "k = 1", "k = 2"} <= set(said) and "k-NN (k=2)" not in said


@pytest.mark.parametrize(
    "words, message",
    [
        ("-o a.gif", "no timeline"),
        ("-o a.gif --sweep depth", "“depth”"),
        ("-o a.png --sweep k", ".gif"),
        ("-o a.png --size 10x10", "--size"),
        ("-o a.png --size 240x240 -m qda -m knn", "do not fit"),
    ],
)
def test_a_figure_that_cannot_be_made_is_refused(plot, capsys, tmp_path, words, message):
    assert plot("t.csv", "-m", "lda", *words.split()) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.glob("a.*"))


def test_a_long_run_is_thinned_and_keeps_its_start_and_its_end():
    steps = thinned(400)
    assert steps == sorted(set(steps)) and len(steps) == 60
    assert steps[:3] == [0, 1, 2] and steps[-1] == 399 and thinned(5) == [0, 1, 2, 3, 4]

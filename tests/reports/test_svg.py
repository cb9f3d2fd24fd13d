import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

from workbench.api.charts import Axis, Chart, Series
from workbench.reports.svg import ChartPainter


def drawn(chart, **options):
    return ElementTree.fromstring(ChartPainter(chart, 500, 300, **options).svg())


def dots(root):
    return np.array([[float(c.get("cx")), float(c.get("cy"))] for c in root.iterfind("{*}circle")])


def read_off(root, pixels):
    """The values at these pixels as a reader finds them: by the grid lines and their labels."""
    ticks = [], []
    for line, label in pairwise(root):
        if line.get("stroke-opacity") and re.fullmatch(r"[-\d,.e]+%?", label.text or ""):
            start, end = np.array(re.split("[ ,]", line.get("points")), float).reshape(2, 2)
            side = int(start[0] != end[0])
            value = float(label.text.replace(",", "").replace("%", "e-2"))
            ticks[side].append((start[side], value))
    assert min(map(len, ticks)) >= 2
    lines = [np.polyfit(*np.transpose(each), 1) for each in ticks]
    assert lines[0][0] > 0 > lines[1][0]
    return [np.polyval(line, each) for line, each in zip(lines, pixels.T, strict=True)]


@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e-7, 0), (300, -1000), (1, 1e6)])
@pytest.mark.parametrize("is_share", [False, True])
def test_points_land_where_the_axes_say(factor, offset, is_share):
    x, y = np.array([0.0, 1, 2.5, 7]) * factor + offset, np.array([0.3, 0.05, 0.62, 0.4])
    series = Series("a", x, y, marker="dot")
    root = drawn(Chart("", Axis("x"), Axis("y", is_share, (0,)), [series]))
    across, up = read_off(root, dots(root))
    assert across == pytest.approx(x, abs=0.01 * factor) and up == pytest.approx(y, abs=0.002)
    assert (dots(root) > 0).all() and (dots(root) < (500, 300)).all()


def test_any_name_stays_text():
    name, line = '</text><script a="&">]]>\0\x1b\ud800\uffff', np.array([0.0, 1.0])
    axis = Axis(name, ticks=[(0, name)])
    root = drawn(Chart(name, axis, axis, [Series(name, line, line)] * 2))
    texts = [each.text for each in root.iter() if each.text]
    assert texts == ['</text><script a="&">]]>' + "\ufffd" * 4] * 7
    assert root.find(".//{*}script") is None


@pytest.mark.parametrize(
    ("x", "y", "count"),
    [
        ([], [], 0),
        ([0], [0], 1),
        ([5, 5], [1e300, 1e300], 2),
        ([1, 2, np.nan, 4], [np.nan, 1, 1, np.inf], 1),
    ],
)
def test_degenerate_series_draw_only_finite_points(x, y, count):
    x, y = np.array(x, float), np.array(y, float)
    root = drawn(Chart("", Axis(""), Axis(""), [Series("", x, y, 0, marker="ring", band=(y, y))]))
    assert len(dots(root)) == count
    assert not re.search(rb"nan|inf", ElementTree.tostring(root))


def test_a_charts_table_has_its_named_points_under_their_tick_labels():
    x = np.array([0.0, 1.0])
    series = [Series("a", x, x + 0.5), Series("", x, x)]
    table = Chart("T", Axis("kernel", ticks=[(0, "rbf")]), Axis("Error"), series).table
    assert (table.title, table.columns) == ("T", ["Series", "kernel", "Error"])
    assert [row.cells for row in table.rows] == [["a", "rbf", 0.5], ["a", 1, 1.5]]


def test_a_charts_numbers_include_its_band():
    x = np.array([1.0, 2.0])
    series = [Series("test", x, x, band=(x - 1, x + 1)), Series("training", x, x)]
    rows = Chart("T", Axis("k"), Axis("Error"), series).table.rows
    assert [list(row.cells[3:]) for row in rows] == [[0, 2], [1, 3], [None, None], [None, None]]

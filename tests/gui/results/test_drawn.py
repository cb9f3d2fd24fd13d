"""Diagrams and clouds in the Model tab."""

import itertools

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPainter

import workbench
from tests.gui.conftest import LEFT, PLAIN
from workbench.api import Cloud, Focus
from workbench.data.styles import nth_style
from workbench.gui.widgets.drawn.arrangement import arrange
from workbench.gui.widgets.drawn.cloud import CloudView
from workbench.gui.widgets.drawn.cloud_painting import Box, CloudPainter, Turn
from workbench.gui.widgets.drawn.look import Look
from workbench.gui.widgets.theme import LIGHT
from workbench.pictures.annotations import Pointer
from workbench.pictures.probe import Probe

Key = Qt.Key
X = np.array([[1.0, 1], [2, 4], [3, 2], [7, 1], [7, 5], [8, 6]])
DATA = workbench.Dataset.from_arrays(X, list("aaabcc"))
CLOUD = Cloud("", ["a", "b", "c"], np.eye(3) * [1, 20, 300], np.arange(3), np.ones(3), -50)


def test_a_tree_and_a_network_are_linked_to_the_canvas(user, qtbot, export_to, tmp_path):
    user.start(DATA, "cart")
    tab = user.open_tab("Model")

    def shown(title):
        user.wait_until(lambda: tab.page and tab.page.title == title and tab.sheet.views)
        user.wait_until(lambda: tab.sheet.views[0].view.isVisible())
        return tab.sheet.views[0].view

    view = shown("Tree")
    leaf = view.arrangement().boxes[3].center().toPoint()
    qtbot.mouseClick(view.viewport(), LEFT, PLAIN, leaf)
    (outline,) = user.pane().scene().probe_drawings
    corner = outline.positions[:, 0].min(), outline.positions[:, 1].max()
    assert corner == pytest.approx((5, 3), abs=1e-4)
    qtbot.keyClick(view, Key.Key_Escape)
    assert not user.pane().scene().probe_drawings
    user.viewer.set(probe=Probe(8, 5))
    user.wait_until(lambda: [n.is_lit for n in view.content.nodes] == [1, 0, 1, 0, 1])

    for name, expected in (("tree.svg", "x1 ≤ 5"), ("tree.csv", "x2 ≤ 3: 0 · 1 · 2")):
        path = export_to(tmp_path / name)
        user.choose_in_context(view, "Save…")
        user.wait_until(path.exists)
        assert expected in path.read_text("utf-8")

    user.start(DATA, "mlp:hidden=2,epochs=3")
    view = shown("Network")
    qtbot.mouseMove(view.viewport(), QPointF(*view.arrangement().curves[0, 8]).toPoint())
    assert view.note().startswith(f"x1 → h1\nweight {view.content.edges[0].weight:.4g}")
    onward = Key.Key_Right if view.arrangement().is_across else Key.Key_Down
    for _ in range(2):
        qtbot.keyClick(view, onward)
    assert view.note().startswith("h1\nbias") and user.pane().scene().probe_drawings
    assert not view.grab().isNull()
    user.open_tab("Scores")
    assert not user.pane().scene().probe_drawings

    user.start(workbench.Dataset.from_arrays(X, list("aaabbb")), "perceptron")
    (arrow,) = (each for each in user.picture().drawings if isinstance(each, Pointer))
    (x0, y0), (x1, y1) = arrow.positions
    is_right = (X[:, 0] - x0) * (y1 - y0) > (X[:, 1] - y0) * (x1 - x0)
    assert is_right.tolist() == [True] * 3 + [False] * 3


@pytest.mark.parametrize("spec", ["cart:depth=9", "mlp:hidden=16x8,epochs=1"])
def test_nothing_in_a_diagram_overlaps(qapp, spec):
    rng = np.random.default_rng(0)
    data = workbench.Dataset.from_arrays(rng.normal(size=(80, 2)), rng.integers(5, size=80))
    section = workbench.fit(spec, data).model.summary()[0]
    diagram = section.parts(Focus(grid=np.ones((2, 2, 2))))[-1]
    for room in (QSizeF(400, 110), QSizeF(580, 180), QSizeF(800, 600)):
        where = arrange(diagram, Look(LIGHT, QFont(), nth_style), room)
        pairs = zip(where.labels, where.boxes, strict=True)
        beside = [place for (text, place), box in pairs if text and not box.contains(place)]
        places = [*where.boxes, *beside, *(place for _, place in where.headings)]
        assert all(map(QRectF(QPointF(), where.size).contains, places))
        assert not any(a.intersects(b) for a, b in itertools.combinations(places, 2))


def test_a_small_network_runs_across_the_drawer_and_its_weights_stay_apart(qapp):
    section = workbench.fit("mlp:hidden=5,epochs=1", DATA).model.summary()[0]
    diagram = section.parts(Focus(grid=np.ones((2, 2, 2))))[-1]
    where = arrange(diagram, Look(LIGHT, QFont(), nth_style), room := QSizeF(580, 180))
    assert where.is_across and where.size == room
    for end in (0, -1):
        assert len(np.unique(where.curves[:, end].round(), axis=0)) == len(diagram.edges)


def test_a_cloud_turns_by_mouse_and_keys_and_enter_looks_along_its_plane(qtbot):
    qtbot.addWidget(view := CloudView())
    view.show_cloud(CLOUD, nth_style)
    view.show()
    first = view.turn
    qtbot.mousePress(view, LEFT, PLAIN, QPoint(50, 50))
    qtbot.mouseMove(view, QPoint(90, 60))
    qtbot.mouseRelease(view, LEFT, PLAIN, QPoint(90, 60))
    qtbot.keyClick(view, Key.Key_Left)
    assert view.turn == Turn(first.yaw - 15, first.pitch + 5)
    qtbot.keyClick(view, Key.Key_Return)
    box = Box(CLOUD)
    corners = box.plane()
    assert (corners * box.half + box.middle).sum(axis=1) == pytest.approx(50)
    seen = corners @ view.turn.frame[:2].T
    assert np.linalg.matrix_rank(seen - seen[0], tol=1e-9) == 1
    qtbot.keyClick(view, Key.Key_Return)
    assert view.turn == first


def test_a_clouds_axes_are_labelled_from_every_side(qapp):
    image, rect = QImage(400, 140, QImage.Format.Format_RGB32), QRectF(0, 0, 400, 140)
    for turn in itertools.product((0, 45, 90, 200), (-90, 0, 16, 90)):
        drawing = CloudPainter(CLOUD, Turn(*turn), rect, Look(LIGHT, QFont(), nth_style))
        with QPainter(image) as painter:
            drawing.paint(painter)
        texts, places = zip(*drawing.texts, strict=True)
        assert {"a", "b", "c"} <= set(texts) and all(map(rect.contains, places))
        assert not any(a.intersects(b) for a, b in itertools.combinations(places, 2))

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from workbench_builtin import dendrogram

LEFT = Qt.MouseButton.LeftButton
POINTS = [0, 1, 10, 12, 30, 33]


class FakeHost:
    foreground, background = "#202020", "#ffffff"

    def __init__(self):
        self.changes, self.selections = [], []

    def colour(self, group):
        return ["#0072b2", "#d55e00", "#009e73", "#cc79a7"][group % 4]

    def set_parameter(self, name, value):
        self.changes.append((name, value))

    def row_names(self, rows):
        return [f"r{row}" for row in rows]

    def select_rows(self, rows):
        self.selections.append(sorted(rows))


@pytest.fixture
def cut_into(fit):
    def data(k, X=POINTS):
        return fit(f"agglomerative:k={k},linkage=single,scale=none", X).model.marks()[0].data

    return data


@pytest.fixture
def view(qtbot, cut_into):
    """Merges are at heights 1, 2, 3, 9 and 18."""
    [renderer] = dendrogram.workbench_renderers()
    view = renderer.create(FakeHost())
    qtbot.addWidget(view.widget)
    view.widget.resize(500, 400)
    view.display(cut_into(2))
    with qtbot.waitExposed(view.widget):
        view.widget.show()
    return view


def pixel(view, x, y):
    return view.widget.mapFromScene(view.box.mapViewToScene(QPointF(x, y)))


def move(qtbot, view, x, y):
    # pyqtgraph drops mouse moves that come less than 10 ms apart.
    qtbot.wait(20)
    qtbot.mouseMove(view.widget.viewport(), pixel(view, x, y))


def colours(view):
    image = view.widget.grab().toImage()
    return {image.pixelColor(x, y).name() for x in range(500) for y in (200, 385)}


def test_dragging_the_cut_sets_k_before_the_button_is_released(qtbot, view, cut_into):
    assert view.cut.value() == 13.5
    move(qtbot, view, 2, 13.5)
    qtbot.mousePress(view.widget.viewport(), LEFT, pos=pixel(view, 2, 13.5))
    for height in (12, 8, 7, 2.5):
        move(qtbot, view, 2, height)
    assert view.host.changes == [("k", 3), ("k", 4)]

    view.display(cut_into(3))
    assert view.cut.value() == pytest.approx(2.5, abs=0.2)
    qtbot.mouseRelease(view.widget.viewport(), LEFT, pos=pixel(view, 2, 2.5))
    assert view.cut.value() == 2.5 and not view.host.selections


def test_a_click_selects_a_branch_and_a_miss_clears_it(qtbot, view):
    x = view.data["x"]
    for place in [((x[2] + x[3]) / 2, 6), (x[4], 1.5), (x[4], 3), (x[4], 19.5)]:
        move(qtbot, view, *place)
        qtbot.mouseClick(view.widget.viewport(), LEFT, pos=pixel(view, *place))
    assert view.host.selections == [[2, 3], [4], [4, 5], []]


def test_the_arrows_reach_every_branch(qtbot, view):
    def walk():
        here = view.host.selections[-1]
        if len(here) > 1:
            for key in (Qt.Key.Key_Down, Qt.Key.Key_Right):
                qtbot.keyClick(view.widget, key)
                walk()
            qtbot.keyClick(view.widget, Qt.Key.Key_Up)
        assert view.host.selections[-1] == here

    qtbot.keyClick(view.widget, Qt.Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    assert not view.host.selections, "that is one of the window's shortcuts"
    qtbot.keyClick(view.widget, Qt.Key.Key_Down)
    walk()
    merged = {(0, 1), (2, 3), (4, 5), (0, 1, 2, 3), (0, 1, 2, 3, 4, 5)}
    assert set(map(tuple, view.host.selections)) == merged | {(row,) for row in range(6)}
    assert view.selection.isVisible()
    qtbot.keyClick(view.widget, Qt.Key.Key_Escape)
    assert not view.selection.isVisible()


def test_branches_and_theme_take_the_hosts_colours(view, cut_into):
    assert {"#0072b2", "#d55e00", "#ffffff"} <= colours(view)
    view.host.foreground, view.host.background = "#eeeeee", "#101010"
    view.display(cut_into(1))
    assert {"#0072b2", "#101010"} <= colours(view) and not {"#d55e00", "#ffffff"} & colours(view)


@pytest.mark.parametrize("X", [[5], [5, 5, 5], np.arange(2000.0) ** 2])
def test_any_tree_is_drawn_with_one_item_for_each_colour(view, cut_into, X):
    view.display(cut_into(3, X))
    assert view.host.background in colours(view) and len(view.branches) <= 4


def test_leaves_are_named_when_there_is_room(view, cut_into):
    axis = view.widget.getAxis("bottom")
    assert [name for _, name in axis.shown] == [f"r{row}" for row in view.data["order"]]
    assert axis.is_level
    view.display(cut_into(2, np.arange(200.0) ** 2))
    assert not axis.shown
    view.box.setXRange(0, 20, padding=0)
    assert len(axis.shown) == 21 and not axis.is_level

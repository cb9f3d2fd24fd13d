"""The detector of clipped text, tried on planted faults. `tests/screens` runs it on the window."""

import numpy as np
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QPushButton,
    QTabBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from scripts.legibility import faults
from workbench.api.charts import Axis, Chart, Series
from workbench.gui.widgets.basic import ComboBox, ElidedLabel, label
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.layouts import scrolling, vbox

WORDS = "Logistic regression with a long name"
ROOM = QRect(-50, -50, 800, 600)


class Painted(QWidget):
    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawText(2, 16, WORDS)


def filled(widget, method):
    getattr(widget, method)(WORDS)
    return widget


def table(is_heading):
    widget = QTableWidget(1, 1)
    widget.setWordWrap(False)
    widget.horizontalHeader().setStretchLastSection(True)
    if is_heading:
        widget.setHorizontalHeaderLabels([WORDS])
    else:
        widget.setItem(0, 0, QTableWidgetItem(WORDS))
    return widget


def names():
    widget = filled(QListWidget(), "addItem")
    widget.setResizeMode(widget.ResizeMode.Adjust)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return widget


def chart():
    view, x = ChartView(), np.arange(2.0)
    lines = [Series(f"{WORDS[:30]} {n}", x, x * n) for n in (1, 2)]
    view.show_chart(Chart("", Axis("x"), Axis("y"), lines))
    return view


PLANTED = {
    "label": lambda: label(WORDS),
    "wrapped label": lambda: label(" ".join([WORDS] * 4), wrap=True),
    "elided label": lambda: ElidedLabel(WORDS),
    "button": lambda: QPushButton(WORDS),
    "check box": lambda: QCheckBox(WORDS),
    "combo box": lambda: filled(QComboBox(), "addItem"),
    "value": lambda: QLineEdit(WORDS),
    "placeholder": lambda: QLineEdit(placeholderText=WORDS),
    "tab": lambda: filled(QTabBar(usesScrollButtons=False), "addTab"),
    "list": names,
    "cell": lambda: table(is_heading=False),
    "heading": lambda: table(is_heading=True),
    "chart": chart,
    "painted": Painted,
}


@pytest.fixture
def window(qtbot):
    qtbot.addWidget(made := QWidget())
    made.setGeometry(0, 0, 600, 300)
    made.show()
    return made


def place(widget, window, *geometry):
    widget.setParent(window)
    widget.setGeometry(*geometry)
    widget.show()
    return widget


@pytest.mark.parametrize("kind", PLANTED)
def test_text_without_room_is_found_and_text_with_room_is_not(window, qtbot, kind):
    widget = place(PLANTED[kind](), window, 0, 0, 560, 200)
    qtbot.wait(1)
    assert not faults(window, ROOM)
    widget.setFixedSize(130, 100)
    qtbot.wait(1)
    assert faults(window, ROOM)


def test_overlaps_and_whatever_runs_off_its_parent_or_the_screen_are_found(window):
    place(label("first words"), window, 0, 0, 200, 30)
    other = place(label("second words"), window, 20, 3, 200, 30)
    assert faults(window, ROOM) == ["QLabel has “first words” overlapping “second words”"]
    other.move(570, 100)
    assert faults(window, ROOM) == ["QLabel clips “second words”"]
    other.move(300, 100)
    (fault,) = faults(window, QRect(0, 0, 500, 500))
    assert "does not fit (500, 500)" in fault


def test_scrolling_our_own_ellipsis_and_a_users_long_name_are_allowed(window, qtbot):
    place(scrolling(vbox(label(" ".join([WORDS] * 9), wrap=True))), window, 0, 0, 150, 45)
    place(QPushButton("Open…"), window, 200, 0, 100, 30)
    place(filled(ComboBox("Column"), "addItem"), window, 0, 100, 130, 30)
    qtbot.wait(1)
    assert not faults(window, ROOM, own=[WORDS])
    assert len(faults(window, ROOM)) == 1

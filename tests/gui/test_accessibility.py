"""Every control has a name for screen readers, and the keyboard reaches it."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QSpacerItem,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
    QWidgetItem,
)
from shiboken6 import Shiboken

from workbench.data.simulation.generators import generate
from workbench.gui.canvas.pane import Pane
from workbench.gui.dialogs.commands import window_commands
from workbench.gui.tabs.popups import ProtocolPopup, RulePopup
from workbench.gui.widgets.focus import FocusRing, tab_stops
from workbench.gui.widgets.layouts import STRETCH, Dialog, hbox, holding, vbox

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier
CONTROLS = (
    QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit,
    QPlainTextEdit, QTabBar, QTextEdit,
)  # fmt: skip
# Their inner buttons, fields and bars are worked through them.
WHOLES = QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar


def is_control(widget):
    if isinstance(widget, QScrollBar | QHeaderView | Pane) or not widget.isEnabled():
        return False
    outer = widget
    while outer := outer.parentWidget():
        if isinstance(outer, WHOLES):
            return False
    own = [kind for kind in type(widget).__mro__ if kind.__module__.startswith("workbench")]
    return (
        isinstance(widget, CONTROLS)
        or any("mousePressEvent" in vars(kind) for kind in own)
        or widget.contextMenuPolicy() == Qt.ContextMenuPolicy.ActionsContextMenu
    )


def name_of(widget):
    # On Linux, Qt gives a combo box's value as its name.
    if isinstance(widget, QComboBox):
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def tabbed_to(qtbot, window):
    """The widgets that Tab visits. In the Table tab it goes from cell to cell, and F6 leaves."""
    window.activateWindow()
    qtbot.waitUntil(lambda: window.isActiveWindow() or QApplication.activePopupWidget() is window)
    seen = []
    for _ in range(300):
        before = window.focusWidget() or window
        is_sheet = type(before).__module__.endswith("tabs.table.view")
        if is_sheet:
            qtbot.keyClick(before, Key.Key_F6)
            assert window.focusWidget() is not before
            before.setFocus()
            window.focusNextPrevChild(True)
        else:
            qtbot.keyClick(before, Key.Key_Tab)
        if window.focusWidget() is not before and window.focusWidget() in seen:
            break
        seen.append(window.focusWidget())
    return seen


def faults(qtbot, window, commands=()):
    """A button that stands for one of the `commands` is reached through that."""
    reached, found = tabbed_to(qtbot, window), set()
    for widget in window.findChildren(QWidget):
        if widget.window() is not window or not widget.isVisible() or not is_control(widget):
            continue
        name = name_of(widget)
        about = f"{type(widget).__name__} “{name}” in {type(widget.parentWidget()).__name__}"
        action = widget.defaultAction() if isinstance(widget, QToolButton) else None
        if not any(letter.isalpha() for letter in name):
            found.add(f"nameless: {about} {widget.toolTip()}")
        is_listed = action and action.iconText().removesuffix("…") in commands
        # The arrows move within a group of buttons.
        group = widget.group() if isinstance(widget, QAbstractButton) else None
        ways = group.buttons() if group else [widget.focusProxy() or widget]
        if not is_listed and not any(each in reached for each in ways):
            found.add(f"unreachable: {about}")
    return found


def test_the_walk_finds_faults(qtbot):
    stray = QToolButton(text="Go", focusPolicy=Qt.FocusPolicy.NoFocus)
    window = holding(vbox(QLabel("Words"), QLineEdit(), QLineEdit(accessibleName="Fine"), stray))
    qtbot.addWidget(window)
    window.show()
    assert {each.split(" “")[0] for each in faults(qtbot, window)} == {
        "nameless: QLineEdit",
        "unreachable: QToolButton",
    }


def test_tab_follows_the_layout_and_leaves_no_wrapper_to_outlive_an_item(qtbot):
    def items():
        wrappers = Shiboken.getAllValidWrappers()
        return {id(each) for each in wrappers if isinstance(each, QWidgetItem | QSpacerItem)}

    fields = [QLineEdit() for _ in range(4)]
    fields[2].setFixedHeight(80)  # Its top is above that of the field before it.
    window = holding(vbox(fields[0], hbox(fields[1], STRETCH, fields[2]), fields[3]))
    qtbot.addWidget(window)
    window.show()
    before = items()
    assert list(tab_stops(window)) == fields and items() <= before


def test_every_control_is_named_and_reachable(user, qtbot, tmp_path, monkeypatch):
    window, tabs, found, opened = user.window, user.window.shell.tabs, set(), set()
    user.start(generate("fish", size=30), "kmeans", "perceptron", "qda")
    user.results()
    user.push(window.models.form.more)

    def walk():
        titles = {each.title for each in window_commands(window.shell)}
        found.update(faults(qtbot, window, titles))

    def open_and_walk(open_it):
        open_it()
        QApplication.processEvents()
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        if each := QApplication.activePopupWidget() or next(iter(dialogs), None):
            found.update(faults(qtbot, each))
            opened.add(type(each))
            each.close()

    walk()
    window.sidebar.toggle.trigger()
    for place in range(tabs.count()):
        tabs.setTabVisible(place, True)
        tabs.setCurrentIndex(place)
        user.wait_until(lambda: not user.session.tasks.running)
        walk()
    window.sidebar.toggle.trigger()
    tabs.setCurrentIndex(0)
    (table := tmp_path / "table.csv").write_text("a,b,kind\n1,2,x\n3,1,y\n2,2,x\n5,1,y\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
    monkeypatch.setattr(QFileDialog, "exec", lambda _: False)
    items = [item for menu in window.shell.menus.values() for item in menu.actions()]
    for item in dict.fromkeys(items):
        if item.text().endswith("…") or item.text() == "&Manual":
            open_and_walk(item.trigger)
    for kind in (ProtocolPopup, RulePopup):
        open_and_walk(partial(kind(user.editor, window).open_at, tabs))

    window.open_paths([table])
    user.wait_until(lambda: user.editor.dataset.origin == "table")
    walk()
    open_and_walk(user.features.importer.read_again.trigger)
    assert not found, "\n".join(sorted(found))
    assert not {each for each in Dialog.__subclasses__() if each not in opened}


def test_the_keyboard_alone_draws_drags_probes_and_erases(user, qtbot):
    window = user.window
    user.start(None, "nearest-mean")
    view = user.pane().view
    user.key(Key.Key_Return)
    assert not len(user.editor.dataset) and not view.keyboard.isVisible()
    user.key(Key.Key_Left)
    assert view.hasFocus() and view.keyboard.isVisible() and view.findChild(FocusRing)

    def press(key, times=1):
        for _ in range(times):
            qtbot.keyClick(window.focusWidget(), key)

    def pixels():
        points = map(view.pixel_of, user.viewer.scatter.positions)
        return np.array([(each.x(), each.y()) for each in points])

    first = np.array(view.keyboard.point.toTuple())
    press(Key.Key_Return)
    press("2")
    press(Key.Key_Right, 10)
    qtbot.keyPress(view, Key.Key_Space)
    press(Key.Key_Up, 5)
    qtbot.keyRelease(view, Key.Key_Space)
    assert pixels() == pytest.approx(first + np.array([[0, 0], [90, -45]]), abs=1.5)
    assert user.editor.dataset.codes.tolist() == [0, 1]
    press("S")
    press(Key.Key_Space)
    assert user.viewer.selection.tolist() == [1]
    press("Q")
    press(Key.Key_Return)
    assert user.viewer.state.probe.row == 1
    press("E")
    press(Key.Key_Return)
    assert user.editor.dataset.codes.tolist() == [0]

    for region in (window.shell.tabs, window.sidebar, window.grid):
        press(Key.Key_F6)
        assert region.isAncestorOf(window.focusWidget())
    qtbot.keyClick(view, Key.Key_F6, SHIFT)
    assert window.sidebar.isAncestorOf(window.focusWidget()) and not view.keyboard.isVisible()

"""Opens all that a window can open, and leaves each by Esc and by a click outside.

It finds the controls by itself, so a new one is tried without being listed. The tour is a
generator that a timer steps, so that it goes on inside a dialog's own event loop.
"""

import importlib
import os
import pkgutil
import subprocess
import sys
import time
import traceback
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QMenu,
    QWidget,
)

import workbench.gui
from workbench.data.simulation.generators import generate
from workbench.gui.app.application import start_application
from workbench.gui.app.window import MainWindow
from workbench.gui.widgets.layouts import Dialog
from workbench.project.document import Document, ModelEntry
from workbench.registry.spec import ModelSpec

LEFT, RIGHT = 1, 3
ENDS_THE_TOUR = ("&Quit", "&Presentation mode", "&Reload plugins")
seen = set()


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


def click(widget, point=None, button=LEFT):
    place = widget.mapToGlobal(point or widget.rect().center())
    xdotool("mousemove", place.x(), place.y(), "click", "--delay", 0, button)


def until(condition, failure=None, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        yield
    assert condition() or not failure, failure


def opened():
    others = (each for each in QApplication.topLevelWidgets() if each.isVisible())
    dialogs = [each for each in others if isinstance(each, QDialog)]
    return QApplication.activePopupWidget() or next(iter(dialogs), None)


def bar_menus():
    return [window.shell.menus[title.iconText()] for title in window.menuBar().actions()]


def caught_up():
    """Once the pointer is seen to move, the window has had every event before that."""
    moves = window.status.underMouse
    for target, arrived in ((window.menuBar(), lambda: not moves()), (window.status, moves)):
        place = target.mapToGlobal(QPoint(target.width() - 3, 3))
        xdotool("mousemove", place.x(), place.y())
        yield from until(lambda arrived=arrived: arrived() or opened(), seconds=1)


def visit(name, open_it, must_open=False):
    """If `open_it` opens anything, both ways out must work, and the window must answer after."""
    before, asking = session.editor.document, []
    for way in ("Esc", "a click outside"):
        yield from open_it() or ()
        yield from until(opened, f"{name} did not open") if must_open else caught_up()
        if not (found := opened()):
            break
        must_open = True
        print(f"{name}: {type(found).__name__}, by {way}", flush=True)
        seen.add(type(found))
        is_dialog = isinstance(found, QDialog)
        if isinstance(found, QMenu) and found not in bar_menus():
            # A menu that is still filling holds a disabled "Looking…".
            items = (each.text() for each in found.actions() if each.isEnabled())
            asking = [text for text in items if text.endswith("…")]
        if is_dialog:
            yield from until(found.isActiveWindow, f"{name} did not get the keyboard")
        if way != "Esc":
            click(window.status, QPoint(window.status.width() - 3, 3))
            yield from until(lambda: not opened(), seconds=0.2 if is_dialog else 20)
        # A dialog stays when one clicks beside it, and Esc must still close it.
        if is_dialog and way != "Esc":
            click(found, QPoint(3, 3))
            yield from until(found.isActiveWindow, f"{name} did not get the keyboard back")
        if is_dialog or way == "Esc":
            xdotool("key", "Escape")
        yield from until(lambda: not opened(), f"{name} cannot be left by {way}")
        yield from answers(name)
    session.editor.edit("return", before)
    for text in asking:
        yield from visit(f"{name} > {text}", partial(choose, open_it, text))


def choose(open_menu, text):
    open_menu()
    yield from until(opened, f"the menu with {text} did not open")
    opened().setActiveAction(next(each for each in opened().actions() if each.text() == text))
    xdotool("key", "Return")
    yield from until(lambda: isinstance(opened(), QDialog), seconds=1)


def answers(name):
    # On a busy machine, the window manager may give the keyboard to a dialog as that closes.
    yield from until(window.isActiveWindow, seconds=2)
    if not window.isActiveWindow():
        click(window.status, QPoint(window.status.width() - 3, 3))
    yield from until(window.isActiveWindow, f"the window is not active after {name}")
    window.toolbox.choose("select")
    window.grid.setFocus()
    xdotool("key", "h")
    yield from until(lambda: window.toolbox.tool == "pan", f"the keys are dead after {name}")


def controls(visited):
    for widget in window.findChildren(QWidget):
        if widget in visited or widget.window() is not window:
            continue
        if not widget.isVisible() or not widget.isEnabled() or widget.visibleRegion().isEmpty():
            continue
        name = widget.accessibleName() or widget.toolTip() or type(widget).__name__
        if isinstance(widget, QAbstractButton) and getattr(widget, "defaultAction", bool)():
            continue  # Its action is tried from the menus.
        if isinstance(widget, QAbstractButton | QComboBox):
            yield widget, name, partial(click, widget)
        elif isinstance(widget, QAbstractItemView):
            yield widget, name, partial(click, widget.viewport(), QPoint(12, 8), RIGHT)
        elif widget.contextMenuPolicy() == Qt.ContextMenuPolicy.ActionsContextMenu:
            yield widget, name, partial(click, widget, QPoint(12, 8), RIGHT)


def menu_items(menu):
    menu.aboutToShow.emit()
    for item in menu.actions():
        if item.menu():
            yield from menu_items(item.menu())
        elif item.isEnabled() and item.text() not in ENDS_THE_TOUR:
            yield item


def trigger(item):
    QTimer.singleShot(0, item.trigger)


def try_menus():
    bar = window.menuBar()
    for title in bar.actions():
        yield from visit(
            title.text(), partial(click, bar, bar.actionGeometry(title).center()), True
        )
    asking = [item for menu in bar_menus() for item in menu_items(menu)]
    for item in asking:
        if item.text().endswith("…") or item.text() in ("&About", "&Manual"):
            yield from visit(item.text(), partial(trigger, item))


def try_controls():
    visited = set()
    for tab in range(window.shell.tabs.count()):
        window.shell.tabs.setCurrentIndex(tab)
        yield from until(
            lambda: session.is_settled and not any(t.label for t in session.tasks.running.values())
        )
        while control := next(controls(visited), None):
            visited.add(control[0])
            yield from visit(*control[1:])


def own_dialogs():
    for module in pkgutil.walk_packages(workbench.gui.__path__, "workbench.gui."):
        importlib.import_module(module.name)
    kinds = {*QDialog.__subclasses__(), *Dialog.__subclasses__()} - {Dialog}
    return {each for each in kinds if each.__module__.startswith("workbench")}


def tour():
    yield from until(
        lambda: session.plugins.is_complete and window.isActiveWindow(), "no window", 90
    )
    random, table = np.random.default_rng(0), Path("table.csv")
    rows = (
        f"{row},{a:.2f},{b:.2f},,{'uv'[row % 2]},{'pq'[int(a > 0)]}"
        for row, (a, b) in enumerate(random.normal(size=(60, 2)))
    )
    table.write_text("id,a,b,empty,kind,class\n" + "\n".join(rows))
    document = Document.new(generate("fish", size=60))
    session.editor.open(document.add_models(ModelEntry(ModelSpec("ensemble"), shown=False)))
    yield from until(lambda: window.lives.test_errors, "there are no scores", 90)
    yield from try_menus()
    window.open_paths([table])
    yield from until(window.status.all_notices.isVisible, "the table has no notices")
    yield from visit("Notices", partial(click, window.status.all_notices), True)
    yield from visit("Read again", partial(trigger, window.features.importer.read_again), True)
    yield from visit("Canvas", partial(click, window.grid.panes[0], None, RIGHT), True)
    yield from try_controls()
    yield from visit("Unsaved work", lambda: QTimer.singleShot(0, window.close), True)
    popups = {each.__name__ for each in seen if not issubclass(each, QDialog | QMenu)}
    assert popups >= {"ProtocolPopup", "RulePopup", "SearchPopup"}, popups
    assert not own_dialogs() - seen, f"never opened: {own_dialogs() - seen}"


def step():
    try:
        next(steps)
    except StopIteration:
        os._exit(0)
    QTimer.singleShot(5, step)


def fail(*error):
    traceback.print_exception(*error)
    os._exit(1)


if __name__ == "__main__":
    sys.excepthook = fail
    application = start_application()
    window = MainWindow()
    session, steps = window.session, tour()
    window.show()
    QTimer.singleShot(0, step)
    application.exec()

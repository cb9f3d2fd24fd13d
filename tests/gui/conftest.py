import numpy as np
import psutil
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog

from workbench.gui.app.window import MainWindow
from workbench.project.document import Document, ModelEntry
from workbench.registry.spec import ModelSpec

PATIENCE_MS = 90_000
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    """Drives a window with real mouse and key events. Positions are in the data's units."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def start(self, data=None, *specs):
        """Open a fresh project on this data and these models, and wait for the pictures."""
        document = Document.new(data)
        models = tuple(ModelEntry(ModelSpec.parse(spec)) for spec in specs) or document.models
        self.session.open(Document(document.datasets, document.active, models))
        self.wait_for_pictures()

    def wait_for_pictures(self):
        def is_idle():
            lives = self.window.lives.models.values()
            ready = all(not each.is_busy and (each.picture or each.failure) for each in lives)
            ready = ready and self.window.grid.repaints.is_idle
            return ready and self.session.catalog_complete and self.session.is_settled

        self.wait_until(is_idle)

    def pane(self, index=0):
        """Once it has had its turn to show the latest change."""
        self.wait_until(lambda: self.window.grid.repaints.is_idle)
        return self.window.grid.panes[index]

    def picture(self, index=0):
        self.wait_for_pictures()
        return self.pane(index).live.picture

    def _at(self, position, pane):
        view = self.pane(pane).view
        return view.viewport(), view.pixel_of(np.array(position, float))

    def click(self, position, pane=0, modifier=PLAIN):
        widget, pixel = self._at(position, pane)
        self.qtbot.mouseClick(widget, LEFT, modifier, pixel)

    def press(self, position, pane=0, button=LEFT):
        widget, pixel = self._at(position, pane)
        self.qtbot.mousePress(widget, button, PLAIN, pixel)

    def move(self, position, pane=0):
        self.qtbot.mouseMove(*self._at(position, pane))

    def release(self, position, pane=0, button=LEFT):
        widget, pixel = self._at(position, pane)
        self.qtbot.mouseRelease(widget, button, PLAIN, pixel)

    def drag(self, start, end, pane=0, button=LEFT):
        widget, first = self._at(start, pane)
        last = self._at(end, pane)[1]
        self.qtbot.mousePress(widget, button, PLAIN, first)
        for share in np.linspace(0, 1, 6)[1:]:
            self.qtbot.mouseMove(widget, first + (last - first) * float(share))
        self.qtbot.mouseRelease(widget, button, PLAIN, last)

    def key(self, key, modifier=PLAIN):
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)
        self.window.grid.setFocus()
        self.qtbot.keyClick(self.window.grid, key, modifier)

    def push(self, widget):
        self.qtbot.mouseClick(widget, LEFT)

    def open_tab(self, title):
        tabs = self.window.results
        index = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        self.qtbot.mouseClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(index).center())
        return tabs.widget(index)


@pytest.fixture
def new_user(qtbot):
    """Opens a window each time that it is called. No worker may outlive its window."""
    windows, before = [], set(psutil.Process().children())

    def open_window():
        window = MainWindow()
        windows.append(window)
        window.resize(1366, 740)
        window.show()
        window.complete()
        user = User(qtbot, window)
        user.wait_until(lambda: window.session.catalog_complete)
        return user

    yield open_window
    for window in windows:
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        if window.isVisible():
            window.session.mark_saved(None)
            window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: set(psutil.Process().children()) <= before, timeout=10_000)


@pytest.fixture
def user(new_user):
    return new_user()

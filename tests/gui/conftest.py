import numpy as np
import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QDialog

from workbench.gui.app.window import MainWindow
from workbench.gui.files import exporting
from workbench.gui.state import workers
from workbench.gui.tabs.explain.steps import StepView
from workbench.gui.widgets.search import SearchPopup
from workbench.jobs.process import WorkerProcess
from workbench.jobs.sharing import SharedPool
from workbench.jobs.task import GRACE_S
from workbench.project.document import Document, ModelEntry
from workbench.registry.spec import ModelSpec

PATIENCE_MS = 90_000
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    """Drives a window with real mouse and key events. Positions are in the data's units."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.editor, self.viewer = self.session.editor, self.session.viewer
        self.features, self.board = window.features, window.features.board

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def open(self, data=None, *specs, shown=True):
        """Open a fresh project on this data and these models, and return the models' keys."""
        document = Document.new(data)
        models = tuple(ModelEntry(ModelSpec.parse(spec), shown) for spec in specs)
        self.editor.open(Document(document.datasets, document.active, models or document.models))
        return list(self.session.requests)

    def start(self, data=None, *specs):
        keys = self.open(data, *specs)
        self.wait_for_pictures()
        return keys

    def wait_for_pictures(self):
        def is_idle():
            scatter = self.viewer.scatter
            lives = self.window.lives.models.values() if scatter.view else ()
            ready = all(not each.is_busy and (each.picture or each.failure) for each in lives)
            ready = ready and self.window.grid.is_idle and not scatter.is_pending
            return ready and self.session.plugins.is_complete and self.session.is_settled

        self.wait_until(is_idle)

    def results(self):
        self.wait_until(lambda: self.board.is_complete)
        QApplication.processEvents()  # Lays out the tables, so that clicks find them.
        return self.board.results

    def pane(self, index=0):
        """Once it has had its turn to show the latest change."""
        self.wait_until(lambda: self.window.grid.is_idle)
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

    def steps(self, tab):
        """The sections that the Explain tab shows."""
        return [each for each in tab.findChildren(StepView) if not each.isHidden()]

    def open_tab(self, title):
        tabs = self.window.shell.tabs
        index = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        self.qtbot.mouseClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(index).center())
        return tabs.widget(index)

    def choose(self, menu, *texts):
        """Click through a menu, which may be given by its title, and its submenus."""
        menu = self.window.shell.menus[menu] if isinstance(menu, str) else menu
        for text in texts:
            if not menu.isVisible():
                menu.popup(QPoint())
            (item,) = (each for each in menu.actions() if each.text().replace("&", "") == text)
            assert item.isEnabled(), text
            self.qtbot.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(item).center())
            menu.close()
            menu = item.menu()

    def search(self, words):
        """Type into the popup list that is open, and take its first line."""
        popup = self.shown(SearchPopup)
        self.qtbot.keyClicks(popup.field, words)
        self.qtbot.keyClick(popup.field, Qt.Key.Key_Return)

    def add_model(self, name):
        self.push(self.window.models.add_button)
        self.search(name)

    def pick(self, box, text):
        assert box.findText(text) >= 0, text
        while box.currentText() != text:
            is_below = box.findText(text) > box.currentIndex()
            self.qtbot.keyClick(box, Qt.Key.Key_Down if is_below else Qt.Key.Key_Up)

    def type_into(self, field, text):
        self.qtbot.keyClick(field, "A", Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def shown(self, kind):
        """The first dialog or other widget of this kind, once it can be seen."""

        def find():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.wait_until(find)
        return find()[0]

    def copied(self, command):
        """The text that calling `command` puts on the clipboard."""
        QApplication.clipboard().clear()
        command()
        self.wait_until(QApplication.clipboard().text)
        return QApplication.clipboard().text()

    def choose_in_context(self, widget, text):
        """Qt may run the menu in a loop of its own, so the click comes from inside that."""
        target, chosen = getattr(widget, "viewport", lambda: widget)(), []

        def click():
            menu = QApplication.activePopupWidget()
            try:
                self.choose(menu, text)
                chosen.append(text)
            finally:
                menu.close()

        QTimer.singleShot(0, widget, click)
        point, by_mouse = QPoint(9, 9), QContextMenuEvent.Reason.Mouse
        event = QContextMenuEvent(by_mouse, point, target.mapToGlobal(point))
        QApplication.sendEvent(target, event)
        QApplication.processEvents()
        assert chosen


@pytest.fixture(scope="package")
def lend_pool():
    """Stands in for `SharedPool`. A closed pool is lent again, so its workers import only once."""
    made, free = [], []

    class LentPool(SharedPool):
        def close(self):
            self.cancel(grace=GRACE_S)
            if self not in free:
                free.append(self)

        def warm_up(self, modules):
            pass

        def _rest(self):
            pass

    def lend(size, new_process=WorkerProcess, modules=(), last_rest=None):
        if fitting := [pool for pool in free if pool._modules == modules]:
            free.remove(fitting[-1])
            return fitting[-1]
        made.append(pool := LentPool(size, new_process, modules))
        return pool

    yield lend
    for pool in made:
        SharedPool.close(pool)


@pytest.fixture
def own_workers(qtbot):
    """For tests of plugins and of workers' lives. No worker may outlive its window."""
    before = set(psutil.Process().children())
    yield
    qtbot.waitUntil(lambda: set(psutil.Process().children()) <= before, timeout=PATIENCE_MS)


@pytest.fixture
def new_user(qtbot, request, monkeypatch, lend_pool):
    """Opens a window each time that it is called, on lent workers unless it has `own_workers`."""
    windows, borrows = [], "own_workers" not in request.fixturenames
    if borrows:
        monkeypatch.setattr(workers, "SharedPool", lend_pool)
    else:
        request.getfixturevalue("own_workers")

    def open_window():
        windows.append(window := MainWindow())
        window.resize(1366, 740)
        user = User(qtbot, window)
        window.show()
        user.wait_until(lambda: window.session.plugins.is_complete)
        return user

    yield open_window
    for window in reversed(windows):
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        if window.isVisible():
            # Closing kills a worker that is busy, but an edit lets it finish.
            if borrows:
                window.session.editor.open(Document.new())
            window.session.editor.mark_saved(None)
            window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def export_to(monkeypatch):
    """Names the file that the export dialog will give, and returns it."""

    def name(path):
        monkeypatch.setattr(exporting, "ask_to_save", lambda *_: path)
        return path

    return name

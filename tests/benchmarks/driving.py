"""The real window, started as the command starts it, and a mouse to drive it with."""

import time
from contextlib import contextmanager

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from workbench.gui.app.application import start_application
from workbench.gui.app.launch import tune_interpreter
from workbench.gui.app.window import MainWindow
from workbench.project.document import Document, ModelEntry
from workbench.registry.spec import ModelSpec

LEFT = Qt.MouseButton.LeftButton
_KINDS = {
    "press": QEvent.Type.MouseButtonPress,
    "move": QEvent.Type.MouseMove,
    "release": QEvent.Type.MouseButtonRelease,
}


class Driver:
    def __init__(self, application, window):
        self.application, self.window, self.session = application, window, window.session
        self.heartbeat = QTimer(interval=20)
        self.heartbeat.start()

    def wait_until(self, condition):
        while not condition():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.wait_until(lambda: time.perf_counter() > end)

    def wait_for_pictures(self):
        lives = self.window.lives.models
        self.wait_until(lambda: self.window.grid.repaints.is_idle)
        self.wait_until(lambda: lives and all(m.picture and not m.is_busy for m in lives.values()))

    def rest(self):
        """Wait until pictures, scores, timelines and spare workers have all stopped working."""
        self.wait_for_pictures()
        self.wait_until(lambda: self.session.is_settled and not self.session.tasks.running)
        while True:
            before = self._workers_time()
            self.pause(0.06)
            if self._workers_time() == before:
                return

    def _workers_time(self):
        return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())

    def start(self, data, *specs):
        models = tuple(ModelEntry(ModelSpec.parse(spec)) for spec in specs)
        self.session.editor.open(Document((data,), data.key, models))
        self.rest()

    @property
    def pane(self):
        return self.window.grid.panes[0]

    def mouse(self, kind, share, button=LEFT):
        """`share` is how far across and down the first pane's picture."""
        area = self.pane.area
        pixel = area.box.mapToScene(QPointF(*np.multiply(share, area.box.size().toTuple())))
        changed = Qt.MouseButton.NoButton if kind == "move" else button
        held = Qt.MouseButton.NoButton if kind == "release" else button
        event = QMouseEvent(_KINDS[kind], pixel, pixel, changed, held, Qt.KeyboardModifier(0))
        self.application.sendEvent(self.pane.view.viewport(), event)


@contextmanager
def driven_window():
    application = start_application()
    window = MainWindow()
    tune_interpreter(window)
    window.resize(1360, 740)
    window.show()
    driver = Driver(application, window)
    driver.wait_until(lambda: window.session.plugins.is_complete and window.shell.tabs.count())
    driver.pause(2)
    yield driver
    window.session.editor.mark_saved(None)
    window.close()

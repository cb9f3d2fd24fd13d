"""From starting the process to a painted window and a first boundary, against an empty window."""

import shutil
import subprocess
import sys
import time
from statistics import median

from common import conclude

from workbench.registry.folders import user_folder

RUNS = 15
EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph as pg

class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print("window", flush=True)
        os._exit(0)

application, window = QApplication([]), QMainWindow()
window.setCentralWidget(Plot())
window.resize(1360, 740)
window.show()
application.exec()
"""
# The hook is set as the program itself imports the module, so that its order of imports is kept.
OURS = """
import os, sys
from workbench.cli import main

def watch(area_class):
    from PySide6.QtCore import QPoint, Qt, QTimer
    from PySide6.QtTest import QTest
    paint, seen = area_class.paint_contents, []

    def click_2_click(view):
        QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.rect().center())
        view.window().session.viewer.choose_class(1)
        QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.rect().center() + QPoint(60, 40))

    def watched(area, painter):
        paint(area, painter)
        if area.contents and not seen:
            seen.append(area.getViewWidget())
            print("window", flush=True)
            QTimer.singleShot(0, lambda: click_2_click(seen[0]))
        if area.contents and area.contents.picture:
            print("boundary", flush=True)
            os._exit(0)

    area_class.paint_contents = watched

def on_import(event, arguments):
    if event == "import" and arguments[0] == "workbench.gui.canvas.renderers":
        watch(sys.modules["workbench.gui.canvas.plot_area"].PlotArea)

sys.addaudithook(on_import)
main([])
"""


def milestones(code):
    # A run that is cut off may leave an autosave, which every later one would recover.
    shutil.rmtree(user_folder() / "autosave", ignore_errors=True)
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        times = [time.perf_counter() - started for _ in process.stdout]
    time.sleep(0.5)
    return times


runs = [milestones(EMPTY) + milestones(OURS) for _ in range(RUNS)]
empty, window, boundary = map(median, zip(*runs, strict=True))
print(f"empty window {empty:.2f} s, ours {window:.2f} s, first boundary {boundary:.2f} s")
conclude("Window", f"{window / empty:.2f}×", "1.5×", window <= 1.5 * empty)
conclude("First boundary", f"{boundary / empty:.2f}×", "2.5×", boundary <= 2.5 * empty)

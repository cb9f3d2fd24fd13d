"""A frame of panning, zooming and brushing with 1,000,000 points, against the same with 10,000."""

import time
from statistics import median

import numpy as np
from common import conclude, noisy_moons
from driving import driven_window
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

FRAMES = 30
WAY = np.linspace((0.3, 0.4), (0.7, 0.6), FRAMES)


def frame_times(driver, events):
    """Each event, and the painting that follows it."""
    times = []
    for event in events:
        started = time.perf_counter()
        event()
        driver.application.processEvents()
        times.append(time.perf_counter() - started)
    return times


def stroke(driver, tool):
    driver.window.toolbox.choose(tool)
    driver.mouse("press", WAY[0])
    moves = [lambda share=share: driver.mouse("move", share) for share in WAY]
    return frame_times(driver, [*moves, lambda: driver.mouse("release", WAY[-1])])


def zoom(driver):
    def turn():
        spot, plain = QPointF(400, 150), (Qt.MouseButton(0), Qt.KeyboardModifier(0))
        event = QWheelEvent(spot, spot, QPoint(), QPoint(0, 90), *plain, Qt.ScrollPhase(0), False)
        driver.application.sendEvent(driver.pane.view.viewport(), event)

    return frame_times(driver, [turn] * FRAMES)


GESTURES = {"pan": lambda d: stroke(d, "pan"), "zoom": zoom, "brush": lambda d: stroke(d, "brush")}
found = {}
with driven_window() as driver:
    for size in (10_000, 1_000_000):
        driver.start(noisy_moons(size), "qda")
        for name, gesture in GESTURES.items():
            driver.window.commands.fit.trigger()
            driver.pause(0.4)
            driver.rest()
            times = gesture(driver)
            found[name, size] = median(times)
            usual, longest = median(times) * 1e3, max(times) * 1e3
            print(f"{size:9,} {name:6} {usual:5.1f} ms, longest {longest:.0f} ms")
for name in GESTURES:
    ratio = found[name, 1_000_000] / found[name, 10_000]
    conclude(name.capitalize(), f"{ratio:.1f}×", "3×", ratio <= 3)

"""The window's longest stall while a point is dragged in six panes, against one whole repaint."""

import time

import numpy as np
from common import cases, conclude, seconds
from driving import driven_window
from PySide6.QtCore import Qt, QTimer

MOVES, MOVE_EVERY_MS = 240, 16


def longest_stall(driver):
    beats, angles = [], list(np.linspace(0, 4 * np.pi, MOVES))

    def move():
        if angles:
            angle = angles.pop()
            driver.mouse("move", 0.5 + 0.3 * np.array([np.cos(angle), np.sin(angle)]))

    pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    hand = QTimer(interval=MOVE_EVERY_MS, timerType=Qt.TimerType.PreciseTimer)
    hand.timeout.connect(move)
    driver.mouse("press", (0.8, 0.5))
    pulse.start()
    hand.start()
    driver.wait_until(lambda: not angles)
    driver.mouse("release", (0.8, 0.5))
    return np.diff(beats).max()


ratios = []
with driven_window() as driver:
    for name, data in cases():
        driver.start(data, "qda", "knn", "svm", "mlp", "bayes", "kmeans")
        driver.pause(2)
        driver.rest()
        repaint, _ = seconds(driver.window.repaint, repeats=21)
        stall = longest_stall(driver)
        ratios.append(stall / repaint)
        print(f"{name:12} stall {stall * 1e3:5.1f} ms  repaint {repaint * 1e3:5.1f} ms", flush=True)
conclude("Longest stall", f"{max(ratios):.1f}× a repaint", "3×", max(ratios) <= 3)

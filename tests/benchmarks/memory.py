"""Memory after 5,000 edits, workers and undo history included, against that after 500."""

import numpy as np
import psutil
from common import conclude, noisy_moons
from driving import driven_window


def megabytes():
    own = psutil.Process()
    return sum(each.memory_info().rss for each in [own, *own.children()]) / 1e6


random, used = np.random.default_rng(0), {}
with driven_window() as driver:
    driver.start(noisy_moons(300), "qda", "knn")
    driver.pause(3)
    driver.window.toolbox.set_radius(6)
    for number in range(1, 5001):
        driver.window.toolbox.choose("eraser" if number % 3 == 0 else "point")
        start, end = random.uniform(0.2, 0.8, (2, 2))
        driver.mouse("press", start)
        driver.mouse("move", start + (end - start) / 20)
        driver.mouse("release", end)
        driver.wait_for_pictures()
        if number % 100 == 0:
            driver.rest()
        if number in (500, 5000):
            used[number] = megabytes()
            rows = len(driver.session.editor.dataset)
            print(f"{number:5} edits, {rows} rows: {used[number]:.0f} MB")
conclude("Growth", f"{used[5000] / used[500]:.2f}×", "1.2×", used[5000] <= 1.2 * used[500])

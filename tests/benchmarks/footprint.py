"""Memory at rest with 6 and with 30 panes: the PSS of the window and all its workers.

The targets are in MB, for a machine on which an empty pyqtgraph window takes about 90.
"""

from itertools import cycle, islice

import psutil
from common import conclude, noisy_moons
from driving import driven_window

MODELS = "qda", "knn", "svm", "mlp", "bayes", "kmeans", "lda", "perceptron", "gmm", "cart"
TARGETS = {6: 420, 30: 600}
REST_S = 10
EMPTY = """
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
application, plot = QApplication([]), pg.PlotWidget()
plot.resize(1360, 740)
plot.show()
application.processEvents()
print(flush=True); input()
"""


def megabytes(*processes):
    return [each.memory_full_info().pss / 1e6 for each in processes]


def all_of_ours():
    return megabytes(own := psutil.Process(), *own.children(recursive=True))


with driven_window() as driver:
    for panes, target in TARGETS.items():
        specs = [f"{id}:seed={n}" for n, id in enumerate(islice(cycle(MODELS), panes))]
        driver.start(noisy_moons(300), *specs)
        busy = all_of_ours()
        driver.pause(REST_S)
        used = all_of_ours()
        print(f"{panes} panes: {sum(busy):.0f} MB as the work ends, in {len(busy)} processes")
        print("  at rest:", " + ".join(f"{each:.0f}" for each in used))
        conclude(f"{panes} panes", f"{sum(used):.0f} MB", f"{target} MB", sum(used) <= target)

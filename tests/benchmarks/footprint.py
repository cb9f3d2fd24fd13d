"""Memory at rest with 6 and with 30 panes: the PSS of the window and all its workers.

scikit-learn imports pandas into every worker if it is there, and an install of the program has
none. So run this one with `uv run --isolated --no-dev --with psutil`.
"""

from importlib.util import find_spec
from itertools import cycle, islice

import psutil
from common import conclude, noisy_moons
from driving import driven_window

MODELS = "qda", "knn", "svm", "mlp", "bayes", "kmeans", "lda", "perceptron", "gmm", "cart"
PAUSES = {"as the work ends": 0, "after 10 s": 10, "after 50 s": 40}
TARGETS = {6: 420, 30: 600}


def megabytes():
    own = psutil.Process()
    return [each.memory_full_info().pss / 1e6 for each in (own, *own.children(recursive=True))]


print("pandas is installed" if find_spec("pandas") else "pandas is not installed")
with driven_window() as driver:
    for panes, target in TARGETS.items():
        specs = [f"{id}:seed={n}" for n, id in enumerate(islice(cycle(MODELS), panes))]
        driver.start(noisy_moons(300), *specs)
        for moment, seconds in PAUSES.items():
            driver.pause(seconds)
            used = megabytes()
            print(f"{panes} panes, {moment}: {sum(used):.0f} MB in {len(used)} processes")
        conclude(f"{panes} panes", f"{sum(used):.0f} MB", f"{target} MB", sum(used) <= target)

"""How time and peak memory grow at ten times the rows, the columns and the classes.

The work is a fit and, where the model can, a prediction of every row. Clusterers keep their k.
"""

import sys
import tracemalloc
from functools import partial

import numpy as np
from common import seconds

import workbench
from workbench.registry.builtins import builtin_catalog

USUAL = {"rows": 500, "columns": 4, "classes": 3}


def blobs(rows, columns, classes):
    """Their spacing shrinks with the columns, so that the classes overlap about as much."""
    random, y = np.random.default_rng(0), np.arange(rows) % classes
    centres = random.normal(0, 3 / columns**0.5, (classes, columns))
    return workbench.Dataset.from_arrays(centres[y] + random.normal(size=(rows, columns)), y)


def work(spec, data):
    model = workbench.fit(spec, data)
    return model.predict(data) if model.can("predict") else model.labels


def cost(spec, **sizes):
    # Fresh data each time, so that nothing is answered from a cache.
    times = [
        seconds(partial(work, spec, blobs(**sizes | {"rows": sizes["rows"] + n})))[0]
        for n in range(3)
    ]
    data = blobs(**sizes)
    tracemalloc.start()
    work(spec, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([min(times) * 1e3, peak / 1e6])


print(f"{'':14}{'usual':>20}", *(f"{'10× ' + name:>18}" for name in USUAL))
ids = [id for id, info in builtin_catalog().algorithms.items() if not info.searches]
for spec in sys.argv[1:] or ids:
    usual = cost(spec, **USUAL)
    grown = [cost(spec, **USUAL | {name: 10 * size}) / usual for name, size in USUAL.items()]
    ratios = (f"{time:9.1f}× {memory:6.1f}×" for time, memory in grown)
    print(f"{spec:14}{usual[0]:8.1f} ms{usual[1]:6.1f} MB", *ratios, flush=True)

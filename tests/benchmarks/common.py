"""The data and the clock that the benchmarks share."""

import statistics
import time

import numpy as np

from workbench.data.simulation.generators import generate
from workbench.registry.builtins import builtin_catalog
from workbench.registry.extensions.generators import generators_in


def noisy_moons(size):
    return generate("moons", size=size, noise=0.3)


def cases():
    for size in (300, 3000):
        yield f"moons {size}", noisy_moons(size)
        yield (
            f"vowels {size}",
            generate("vowels10", size=size, among=generators_in(builtin_catalog())),
        )


def scaled_like(model, data):
    """The rows as the model saw them, and their classes, to give a baseline the same problem."""
    return model.pipeline(model.encoding.encode(data)), np.array(data.codes)


def seconds(call, repeats=1):
    """The median time of a call, and its last result."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - started)
    return statistics.median(times), result


def conclude(measure, figure, target, holds):
    print(f"{'holds' if holds else 'MISS ':5}  {measure}: {figure} (target: {target})", flush=True)

"""Round numbers for the ticks of every scale."""

import math

import numpy as np


def round_steps(near: float) -> list[float]:
    """Round distances between ticks, rising from below `near` to above it."""
    power = 10.0 ** math.floor(math.log10(near))
    return [factor * power for factor in (0.5, 1, 2, 2.5, 5, 10, 20)]


def ticks_within(low: float, high: float, least: float, is_whole: bool = False) -> list[float]:
    """Round numbers at least `least` apart, or closer if there would be only one."""
    steps = [step for step in round_steps(least) if not (is_whole and step % 1)]
    roomy = next(n for n, step in enumerate(steps) if step >= least * 0.999)
    for step in steps[roomy::-1]:
        places = np.arange(math.ceil(low / step - 1e-9), high / step + 1e-9) * step
        if len(places) > 1:
            break
    return list(map(float, places))

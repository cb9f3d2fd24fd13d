"""Lines that are drawn by hand, between positions on the canvas and a model's parameter."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.api.arrays import Floats
from workbench.registry.spec import ModelSpec


def lines_on(value: Any, names: Sequence[str]) -> list[Floats]:
    """The corners of the lines that were drawn on these features. `fit` reports a bad value."""
    found = []
    for line in value if isinstance(value, list) else ():
        with suppress(TypeError, ValueError):
            if isinstance(line, dict) and set(line) == set(names):
                corners = np.array([line[name] for name in names], float).T
                found += [corners] if corners.ndim == 2 and len(corners) else []
    return found


def as_parameter(lines: Sequence[Floats], names: Sequence[str]) -> list[dict[str, list[float]]]:
    return [dict(zip(names, corners.T.tolist(), strict=True)) for corners in lines]


def renamed_in(old: str, name: str, spec: ModelSpec) -> ModelSpec:
    """It goes by the look of a value, so that it also serves a model whose plugin is absent."""
    changes = {
        parameter: [{name if k == old else k: v for k, v in line.items()} for line in value]
        for parameter, value in spec.params.items()
        if isinstance(value, list) and all(isinstance(line, dict) for line in value)
    }
    return spec.with_params(changes)


def simplified(way: Floats, tolerance: float) -> Floats:
    """The few corners that stay within `tolerance` of a freehand way (Douglas and Peucker)."""
    if len(way) < 3:
        return way
    chord, offsets = way[-1] - way[0], way - way[0]
    along = (offsets @ chord / (chord @ chord or 1)).clip(0, 1)
    distances = np.hypot(*(offsets - along[:, None] * chord).T)
    if distances[far := int(distances.argmax())] <= tolerance:
        return way[[0, -1]]
    return np.vstack([simplified(way[: far + 1], tolerance)[:-1], simplified(way[far:], tolerance)])

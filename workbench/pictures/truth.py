"""Overlays for simulated data: the true Bayes boundary, and where a model loses to it."""

from functools import lru_cache

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.simulation.mixture import class_log_densities, class_names, class_priors
from workbench.data.truth import Truth
from workbench.pictures.drawings import trace
from workbench.pictures.regions import Bytes
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport

_SAMPLES = 20_000


@lru_cache(maxsize=2)
def _log_joint(truth: Truth, names: tuple[str, ...], grid: Viewport) -> Floats:
    rows = grid.all_centres()[:, [names.index(feature) for feature in truth.features]]
    joint: Floats = class_log_densities(truth, rows) + np.log(class_priors(truth))
    return joint


def covers(truth: Truth, names: tuple[str, ...]) -> bool:
    """Whether the axes are exactly the features that the truth is about."""
    return set(truth.features) == set(names) - {""}


@lru_cache(maxsize=2)
def bayes_boundary(truth: Truth, names: tuple[str, ...], viewport: Viewport) -> Floats:
    grid = viewport.coarse(_SAMPLES).padded()
    joint = _log_joint(truth, names, grid)
    lines = [np.empty((0, 2))]
    # Each stretch is traced once, from the side of its first class, so that dashes stay dashes.
    for index in range(joint.shape[1] - 1):
        lead = joint[:, index] - joint[:, index + 1 :].max(axis=1)
        lines.append(trace(np.where(joint.argmax(axis=1) < index, np.nan, lead), grid, [0.0]))
    return np.concatenate(lines)


def excess_error(
    truth: Truth, names: tuple[str, ...], viewport: Viewport, shown: ShownModel, regions: Bytes
) -> Bytes:
    """p(x, best class) − p(x, chosen class) over the viewport, with its largest value as 255."""
    grid = viewport.coarse(_SAMPLES)
    joint = np.exp(_log_joint(truth, names, grid))
    _, rows, columns = viewport.pixels(grid.all_centres())
    column_of_class = np.full(256, joint.shape[1])
    for column, name in enumerate(class_names(truth)):
        column_of_class[shown.data.classes.index(name)] = column
    chosen = column_of_class[regions[rows, columns]]
    excess = joint.max(axis=1) - np.pad(joint, [(0, 0), (0, 1)])[np.arange(len(joint)), chosen]
    # The floor keeps a model that is all but right from being shaded as darkly as a bad one.
    full = max(excess.max(), 0.1 * joint.max()) or 1.0
    shade: Bytes = (255 * np.sqrt(excess / full)).astype(np.uint8)
    return shade.reshape(grid.height, grid.width)

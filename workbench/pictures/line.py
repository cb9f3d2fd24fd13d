"""The picture for a single feature: histograms, class densities and posteriors along its axis.

Heights run from 0 to 1. Posteriors use that scale as it is. Histograms and densities share another,
on which the tallest bar stands at `TALLEST_BAR`. The points themselves lie in bands below 0.
"""

from dataclasses import replace

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.models.plane import Plane
from workbench.pictures.drawings import Stroke
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport

HEIGHT_RANGE = (-0.24, 1.06)
TALLEST_BAR = 0.8
MOST_THRESHOLDS = 4
_BISECTIONS = 14


def histograms(values: Floats, classes: Ints) -> tuple[Floats, dict[int, Floats], float]:
    """The bins' edges, each class's bar heights, and the height of a density of 1."""
    low, high = values.min(), values.max()
    margin = 0.0 if high - low > abs(high) * 1e-9 else abs(high) / 100 or 0.5
    edges = np.linspace(low - margin, high + margin, int(np.clip(len(values) ** 0.5, 5, 40)) + 1)
    counts = {int(c): np.histogram(values[classes == c], edges)[0] for c in np.unique(classes)}
    per_row = TALLEST_BAR / max(each.max() for each in counts.values())
    bars = {group: each * per_row for group, each in counts.items()}
    return edges, bars, per_row * len(values) * (edges[1] - edges[0])


def curves(shown: ShownModel, plane: Plane, viewport: Viewport, values: Floats) -> list[Stroke]:
    """Solid: prior × density. Dashed: the posterior."""
    model = shown.model
    along = replace(viewport, height=1).all_centres()
    matrix = plane.embed(along)
    posteriors, log_densities = model.probabilities(matrix), model.log_densities(matrix)
    strokes = []

    def add(heights: Floats, dashed: bool) -> None:
        for group, column in zip(model.codes, heights.T, strict=False):
            positions = np.column_stack([along[:, 0], np.minimum(column, 2 * HEIGHT_RANGE[1])])
            strokes.append(Stroke(positions, int(group), "dashed" if dashed else "solid", 0.7))

    if log_densities is not None and not plane.levels[0]:
        unit_height = histograms(values, shown.data.codes.astype(int))[2]
        densities = np.exp(np.minimum(log_densities[:, : len(model.weights)], 500))
        add(densities * model.weights * unit_height, dashed=False)
    if posteriors is not None:
        add(posteriors, dashed=True)
    return strokes


def thresholds(
    shown: ShownModel, plane: Plane, viewport: Viewport, labels: Ints
) -> tuple[float, ...]:
    """Where the answer changes along a row of pixels, narrowed down by bisection."""
    if plane.levels[0]:
        return ()
    columns = np.flatnonzero(np.diff(labels))
    low, high = (viewport.centres(0 * columns, each) for each in (columns, columns + 1))
    for _ in range(_BISECTIONS if len(columns) <= MOST_THRESHOLDS else 0):
        middle = (low + high) / 2
        is_before = (shown(plane.embed(middle)) == labels[columns])[:, None]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return tuple(low[:, 0].tolist())

"""How sure a model is, as a veil over its regions."""

import numpy as np

from workbench.api.arrays import Floats
from workbench.models.fitted import FittedModel
from workbench.models.plane import Plane
from workbench.pictures.regions import Bytes
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport

_SAMPLES, _CELLS = 5_000, 20_000_000


def sureness_at(model: FittedModel, matrix: Floats) -> Floats | None:
    """From 0 to 1: the lead of the best class over the second, so it is 0 on the boundary."""

    def lead(matrix: Floats) -> Floats | None:
        scores = model.scores(matrix)
        if scores is None or scores.shape[1] < 2:
            return None
        ranked = np.sort(np.clip(scores, -1e300, 1e300), axis=1)
        return ranked[:, -1] - ranked[:, -2]

    sureness = lead(matrix)
    if sureness is None or model.has_probabilities:
        return sureness
    at_rows = lead(model.encoding.encode(model.data)[:_SAMPLES])
    return np.tanh(sureness / (float(np.median(np.asarray(at_rows))) or 1.0))


def uncertainty_on(shown: ShownModel, plane: Plane, viewport: Viewport) -> Bytes | None:
    grid = viewport.coarse(min(_SAMPLES, _CELLS // max(len(plane.origin), 1)))
    sureness = sureness_at(shown.model, plane.embed(grid.all_centres()))
    return None if sureness is None else veil(sureness, grid)


def veil(strength: Floats, grid: Viewport) -> Bytes:
    opacity: Bytes = (255 * (1 - strength.clip(0, 1))).astype(np.uint8)
    return opacity.reshape(grid.height, grid.width)

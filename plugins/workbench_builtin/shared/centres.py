"""What k-means, fuzzy c-means and the nearest-mean classifier share: a set of centres."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.api import Explanation, Floats, Ints, Mark, Path, Points, Units
from workbench_builtin.shared.tables import FAR, blockwise, columns, middle, nearness, winners
from workbench_builtin.shared.wording import distance_column, spokes, table_of


def nearest(centres: Floats, X: Floats) -> Ints:
    """The index of the centre nearest to each row."""
    origin = middle(centres)
    weights = nearness(centres - origin)
    return blockwise(lambda rows: winners(weights @ columns(rows, origin)), X, len(centres))


def squared_error(X: Floats, centres: Floats, labels: Ints) -> float:
    residuals = X - centres.take(labels, axis=0)
    return float(np.vdot(residuals, residuals))


def centre_marks(centres: Floats) -> Points:
    return Points(centres, np.arange(len(centres)))


def trails(history: Sequence[Floats]) -> list[Mark]:
    """The way that each centre has come."""
    paths = np.stack(history, axis=1)
    return [Path(path, group) for group, path in enumerate(paths)] if len(history) > 1 else []


def explain_nearest(
    x: Floats, centres: Floats, units: Units, summary: str, figures: Mapping[str, Floats]
) -> Explanation:
    """The distance to each centre, the nearest first, with any other `figures` beside it."""
    distances = np.linalg.norm(centres - x.clip(-FAR, FAR), axis=1)
    winner = int(nearest(centres, x[None])[0])
    ranking = np.lexsort((distances, np.arange(len(centres)) != winner))
    table = {**distance_column(distances, units), **figures}
    rows = table_of(table, ranking)
    return Explanation(winner, summary, list(table), rows, spokes(x, centres, ranking))

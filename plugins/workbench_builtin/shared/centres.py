"""What k-means, fuzzy c-means and the nearest-mean classifier share: a set of centres."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from workbench.api import Explanation, Floats, Ints, Mark, Path, Points, Section, TrainingSet
from workbench_builtin.shared.summaries.clusters import centres_section
from workbench_builtin.shared.tables import (
    FAR,
    blockwise,
    columns,
    middle,
    nearness,
    spaced,
    winners,
)
from workbench_builtin.shared.wording import (
    distance_formula,
    distance_unit,
    leading,
    spokes,
    table_of,
)
from workbench_builtin.shared.workings import centres_working

LONGEST_TRAIL = 100
MOST_TIE_CELLS = 600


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
    # Centres move most at first, and a bounded trail keeps a long replay cheap.
    paths = np.stack([*history[:LONGEST_TRAIL], *history[LONGEST_TRAIL:][-1:]], axis=1)
    return [Path(path, group) for group, path in enumerate(paths)] if len(history) > 1 else []


def ties(X: Floats, centres: Floats, owners: Ints, groups: Ints) -> list[Mark]:
    """Faint lines from some of the points to the centres that own them."""
    rows = spaced(len(X), max(MOST_TIE_CELLS // X.shape[1], 1))
    X, owners, marks = X[rows], owners[rows], list[Mark]()
    for owner in np.unique(owners).tolist():
        path = X[owners == owner].repeat(2, axis=0)
        path[::2] = centres[owner]
        marks.append(Path(path, int(groups[owner]), "faint"))
    return marks


def explain_nearest(
    x: Floats, centres: Floats, training: TrainingSet, rule: str, figures: Mapping[str, Floats]
) -> Explanation:
    """The centres, and the distance to each, with any other `figures` beside it."""
    x, noun = x.clip(-FAR, FAR), "mean" if training.n_classes else "centre"
    distances, unit = np.linalg.norm(centres - x, axis=1), distance_unit(training.units)
    winner = int(nearest(centres, x[None])[0])
    ranking = np.lexsort((distances, np.arange(len(centres)) != winner))
    table = {unit.heading: distances * unit.factor, **figures}
    return Explanation(
        winner,
        f"{distance_formula('euclidean', unit)} {rule}",
        list(table),
        table_of(table, ranking),
        spokes(x, centres, ranking),
        centres_working(training, x, centres, leading(ranking), noun, unit.is_scaled),
        reason="" if figures else f"nearest {noun}",
        is_scaled=unit.is_scaled,
    )


class Cells:
    """Centres and the cells around them."""

    def __init__(self, training: TrainingSet, centres: Floats) -> None:
        self.training, self.centres = training, centres

    @cached_property
    def labels(self) -> Ints:
        return self.predict(self.training.X)

    @cached_property
    def sse(self) -> float:
        return squared_error(self.training.X, self.centres, self.labels)

    def predict(self, X: Floats) -> Ints:
        return nearest(self.centres, X)

    def summary(self) -> list[Section]:
        about = "Each point goes to its nearest centre, and each centre to the mean of its points."
        return [centres_section(self.training, self.centres, self.labels, about)]

    def marks(self) -> list[Mark]:
        return [centre_marks(self.centres)]

    def explain(self, x: Floats) -> Explanation:
        summary = "A point joins the cluster with the nearest centre."
        return explain_nearest(x, self.centres, self.training, summary, {})

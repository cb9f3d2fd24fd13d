"""Where the iterative clusterers start, and how many clusters the points allow."""

from typing import Any

import numpy as np

from workbench.api import Floats, Handles, Units, parameter, row_order
from workbench_builtin.shared.tables import BATCH_CELLS, FAR, columns, middle, squared_distances
from workbench_builtin.shared.wording import counted

MOST_CLUSTERS = 200
# Restarts compete on at most this many rows, and only the best go on to see the rest.
AUDITION_ROWS = 20_000
# A poor start is drawn from this share of the points.
CORNER = 0.15


def cluster_count() -> Any:
    help = "The number of clusters."
    return parameter(
        3, help, label="k", ge=1, le=MOST_CLUSTERS, slider=(1, 12), search=range(1, 11)
    )


def restart_count(default: int) -> Any:
    help = "How many starts to try. The best result is kept."
    return parameter(default, help, ge=1, le=200, slider=(1, 50), advanced=True)


def iteration_limit(default: int) -> Any:
    help = "The most iterations to run from each start."
    return parameter(default, help, label="Iteration limit", ge=1, le=100_000, advanced=True)


def start_positions() -> Any:
    help = "The starting centres, in the data's own units. k-means++ adds any that are missing."
    return parameter([], help, editor="canvas", only_if={"init": ["manual"]})


def start_handles(starts: Floats) -> Handles:
    return Handles(starts, "starts", np.arange(len(starts)), {"init": "manual"})


def placed_seeds(
    X: Floats, k: int, starts: list[list[float]], units: Units, rng: np.random.Generator
) -> Floats:
    """1 × k × features: the user's `starts`, and k-means++ seeds for any that are missing."""
    width = X.shape[1]
    placed = np.array([row for row in starts if len(row) == width][:k]).reshape(-1, width)
    return plus_plus(X, k, 1, rng, units.to_model(placed.clip(-FAR, FAR)))


def poor_seeds(X: Floats, k: int, rng: np.random.Generator) -> Floats:
    """1 × k × features: seeds that huddle around the point farthest from the mean."""
    points = np.unique(X, axis=0)
    farthest = points[((points - middle(X)) ** 2).sum(axis=1).argmax()]
    nearest = np.argsort(((points - farthest) ** 2).sum(axis=1), kind="stable")
    return plus_plus(points[nearest[: max(k, round(CORNER * len(points)))]], k, 1, rng)


def distinct_rows(X: Floats, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    if len(np.unique(X[: 10 * enough, 0])) >= enough:
        return enough
    return min(len(np.unique(X, axis=0)), enough)


def usable_clusters(X: Floats, k: int) -> tuple[int, list[str]]:
    """`k`, or as many as there are distinct points, with a notice."""
    usable = distinct_rows(X, k)
    notice = f"The data has only {counted(usable, 'distinct point')}, so k is {usable}, not {k}."
    return usable, [notice] if usable < k else []


def audition(X: Floats, k: int, rng: np.random.Generator) -> Floats:
    """The rows on which restarts compete, in an order that does not depend on the table's."""
    X = X[row_order(X)]
    if len(X) <= AUDITION_ROWS:
        return X
    sample = X[rng.choice(len(X), AUDITION_ROWS, replace=False)]
    return sample if distinct_rows(sample, k) == k else X


def batches(starts: Floats, cells_per_run: int) -> list[Floats]:
    size = max(BATCH_CELLS // cells_per_run, 1)
    return [starts[at : at + size] for at in range(0, len(starts), size)]


def plus_plus(
    X: Floats, k: int, runs: int, rng: np.random.Generator, given: Floats | None = None
) -> Floats:
    """Runs × k × features: greedy k-means++ seeds, after any that are `given`.

    Each seed is the best of a few points, drawn with probability proportional to D², the squared
    distance to the nearest seed so far.
    """
    origin = middle(X)
    points, centred = columns(X, origin), X - origin
    seeds = np.empty((runs, k, X.shape[1]))
    if given is None or not len(given):
        given = X[rng.integers(len(X), size=(runs, 1))]
    placed = given.shape[-2]
    seeds[:, :placed] = given
    trials = 2 + int(np.log(k))
    for batch in batches(seeds, trials * len(X)):
        each = np.arange(len(batch))
        D2 = squared_distances(batch[:, :placed] - origin, points).min(axis=1)
        for place in range(placed, k):
            cumulative = D2.cumsum(axis=1)
            draws = rng.random((len(batch), trials)) * cumulative[:, -1:]
            drawn = (cumulative[:, None, :-1] <= draws[:, :, None]).sum(axis=2)
            after = squared_distances(centred[drawn], points)
            best = np.minimum(after, D2[:, None], out=after).sum(axis=2).argmin(axis=1)
            batch[:, place], D2 = X[drawn[each, best]], after[each, best]
    return seeds

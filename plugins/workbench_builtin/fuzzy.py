"""Fuzzy c-means lowers J = Σ uᵐ d², where d is a point's distance from a centre, by turns:

memberships   u ∝ d^(−2/(m−1)), summing to 1 for each point
centres       c = Σ uᵐ x / Σ uᵐ
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Params,
    Section,
    Step,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.shared import seeding
from workbench_builtin.shared.centres import Cells, explain_nearest, trails
from workbench_builtin.shared.lloyd import Lloyd
from workbench_builtin.shared.summaries.clusters import centres_section, memberships_section
from workbench_builtin.shared.tables import (
    TINY,
    blockwise,
    column_blocks,
    columns,
    middle,
    squared_distances,
    variances,
)
from workbench_builtin.shared.wording import unconverged

# Both are shares of the data's spread: how far centres may still move, and when two are as one.
TOLERANCE = 1e-5
COINCIDENT = 1e-2
TRIAL_ITERATIONS = 15


class FuzzyParams(Params):
    k: int = seeding.cluster_count()
    m: float = parameter(
        2.0,
        "Near 1 the clusters are crisp, as in k-means. More makes them share their points.",
        label="Fuzzifier m",
        gt=1,
        le=20,
        slider=(1.1, 5),
    )
    restarts: int = seeding.restart_count(8)
    max_iterations: int = seeding.iteration_limit(1000)


def memberships(d2: Floats, m: float) -> Floats:
    # As ratios to the nearest centre, so that a point on a centre needs no special case.
    d2 = d2 + TINY
    u: Floats = d2.min(axis=-2, keepdims=True) / d2
    if m != 2:
        u **= 1 / (m - 1)
    u /= u.sum(axis=-2, keepdims=True)
    return u


def iterate(X: Floats, starts: Floats, m: float) -> Iterator[tuple[Floats, Floats]]:
    """Each run's centres and J, at the start and after every iteration, for ever."""
    origin = middle(X)
    blocks, centres = column_blocks(X, origin, starts.shape[1]), starts - origin
    while True:
        totals, J = np.zeros((*centres.shape[:2], X.shape[1] + 1)), np.zeros(len(centres))
        for points in blocks:
            d2 = squared_distances(centres, points)
            weights = memberships(d2, m) ** m
            totals += weights @ points.T
            J += np.vecdot(weights, d2).sum(axis=1)
        yield centres + origin, J
        mass = totals[..., -1:]
        centres = np.divide(totals[..., :-1], mass, out=centres.copy(), where=mass > 0)


class FuzzyCells(Cells):
    def __init__(self, training: TrainingSet, centres: Floats, m: float) -> None:
        super().__init__(training, centres)
        self.m = m

    def memberships(self, X: Floats) -> Floats:
        origin = middle(self.centres)

        def shares(rows: Floats) -> Floats:
            d2 = squared_distances(self.centres - origin, columns(rows, origin))
            return memberships(d2, self.m)

        return blockwise(shares, X, len(self.centres)).T

    def summary(self) -> list[Section]:
        shared = "Every point belongs to every cluster, and its memberships sum to 1."
        about = (
            f"A centre is the mean of all the points, weighted by membership to the power "
            f"{self.m:g}. The table counts each point under its largest membership."
        )
        return [
            memberships_section("Memberships", self.training, self.memberships, shared),
            centres_section(self.training, self.centres, self.labels, about),
        ]

    def explain(self, x: Floats) -> Explanation:
        summary = (
            f"Memberships are in proportion to 1 / distance^{2 / (self.m - 1):.3g}, and sum to 1. "
            "The nearest centre has the largest."
        )
        figures = {"Membership": self.memberships(x[None])[0]}
        return explain_nearest(x, self.centres, self.training, summary, figures)


class Fuzzy(FuzzyCells):
    def __init__(self, training: TrainingSet, params: FuzzyParams) -> None:
        X, limit = training.X, params.max_iterations
        k, self.notices = seeding.usable_clusters(X, params.k)
        self.start = _best_start(X, k, params, training.seed)
        spread = np.sqrt(variances(X).sum())
        run, self.iterations, moved = iterate(X, self.start, params.m), 0, np.inf
        centres, J = next(run)
        while moved > TOLERANCE * spread and self.iterations < limit:
            before, (centres, J), self.iterations = centres, next(run), self.iterations + 1
            moved = np.abs(centres - before).max()
        super().__init__(training, centres[0], params.m)
        self.objective = float(J[0])
        if moved > TOLERANCE * spread:
            self.notices.append(unconverged("Fuzzy c-means", limit))
        origin = middle(self.centres)
        gaps = squared_distances(self.centres - origin, columns(self.centres, origin))
        if (gaps[np.triu_indices(k, 1)] < (COINCIDENT * spread) ** 2).any():
            self.notices.append("Some centres all but coincide. A lower m or k may part them.")

    @cached_property
    def stats(self) -> dict[str, float]:
        u = self.memberships(self.training.X)
        return {
            "objective": self.objective,
            "partition_coefficient": float((u**2).sum() / len(u)),
            "sse": self.sse,
            "iterations": self.iterations,
        }

    def steps(self) -> Iterator[Step]:
        history: list[Floats] = []
        run = itertools.islice(iterate(self.training.X, self.start, self.m), self.iterations + 1)
        for t, (centres, J) in enumerate(run):
            history.append(centres[0])
            model = self if t == self.iterations else FuzzyCells(self.training, centres[0], self.m)
            note = f"Iteration {t}: centres move to their weighted means, and memberships follow."
            if not t:
                note = "Start: memberships follow from the distances to the first centres."
            yield Step(model, note, {"Objective J": float(J[0])}, trails(history))


def _best_start(X: Floats, k: int, params: FuzzyParams, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    rows = seeding.audition(X, k, rng)
    lloyd, starts, objectives = Lloyd(rows, k), [], []
    for seeds in seeding.batches(seeding.plus_plus(rows, k, params.restarts, rng), k * len(rows)):
        # A centre exactly on a point is held there when m is large, so move to the cell's mean.
        starts.append(lloyd.step(seeds - lloyd.origin) + lloyd.origin)
        trial = iterate(rows, starts[-1], params.m)
        objectives.append(next(itertools.islice(trial, TRIAL_ITERATIONS, None))[1])
    return np.concatenate(starts)[[np.concatenate(objectives).argmin()]]


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="fuzzy",
            name="Fuzzy c-means",
            family="Centres",
            summary="Each point belongs partly to every centre.",
            kind="clusterer",
            fit=Fuzzy,
            params=FuzzyParams,
            help="Every point belongs to every cluster, more so to those with nearer centres, and "
            "each centre is the mean of the points weighted by membership to the power m. The "
            "partition coefficient runs from 1/k, when all is shared, to 1, when nothing is.",
        )
    ]

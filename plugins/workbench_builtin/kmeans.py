"""k-means: the k centres with the least SSE = Σ |x − nearest centre|².

Lloyd's iteration finds only a local minimum, so it runs from several starts and the best is kept.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Floats,
    Mark,
    Params,
    Step,
    TrainingSet,
    hookimpl,
    parameter,
    row_order,
)
from workbench_builtin.shared import seeding
from workbench_builtin.shared.centres import Cells, ties, trails
from workbench_builtin.shared.lloyd import Lloyd
from workbench_builtin.shared.wording import counted, unconverged

# All starts get a short trial, and the best few run to the end.
TRIAL_ITERATIONS = 8
FINALISTS = 4


class KMeansParams(Params):
    k: int = seeding.cluster_count()
    init: Literal["kmeans++", "random", "poor", "manual"] = parameter(
        "kmeans++",
        "Start from points that are spread out, from any points, from a huddle at one edge, or "
        "from where you drag them.",
        label="Start",
    )
    starts: list[list[float]] = seeding.start_positions()
    restarts: int = seeding.restart_count(20)
    max_iterations: int = seeding.iteration_limit(300)


class KMeans(Cells):
    def __init__(self, training: TrainingSet, params: KMeansParams) -> None:
        X, limit = training.X, params.max_iterations
        self.shows_start = params.init in ("poor", "manual")
        k, self.notices = seeding.usable_clusters(X, params.k)
        rng = np.random.default_rng(training.seed)
        rows = X[row_order(X)] if self.shows_start else seeding.audition(X, k, rng)
        starts = _starts(rows, k, training, params, rng)
        if len(starts) > FINALISTS:
            sse = Lloyd(rows, k).settle(starts, TRIAL_ITERATIONS)[1]
            starts = starts[np.argsort(sse, kind="stable")[:FINALISTS]]
        centres, sse, iterations = Lloyd(X, k).settle(starts, limit)
        best = sse.argmin()
        super().__init__(training, centres[best])
        self.start, self.iterations = starts[best], min(int(iterations[best]), limit)
        if iterations[best] > limit:
            self.notices.append(unconverged("k-means", limit))

    @property
    def stats(self) -> dict[str, float]:
        return {"sse": self.sse, "iterations": self.iterations}

    def replay(self) -> Iterator[Floats]:
        """The centres at the start and after each update."""
        lloyd = Lloyd(self.training.X, len(self.start))
        centres = self.start[None] - lloyd.origin
        for _ in range(self.iterations):
            yield centres[0] + lloyd.origin
            centres = lloyd.step(centres)
        yield self.centres

    def marks(self) -> list[Mark]:
        if not self.shows_start:
            return super().marks()
        handles = seeding.start_handles(self.start)
        return [*trails(list(self.replay())), *super().marks(), handles]

    def steps(self) -> Iterator[Step]:
        history: list[Floats] = []
        before = None
        for centres in self.replay():
            history.append(centres)
            marks = trails(history)
            cells = self if centres is self.centres else Cells(self.training, centres)
            note = "Assign: each point goes to the nearest starting centre."
            if before is not None:
                moved = Cells(self.training, centres)
                moved.labels = before.labels
                update = "Update: each centre moves to the mean of its points."
                yield Step(moved, update, {"SSE": moved.sse}, marks)
                changes = int((cells.labels != before.labels).sum())
                note = f"Assign: {counted(changes, 'point')} changed cluster."
            assigned = ties(self.training.X, centres, cells.labels, np.arange(len(centres)))
            yield Step(cells, note, {"SSE": cells.sse}, [*assigned, *marks])
            before = cells


def _starts(
    X: Floats, k: int, training: TrainingSet, params: KMeansParams, rng: np.random.Generator
) -> Floats:
    if params.init == "random":
        rows = [rng.choice(len(X), k, replace=False) for _ in range(params.restarts)]
        return X.take(rows, axis=0)
    if params.init == "kmeans++":
        return seeding.plus_plus(X, k, params.restarts, rng)
    if params.init == "poor":
        return seeding.poor_seeds(X, k, rng)
    return seeding.placed_seeds(X, k, params.starts, training.units, rng)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="kmeans",
            name="k-means",
            family="Centres",
            summary="Each point joins the nearest of k centres.",
            kind="clusterer",
            fit=KMeans,
            params=KMeansParams,
            help="k-means gives each point to its nearest centre, moves each centre to the mean of "
            "its points, and repeats until nothing changes. Each turn lowers the sum of squared "
            "errors. Where it ends depends on where it starts, so it keeps the best of many.",
        )
    ]

"""Fitting one mixture to each group of rows, and replaying the fit."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.api import Ellipse, Floats, Ints, Mark, Model, Step, TrainingSet
from workbench_builtin.gmm.em import Em, Mixtures, Shape, best_seeds
from workbench_builtin.shared.centres import LONGEST_TRAIL, ties, trails
from workbench_builtin.shared.gaussians import Gaussians, is_narrow
from workbench_builtin.shared.summaries.pieces import thinned
from workbench_builtin.shared.tables import TINY, middle, yardsticks
from workbench_builtin.shared.wording import unconverged

# A component with less weight than this has no points.
UNUSED = 1e-9
# That of a Gaussian that is placed, as a share of the data's.
START_VARIANCE = 0.4
DRAFT_ITERATIONS = 4


class Components:
    """The weighted Gaussians of one or more mixtures of equal size, in one list."""

    def __init__(self, mixtures: Mixtures, origins: Floats) -> None:
        d = origins.shape[1]
        self.weights: Floats = mixtures.weights[0]
        means = (mixtures.means[0] + origins[:, None]).reshape(-1, d)
        self.gaussians = Gaussians(means, mixtures.covariances.reshape(-1, d, d))

    def log_terms(self, X: Floats) -> Floats:
        """Mixtures × components × points: ln π N(x; μ, Σ)."""
        table = self.gaussians.log_densities(X).reshape(*self.weights.shape, len(X))
        table += np.log(np.maximum(self.weights, TINY))[..., None]
        return table

    def ellipses(self, groups: Ints) -> list[Ellipse]:
        gaussians, weights = self.gaussians, self.weights.ravel()
        has_room = is_narrow(*gaussians.means.shape)
        return [
            Ellipse(
                gaussians.means[i], gaussians.covariance(i), int(groups[i]), 2, float(weights[i])
            )
            for i in (np.flatnonzero(weights > UNUSED).tolist() if has_room else ())
        ]


@dataclass(frozen=True, eq=False)
class Moment:
    """Where EM stands. After an M step, the points are still shared out as they were before it.

    Attributes:
        sharing: The components that the responsibilities come from.
        drawn: The latest components.
        objectives: At the start and after every iteration of the whole run.
    """

    sharing: Components
    drawn: Components
    iteration: int
    objectives: Sequence[float]
    objective_name: str
    is_tied: bool


class MixtureFit:
    """An EM run, until no mixture gains `tolerance` in ln L per point.

    It starts from the best seeds, or else from Gaussians at the `placed` means.
    """

    def __init__(
        self,
        training: TrainingSet,
        groups: Sequence[Floats],
        k: int,
        shape: Shape,
        restarts: int,
        limit: int,
        tolerance: float,
        placed: Floats | None = None,
    ) -> None:
        self.training, self.is_placed = training, placed is not None
        self.em = Em(groups, np.array([middle(X) for X in groups]), k, shape)
        self.seeds = (
            best_seeds(groups, k, shape, restarts, training.seed) if placed is None else placed
        )
        # The change of units adds a constant, for the points and for the prior's pretended ones.
        to_data = -(len(training.X) + shape.nu * k * len(groups)) * training.units.log_volume
        self.notices = [unconverged("EM", limit)]
        run, self.iterations = self._run(), 0
        last = next(run)
        objectives, self.means = [float(last.objective.sum()) + to_data], [last.means]
        while self.notices and self.iterations < limit:
            before, last, self.iterations = last, next(run), self.iterations + 1
            objectives.append(float(last.objective.sum()) + to_data)
            self.means[LONGEST_TRAIL:] = [last.means]
            if (last.objective - before.objective < tolerance * self.em.sizes).all():
                self.notices = []
        name = "Penalised log-likelihood" if shape.nu else "Log-likelihood"
        final = Components(last, self.em.origins)
        self.end = Moment(final, final, self.iterations, objectives, name, shape.kind == "tied")
        self.objective = objectives[-1]

    def moved(self, groups: Sequence[Floats], last: Moment) -> Moment:
        """Where a few iterations on these rows lead from `last`."""
        em, gaussians = Em(groups, self.em.origins, self.em.k, self.em.shape), last.drawn.gaussians
        shape = *(weights := last.drawn.weights[None]).shape, -1
        means = gaussians.means.reshape(shape)
        covariances = gaussians.covariances.reshape(*means.shape, -1)
        run = em.iterate(weights, means - em.origins[:, None], covariances)
        now = Components(next(itertools.islice(run, DRAFT_ITERATIONS, None)), em.origins)
        return replace(last, sharing=now, drawn=now)

    def _run(self) -> Iterator[Mixtures]:
        if not self.is_placed:
            return self.em.run(self.seeds)
        return self.em.run_from(self.seeds, START_VARIANCE * yardsticks(self.training.X))

    def trails(self) -> list[Mark]:
        """The way that each mean of a single mixture has come."""
        return trails([means[0, 0] + self.em.origins[0] for means in self.means])

    def steps(self, build: Callable[[Moment], Model], final: Model) -> Iterator[Step]:
        """The start with its E step, and then each iteration's M step and E step."""
        end, before = self.end, None
        for iteration, mixtures in enumerate(itertools.islice(self._run(), self.iterations + 1)):
            now, value = Components(mixtures, self.em.origins), end.objectives[iteration]
            moment = replace(end, sharing=now, drawn=now, iteration=iteration)
            figures = {end.objective_name: value}
            note = "E: the starting Gaussians share out the points, by weight × density."
            if before:
                gain = max(value - end.objectives[iteration - 1], 0)
                amount = f"{gain:,.0f}" if gain >= 100 else f"{gain:.3g}"
                refit = f"M: each Gaussian is refitted to its share, which gains {amount}."
                moved = build(replace(moment, sharing=before))
                yield Step(moved, refit, figures, self._ghosts(before))
                note = "E: the Gaussians hold still, and the points are shared out afresh."
            model = final if iteration == self.iterations else build(moment)
            yield Step(model, note, figures, self._ties(now))
            before = now

    def groups(self) -> Ints:
        """Each Gaussian's class, or its own number in a clustering."""
        numbers = np.arange(self.seeds[0, ..., 0].size)
        return numbers // self.em.k if self.training.n_classes else numbers

    def _ghosts(self, before: Components) -> list[Mark]:
        return [replace(each, style="dashed") for each in before.ellipses(self.groups())]

    def _ties(self, components: Components) -> list[Mark]:
        """Lines from points to the Gaussians that have most of them."""
        rows = thinned(len(self.training.X))
        X = self.training.X[rows]
        mixture = self.training.y[rows] if self.training.n_classes else np.zeros(len(X), np.intp)
        own = components.log_terms(X)[mixture, :, np.arange(len(X))]
        owners = mixture * self.em.k + own.argmax(axis=1)
        return ties(X, components.gaussians.means, owners, self.groups())

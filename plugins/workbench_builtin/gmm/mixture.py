"""Fitting one mixture to each group of rows, and replaying the fit."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from workbench.api import Ellipse, Floats, Ints, Mark, Model, Step, TrainingSet
from workbench_builtin.gmm.em import Em, Mixtures, Shape, best_seeds
from workbench_builtin.shared.gaussians import Gaussians, is_narrow
from workbench_builtin.shared.tables import TINY, middle
from workbench_builtin.shared.wording import unconverged

# A component with less weight than this has no points.
UNUSED = 1e-9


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

    def ellipses(self, groups: Ints) -> list[Mark]:
        gaussians, weights = self.gaussians, self.weights.ravel()
        has_room = is_narrow(*gaussians.means.shape)
        return [
            Ellipse(
                gaussians.means[i], gaussians.covariance(i), int(groups[i]), 2, float(weights[i])
            )
            for i in (np.flatnonzero(weights > UNUSED).tolist() if has_room else ())
        ]


class MixtureFit:
    """An EM run from the best seeds, until no mixture gains `tolerance` in ln L per point."""

    def __init__(
        self,
        training: TrainingSet,
        groups: Sequence[Floats],
        k: int,
        shape: Shape,
        restarts: int,
        limit: int,
        tolerance: float,
    ) -> None:
        self.em = Em(groups, np.array([middle(X) for X in groups]), k, shape)
        self.seeds = best_seeds(groups, k, shape, restarts, training.seed)
        # The change of units adds a constant, for the points and for the prior's pretended ones.
        self.to_data = -(len(training.X) + shape.nu * k * len(groups)) * training.units.log_volume
        self.notices = [unconverged("EM", limit)]
        run, self.iterations = self.em.run(self.seeds), 0
        last = next(run)
        while self.notices and self.iterations < limit:
            before, last, self.iterations = last, next(run), self.iterations + 1
            if (last.objective - before.objective < tolerance * self.em.sizes).all():
                self.notices = []
        self.components = Components(last, self.em.origins)
        self.objective = float(last.objective.sum()) + self.to_data

    def steps(self, build: Callable[[Components], Model], final: Model) -> Iterator[Step]:
        name = "Penalised log-likelihood" if self.em.shape.nu else "Log-likelihood"
        run = itertools.islice(self.em.run(self.seeds), self.iterations + 1)
        before = 0.0
        for iteration, mixtures in enumerate(run):
            objective = float(mixtures.objective.sum()) + self.to_data
            note = "Start: each Gaussian is fitted to the points nearest to its seed."
            if iteration:
                note = (
                    f"Iteration {iteration}: share out the points (E) and refit the Gaussians (M), "
                    f"which gains {max(objective - before, 0):.3g}."
                )
            is_last, before = iteration == self.iterations, objective
            model = final if is_last else build(Components(mixtures, self.em.origins))
            yield Step(model, note, {name: objective})

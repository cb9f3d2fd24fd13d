"""Gaussian mixtures, p(x) = Σ π N(x; μ, Σ), fitted by EM.

As a clusterer, a point belongs to each component in proportion to its term of that sum. As a
classifier, each class has a mixture of its own, which is its likelihood in Bayes' rule.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Contours,
    Explanation,
    Floats,
    Ints,
    Mark,
    Params,
    Row,
    Section,
    Step,
    Tensor,
    TrainingSet,
    Working,
    hookimpl,
    parameter,
    row_order,
)
from workbench_builtin.gmm.em import Covariance, Shape
from workbench_builtin.gmm.mixture import MixtureFit, Moment
from workbench_builtin.gmm.summary import mixture_sections
from workbench_builtin.shared import seeding
from workbench_builtin.shared.centres import centre_marks
from workbench_builtin.shared.gaussians import ClassMoments, check_room, narrowest, ridge
from workbench_builtin.shared.rules import BayesRule
from workbench_builtin.shared.summaries.clusters import memberships_section
from workbench_builtin.shared.summaries.pieces import MOST_SPECKS
from workbench_builtin.shared.tables import FAR, TINY, blockwise, log_sum, softmax, spaced, winners
from workbench_builtin.shared.wording import density_columns, from_log, listed, spokes, table_of
from workbench_builtin.shared.workings import (
    MAHALANOBIS,
    density_formula,
    gaussians_working,
    relative_note,
)

# In log-likelihood per point, which has no units. A clusterer reports its likelihood and must get
# across plateaus; a classifier's boundary stops moving long before.
CLUSTER_TOLERANCE = 1e-7
CLASS_TOLERANCE = 1e-4
# EM holds about this many matrices for each Gaussian.
WORKING_MATRICES = 4
# The density's contours leave these shares of the points outside.
OUTSIDE = (0.05, 0.35, 0.7)
COVARIANCE_HELP = "Any ellipse, one ellipse for all, ellipses along the axes, or circles."


class GmmParams(Params):
    k: int = seeding.cluster_count()
    covariance: Covariance = parameter("full", COVARIANCE_HELP)
    init: Literal["kmeans++", "poor", "manual"] = parameter(
        "kmeans++",
        "Start from points that are spread out, from a huddle at one edge, or from where you "
        "drag the means.",
        label="Start",
    )
    starts: list[list[float]] = seeding.start_positions()
    restarts: int = seeding.restart_count(10)
    max_iterations: int = seeding.iteration_limit(2000)


class GmmBayesParams(Params):
    components: int = parameter(
        2,
        "The number of Gaussians for each class.",
        ge=1,
        le=50,
        slider=(1, 10),
        search=range(1, 9),
    )
    covariance: Covariance = parameter("full", COVARIANCE_HELP)
    prior_points: float = parameter(
        1.0,
        "Each covariance is fitted as if it had this many more points, spread like a typical "
        "component. It stops Gaussians collapsing; 0 gives maximum likelihood.",
        ge=0,
        le=1e6,
        slider=(0, 20),
        advanced=True,
    )
    restarts: int = seeding.restart_count(4)
    max_iterations: int = seeding.iteration_limit(500)


class SoftClusters:
    def __init__(self, training: TrainingSet, moment: Moment) -> None:
        self.training, self.moment, self.components = training, moment, moment.sharing
        self.centres = moment.drawn.gaussians.means

    @cached_property
    def labels(self) -> Ints:
        return self.predict(self.training.X)

    def predict(self, X: Floats) -> Ints:
        return blockwise(lambda x: winners(self.components.log_terms(x)[0]), X, len(self.centres))

    def memberships(self, X: Floats) -> Floats:
        return softmax(self.components.log_terms(X)[0]).T

    def log_densities(self, X: Floats) -> Floats:
        return self.components.gaussians.log_densities(X).T

    def summary(self) -> list[Section]:
        about = "Each Gaussian's share of a point is its weight × density, over the total."
        shares = memberships_section("Responsibilities", self.training, self.memberships, about)
        return [*mixture_sections(self.training, self.moment), shares]

    def marks(self) -> list[Mark]:
        drawn, X = self.moment.drawn, self.training.X

        def log_density(rows: Floats) -> Floats:
            return blockwise(lambda x: log_sum(drawn.log_terms(x))[0], rows, len(self.centres))

        levels = np.unique(
            np.quantile(log_density(X[spaced(len(X), MOST_SPECKS)]), OUTSIDE)
        ).tolist()
        ellipses = drawn.ellipses(np.arange(len(self.centres)))
        return [Contours(log_density, levels), *ellipses, centre_marks(self.centres)]

    def explain(self, x: Floats) -> Explanation:
        x, units = x.clip(-FAR, FAR), self.training.units
        logs, gaussians = self.log_densities(x[None])[0], self.components.gaussians
        log_weights = np.log(np.maximum(self.components.weights[0], TINY))
        table: dict[str, Floats | list[float | str]] = {
            "Mahalanobis distance": gaussians.squared_distances(x[None])[:, 0] ** 0.5,
            **density_columns(("density", "weight"), logs, log_weights, units),
            "Responsibility": self.memberships(x[None])[0],
        }
        ranking = np.argsort(-self.components.log_terms(x[None])[0, :, 0], kind="stable")
        summary = (
            f"{MAHALANOBIS}, and the density is {density_formula(len(x))}."
            f"{relative_note(units, 'density')} A responsibility is weight × density, as a share "
            "of the total."
        )
        rows, marks = table_of(table, ranking), spokes(x, self.centres, ranking)
        workings = gaussians_working(self.training, x, gaussians, np.arange(len(logs)))
        return Explanation(
            int(ranking[0]), summary, list(table), rows, marks, workings, is_scaled=False
        )


class Gmm(SoftClusters):
    def __init__(self, training: TrainingSet, params: GmmParams) -> None:
        X, (n, d) = training.X[row_order(training.X)], training.X.shape
        k, notices = seeding.usable_clusters(X, params.k)
        check_room(WORKING_MATRICES * k, d)
        shape = Shape(params.covariance, ridge(X), narrowest(X), 0, np.zeros(1))
        run = params.restarts, params.max_iterations, CLUSTER_TOLERANCE
        self.fit = MixtureFit(training, [X], k, shape, *run, _placed(X, k, training, params))
        super().__init__(training, self.fit.end)
        self.notices = notices + self.fit.notices
        matrix = d * (d + 1) // 2
        spreads = {"full": k * matrix, "tied": matrix, "diag": k * d, "spherical": k}
        free = k - 1 + k * d + spreads[params.covariance]
        self.stats = {
            "log_likelihood": self.fit.objective,
            "bic": free * np.log(n) - 2 * self.fit.objective,
            "iterations": self.fit.iterations,
        }

    @property
    def draft(self) -> Callable[[TrainingSet], "Gmm"] | None:
        return None if self.notices or self.fit.is_placed else self._draft

    def _draft(self, training: TrainingSet) -> "Gmm":
        moved = copy.copy(self)
        SoftClusters.__init__(moved, training, self.fit.moved([training.X], self.moment))
        moved.labels = moved.predict(training.X)
        return moved

    def steps(self) -> Iterator[Step]:
        return self.fit.steps(partial(SoftClusters, self.training), self)

    def marks(self) -> list[Mark]:
        if not self.fit.is_placed:
            return super().marks()
        return [*self.fit.trails(), *super().marks(), seeding.start_handles(self.fit.seeds[0, 0])]


def _placed(X: Floats, k: int, training: TrainingSet, params: GmmParams) -> Floats | None:
    """1 × 1 × k × features: the starting means, unless restarts are to find them."""
    rng = np.random.default_rng(training.seed)
    if params.init == "poor":
        return seeding.poor_seeds(X, k, rng)[None]
    if params.init == "manual":
        return seeding.placed_seeds(X, k, params.starts, training.units, rng)[None]
    return None


class ClassMixtures(BayesRule):
    def __init__(self, training: TrainingSet, moment: Moment) -> None:
        super().__init__(training)
        self.moment, self.components = moment, moment.drawn

    def summary(self) -> list[Section]:
        return mixture_sections(self.training, self.moment)

    def log_likelihoods(self, X: Floats) -> Floats:
        width = self.components.weights.size
        return blockwise(lambda rows: log_sum(self.components.log_terms(rows)), X, width)

    def graph(self, X: Tensor) -> Tensor:
        weights = self.components.weights
        log_weights: Floats = np.log(np.maximum(weights, TINY))
        terms = self.components.gaussians.graph(X).reshape(0, *weights.shape) + log_weights
        logs = terms.log_sum_exp(2).reshape(0, len(weights))
        sizes = weights * np.bincount(self.training.y)[:, None]
        if lone := np.count_nonzero(sizes.round() == 1):
            logs = logs.holding(f"the training rows that have a Gaussian to themselves ({lone:,})")
        return (logs + self.log_priors).softmax()

    def marks(self) -> list[Mark]:
        classes, k = self.components.weights.shape
        return [*self.components.ellipses(np.arange(classes).repeat(k))]

    def explain(self, x: Floats) -> Explanation:
        x = x.clip(-FAR, FAR)
        gaussians, weights = self.components.gaussians, self.components.weights
        terms = self.components.log_terms(x[None])
        classes, main = np.arange(len(terms)), terms[:, :, 0].argmax(axis=1)
        means = gaussians.means.reshape(*weights.shape, -1)[classes, main]
        owners = classes.repeat(weights.shape[1])
        distances = gaussians.squared_distances(x[None])[:, 0] ** 0.5
        logs = gaussians.log_densities(x[None])[:, 0] - self.training.units.log_volume
        lines = zip(
            distances.tolist(), logs, weights.ravel().tolist(), owners.tolist(), strict=True
        )
        rows = [Row([D, from_log(log), w], c) for D, log, w, c in lines]
        text = f"{MAHALANOBIS}, and the density is {density_formula(len(x))}."
        densities = Working("Densities", text, ["Mahalanobis distance", "Density", "Weight"], rows)
        return self.explain_posterior(
            x,
            "A class's likelihood is the sum of weight × density over its Gaussians.",
            {},
            spokes(x, means, self.ranking(x)),
            [*gaussians_working(self.training, x, gaussians, owners), densities],
        )


class GmmBayes(ClassMixtures):
    def __init__(self, training: TrainingSet, params: GmmBayesParams) -> None:
        training = training.in_order()
        X, k, (n, d) = training.X, params.components, training.X.shape
        check_room(WORKING_MATRICES * k * training.n_classes, d)
        groups = [X[training.y == c] for c in range(training.n_classes)]
        # k equal Gaussians that fill a class's volume each have this covariance.
        typical = ClassMoments.of(training).pooled_scatter / n / k ** (2 / d)
        shape = Shape(params.covariance, ridge(X), narrowest(X), params.prior_points, typical)
        self.fit = MixtureFit(
            training, groups, k, shape, params.restarts, params.max_iterations, CLASS_TOLERANCE
        )
        super().__init__(training, self.fit.end)
        self.notices = list(self.fit.notices)
        named = zip(training.class_names, groups, strict=True)
        if few := [name for name, rows in named if seeding.distinct_rows(rows, k) < k]:
            self.notices.append(
                f"There are fewer than {k} distinct points in {listed(few)}, so each point has a "
                "Gaussian of its own."
            )

    @property
    def draft(self) -> Callable[[TrainingSet], "GmmBayes"] | None:
        return None if self.notices else self._draft

    def _draft(self, training: TrainingSet) -> "GmmBayes":
        moved = copy.copy(self)
        groups = [training.X[training.y == c] for c in range(training.n_classes)]
        ClassMixtures.__init__(moved, training, self.fit.moved(groups, self.moment))
        return moved

    @cached_property
    def stats(self) -> dict[str, float]:
        X, y = self.training.X, self.training.y
        own = self.log_densities(X)[np.arange(len(y)), y] - self.training.units.log_volume
        return {"log_likelihood": float(own.sum()), "iterations": self.fit.iterations}

    def steps(self) -> Iterator[Step]:
        return self.fit.steps(partial(ClassMixtures, self.training), self)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="gmm-bayes",
            name="GMM Bayes",
            family="Bayes and Gaussians",
            summary="A mixture of Gaussians for each class.",
            kind="classifier",
            fit=GmmBayes,
            params=GmmBayesParams,
            priors="own",
            help="Each class's density is a mixture of Gaussians, fitted by EM, and the largest "
            "prior × likelihood wins. One component is much like QDA. More can follow a class of "
            "any shape, and too many follow its noise.",
        ),
        Algorithm(
            id="gmm",
            name="GMM",
            family="Densities",
            summary="A mixture of Gaussians, fitted by EM.",
            kind="clusterer",
            fit=Gmm,
            params=GmmParams,
            help="A Gaussian mixture models the points as a weighted sum of k Gaussians. EM shares "
            "each point among them by responsibility, refits each to its share, and repeats; the "
            "likelihood never falls. The lowest BIC suggests how many Gaussians to use.",
        ),
    ]

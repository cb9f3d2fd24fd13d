"""Classifiers that describe each class by its mean μ and, at most, a covariance Σ.

    nearest mean   g(x) = −½ |x − μ|²
    LDA            g(x) = ln P − ½ (x − μ)ᵀ Σ⁻¹ (x − μ),  with one pooled Σ
    QDA            g(x) = ln P − ½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln |Σ|,  with a Σ for each class

The largest g wins. In the first two, the term in x² is the same for all classes and drops out.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from workbench.api import (
    Algorithm,
    Bools,
    Explanation,
    Floats,
    Linear,
    Mark,
    Params,
    Section,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.centres import centre_marks, explain_nearest
from workbench_builtin.shared.equations import Quadratic, boundary_equations
from workbench_builtin.shared.gaussian_rule import GaussianRule
from workbench_builtin.shared.gaussians import (
    FLAT,
    RIDGE,
    ClassMoments,
    Gaussians,
    WideGaussians,
    check_room,
    whiteners,
)
from workbench_builtin.shared.rules import Scored
from workbench_builtin.shared.summaries.estimates import estimates_section
from workbench_builtin.shared.summaries.gaussians import GaussianSummary
from workbench_builtin.shared.tables import columns, middle, nearness
from workbench_builtin.shared.wording import listed

SHRINKAGES = (1.0, 0.7, 0.5, 0.3, 0.1, 0.03, 0.01, 0.0)
# With fewer rows than this for each feature, the smallest variances are far too small.
ROWS_PER_FEATURE = 3


class CovarianceParams(Params):
    divisor: Literal["n", "n-1"] = parameter(
        "n",
        "n gives the maximum-likelihood covariance, and n-1 the unbiased one.",
        advanced=True,
    )


class LdaParams(CovarianceParams):
    shrinkage: float | None = parameter(
        None,
        "How far the covariance is drawn towards its diagonal, which ignores correlations. Left "
        "unset, it is 0 unless the rows are few for the features.",
        ge=0,
        le=1,
        slider=(0, 1),
        search=SHRINKAGES,
    )


class QdaParams(CovarianceParams):
    shrinkage: float | None = parameter(
        None,
        "How far each covariance is drawn towards the pooled one; 1 gives LDA. Left unset, only "
        "a class with too few rows or too little spread for a covariance of its own is shrunk.",
        ge=0,
        le=1,
        slider=(0, 1),
        search=SHRINKAGES,
    )


class NearestMean(Scored):
    def __init__(self, training: TrainingSet, params: Params) -> None:
        super().__init__(training)
        self.means = ClassMoments.of(training).means
        self.origin = middle(self.means)
        self.weights = nearness(self.means - self.origin)

    def discriminants(self, X: Floats) -> Floats:
        return self.weights @ columns(X, self.origin)

    def linear(self) -> Linear:
        return Linear(self.origin, self.weights[:, :-1].T, self.weights[:, -1])

    def summary(self) -> list[Section]:
        training, count = self.training, self.training.n_classes
        moments = ClassMoments.of(training)
        variance = np.mean(moments.deviations**2) + moments.ridge.mean()
        gaussians = Gaussians(self.means, np.full((1, len(self.origin)), variance))
        about = (
            "Only the means are learned. The rule is that of Gaussians with equal priors and one "
            "Σ that is round after scaling, shown here at the classes' average spread."
        )
        equal = np.full(count, 1 / count)
        summary = GaussianSummary(training, gaussians, equal, np.arange(count), about, True)
        return [*summary.sections(), estimates_section(training)]

    def marks(self) -> list[Mark]:
        return [centre_marks(self.means)]

    def explain(self, x: Floats) -> Explanation:
        summary = "The class with the nearest mean wins."
        return explain_nearest(x, self.means, self.training, summary, {})

    def equations(self) -> list[str]:
        W = self.weights
        return boundary_equations(
            self.training, lambda c: Quadratic(self.origin, W[c, :-1], W[c, -1])
        )


class Lda(GaussianRule):
    def __init__(self, training: TrainingSet, params: LdaParams) -> None:
        check_room(1, min(training.X.shape))
        moments, notices = ClassMoments.of(training), []
        shrinkage = needed_shrinkage(moments) if params.shrinkage is None else params.shrinkage
        if params.shrinkage is None and shrinkage:
            notices.append(
                f"The rows are few for {training.X.shape[1]:,} features, so the covariance is "
                f"drawn towards its diagonal (shrinkage {shrinkage:.2g})."
            )
        rows = pooled_rows(moments, params)
        diagonal = shrinkage * (rows**2).sum(axis=0) + moments.ridge
        rows *= np.sqrt(1 - shrinkage)
        gaussians = (
            WideGaussians(moments.means, diagonal[None], rows)
            if len(rows) < len(diagonal)
            else Gaussians(moments.means, (rows.T @ rows + np.diag(diagonal))[None])
        )
        super().__init__(training, gaussians, notices)
        self.in_use = {"shrinkage": shrinkage}

        # Measured from the origin, g(x) = μᵀΣ⁻¹ x − ½ μᵀΣ⁻¹ μ + ln P.
        self.origin = middle(moments.means)
        means = moments.means - self.origin
        w = gaussians.solve(means)
        self.weights = np.column_stack([w, self.log_priors - 0.5 * np.vecdot(w, means)])

    def discriminants(self, X: Floats) -> Floats:
        return self.weights @ columns(X, self.origin)

    def linear(self) -> Linear:
        return Linear(self.origin, self.weights[:, :-1].T, self.weights[:, -1], "softmax")

    def equations(self) -> list[str]:
        W = self.weights
        return boundary_equations(
            self.training, lambda c: Quadratic(self.origin, W[c, :-1], W[c, -1])
        )


def are_few(spare_rows: Floats, width: int) -> Bools:
    """Whether so many rows, beyond one for each mean, are too few for a covariance matrix."""
    return spare_rows < ROWS_PER_FEATURE * (width - 1)


def needed_shrinkage(moments: ClassMoments) -> float:
    is_few = are_few((moments.counts - 1).sum(), moments.means.shape[1])
    return moments.correlation_noise if is_few else 0.0


def pooled_rows(moments: ClassMoments, params: CovarianceParams) -> Floats:
    """The R for which RᵀR is the pooled covariance."""
    means_estimated = len(moments.counts) if params.divisor == "n-1" else 0
    rows: Floats = moments.deviations / np.sqrt(max(len(moments.deviations) - means_estimated, 1))
    return rows


def fit_qda(training: TrainingSet, params: QdaParams) -> GaussianRule:
    width = training.X.shape[1]
    check_room(training.n_classes, width)
    moments = ClassMoments.of(training)
    divisors = np.maximum(moments.counts - (params.divisor == "n-1"), 1)
    own, rows = moments.scatters / divisors[:, None, None], pooled_rows(moments, params)
    pooled, floor, notices = rows.T @ rows, moments.ridge, []
    if params.shrinkage is None:
        pooled += needed_shrinkage(moments) * (np.diag(np.diag(pooled)) - pooled)
        few = are_few(moments.counts - 1, width)
        poor = few | (_rank(own, floor) < _rank(pooled, floor))
        shrinkage = np.where(poor, moments.borrowing, 0.0)
        for c in np.flatnonzero(few):
            noise = _noise_share(moments.deviations[training.y == c], pooled, floor)
            shrinkage[c] = max(shrinkage[c], noise)
        if poor.any():
            notices.append(
                f"In {listed(training.class_names[c] for c in np.flatnonzero(poor))}, the points "
                "are too few or too flat for a covariance, so it borrows from the pooled one."
            )
    else:
        shrinkage = np.full(training.n_classes, params.shrinkage)
    covariances = own + shrinkage[:, None, None] * (pooled - own) + np.diag(floor)
    rule = GaussianRule(training, Gaussians(moments.means, covariances), notices)
    rule.in_use = {"shrinkage": shrinkage}
    return rule


def _noise_share(deviations: Floats, pooled: Floats, floor: Floats) -> float:
    """How much of a class's departure from the pooled covariance is sampling error.

    It is Ledoit and Wolf's best shrinkage, measured where the pooled covariance is white.
    """
    W = whiteners(pooled + np.diag(floor))
    Z = deviations @ W.T
    own = Z.T @ Z / len(Z)
    noise = (np.mean(np.vecdot(Z, Z) ** 2) - np.vdot(own, own)) / len(Z)
    departure = np.sum((own - W @ pooled @ W.T) ** 2)
    return float(noise / max(departure, noise, RIDGE))


def _rank(covariances: Floats, floor: Floats) -> Floats:
    relative = covariances / np.sqrt(floor) / np.sqrt(floor)[:, None]
    ranks: Floats = (np.linalg.eigvalsh(relative) > FLAT).sum(axis=-1)
    return ranks


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="nearest-mean",
            name="Nearest mean",
            family="Distances",
            summary="The class with the nearest mean wins.",
            kind="classifier",
            fit=NearestMean,
            priors="none",
            help="Each class is represented by its mean, and a point takes the class of the "
            "nearest one. Boundaries are straight and lie halfway between means, so they move "
            "when an axis is rescaled.",
        ),
        Algorithm(
            id="lda",
            name="LDA",
            family="Bayes and Gaussians",
            summary="Gaussians with one covariance: straight boundaries.",
            kind="classifier",
            fit=Lda,
            params=LdaParams,
            priors="own",
            help="Linear discriminant analysis fits a Gaussian to each class, all with the same "
            "covariance, and picks the largest prior × likelihood. That is the nearest mean by "
            "Mahalanobis distance, allowing for the priors. Boundaries are straight.",
        ),
        Algorithm(
            id="qda",
            name="QDA",
            family="Bayes and Gaussians",
            summary="A Gaussian for each class: curved boundaries.",
            kind="classifier",
            fit=fit_qda,
            params=QdaParams,
            priors="own",
            help="Quadratic discriminant analysis fits each class with a Gaussian that has its own "
            "covariance, and picks the largest prior × likelihood. Boundaries are ellipses, "
            "parabolas or hyperbolas.",
        ),
    ]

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
    Explanation,
    Floats,
    Mark,
    Params,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.centres import centre_marks, explain_nearest
from workbench_builtin.shared.equations import Quadratic, boundary_equations
from workbench_builtin.shared.gaussian_rule import GaussianRule, check_room
from workbench_builtin.shared.gaussians import FLAT, ClassMoments, Gaussians
from workbench_builtin.shared.rules import Scored
from workbench_builtin.shared.tables import columns, middle, nearness
from workbench_builtin.shared.wording import listed

SHRINKAGES = (1.0, 0.7, 0.5, 0.3, 0.1, 0.03, 0.01, 0.0)


class CovarianceParams(Params):
    divisor: Literal["n", "n-1"] = parameter(
        "n",
        "n gives the maximum-likelihood covariance, and n-1 the unbiased one.",
        advanced=True,
    )


class LdaParams(CovarianceParams):
    shrinkage: float = parameter(
        0.0,
        "How far the covariance is drawn towards its diagonal, which ignores correlations.",
        ge=0,
        le=1,
        slider=(0, 1),
        search=SHRINKAGES,
    )


class QdaParams(CovarianceParams):
    shrinkage: float | None = parameter(
        None,
        "How far each covariance is drawn towards the pooled one; 1 gives LDA. Left unset, only "
        "a class with too little spread for a covariance of its own is shrunk.",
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

    def marks(self) -> list[Mark]:
        return [centre_marks(self.means)]

    def explain(self, x: Floats) -> Explanation:
        summary = "The class with the nearest mean wins."
        return explain_nearest(x, self.means, self.training.units, summary, {})

    def equations(self) -> list[str]:
        W = self.weights
        return boundary_equations(
            self.training, lambda c: Quadratic(self.origin, W[c, :-1], W[c, -1])
        )


class Lda(GaussianRule):
    def __init__(self, training: TrainingSet, params: LdaParams) -> None:
        check_room(1, training)
        moments = ClassMoments.of(training)
        pooled, shrinkage = pooled_covariance(moments, params), params.shrinkage
        covariance = (1 - shrinkage) * pooled + np.diag(shrinkage * np.diag(pooled) + moments.ridge)
        super().__init__(training, Gaussians(moments.means, covariance[None]))

        # Where Σ is white, LDA is the nearest mean with a head start of ln P.
        self.origin, W = middle(moments.means), self.gaussians.whiteners[0]
        self.weights = nearness((moments.means - self.origin) @ W.T)
        self.weights[:, :-1] = self.weights[:, :-1] @ W
        self.weights[:, -1] += self.log_priors

    def discriminants(self, X: Floats) -> Floats:
        return self.weights @ columns(X, self.origin)

    def discriminant(self, c: int) -> Quadratic:
        return Quadratic(self.origin, self.weights[c, :-1], self.weights[c, -1])


def pooled_covariance(moments: ClassMoments, params: CovarianceParams) -> Floats:
    means_estimated = len(moments.counts) if params.divisor == "n-1" else 0
    return moments.pooled_scatter / max(len(moments.deviations) - means_estimated, 1)


def fit_qda(training: TrainingSet, params: QdaParams) -> GaussianRule:
    check_room(training.n_classes, training)
    moments = ClassMoments.of(training)
    divisors = np.maximum(moments.counts - (params.divisor == "n-1"), 1)
    own, pooled = moments.scatters / divisors[:, None, None], pooled_covariance(moments, params)
    floor, notices = moments.ridge, []
    if params.shrinkage is None:
        flat = _rank(own, floor) < _rank(pooled, floor)
        shrinkage = np.where(flat, moments.borrowing, 0.0)
        if flat.any():
            notices.append(
                f"In {listed(training.class_names[c] for c in np.flatnonzero(flat))}, the points "
                "do not spread in every direction, so the covariance borrows from the pooled one."
            )
    else:
        shrinkage = np.full(training.n_classes, params.shrinkage)
    covariances = own + shrinkage[:, None, None] * (pooled - own) + np.diag(floor)
    return GaussianRule(training, Gaussians(moments.means, covariances), notices)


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
            kind="classifier",
            fit=fit_qda,
            params=QdaParams,
            priors="own",
            help="Quadratic discriminant analysis fits each class with a Gaussian that has its own "
            "covariance, and picks the largest prior × likelihood. Boundaries are ellipses, "
            "parabolas or hyperbolas.",
        ),
    ]

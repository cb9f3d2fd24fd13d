"""Gaussian densities, and the moments that they are estimated from.

ln N(x; μ, Σ) = −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln |Σ| − (d/2) ln 2π
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api import Floats, TrainingSet
from workbench_builtin.shared.tables import blockwise, columns, middle, one_hot, yardsticks

RIDGE = 1e-6
# A variance this far below the ridge is rounding: there is no spread in that direction.
FLAT = 1e-4
LOG_2PI = float(np.log(2 * np.pi))


def ridge(X: Floats) -> Floats:
    """Added to a covariance's diagonal so that it has an inverse. It follows the data's units."""
    return RIDGE * yardsticks(X)


def whiteners(covariances: Floats) -> Floats:
    """The triangular W with WᵀW = Σ⁻¹, so that |W (x − μ)| is the Mahalanobis distance."""
    # Inverting correlations keeps features of very different sizes from swamping each other.
    deviations = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1))[..., None, :]
    correlations = covariances / deviations / deviations.swapaxes(-1, -2)
    W: Floats = np.linalg.inv(np.linalg.cholesky(correlations)) / deviations
    return W


@dataclass(frozen=True, eq=False)
class Gaussians:
    """Several Gaussians, worked on together.

    `covariances` holds a matrix for each, one matrix for all, or a row of variances for each.
    """

    means: Floats
    covariances: Floats

    @property
    def is_diagonal(self) -> bool:
        return self.covariances.ndim == 2

    def covariance(self, index: int) -> Floats:
        own: Floats = self.covariances[index % len(self.covariances)]
        return np.diag(own) if self.is_diagonal else own

    @cached_property
    def whiteners(self) -> Floats:
        return self.covariances**-0.5 if self.is_diagonal else whiteners(self.covariances)

    @cached_property
    def log_peaks(self) -> Floats:
        """The log density of each at its mean."""
        W = self.whiteners
        diagonals = W if self.is_diagonal else np.diagonal(W, axis1=1, axis2=2)
        peaks: Floats = np.log(diagonals).sum(axis=1) - 0.5 * LOG_2PI * self.means.shape[1]
        return peaks

    def squared_distances(self, X: Floats) -> Floats:
        """Gaussians × points: the squared Mahalanobis distances."""
        return blockwise(self._squared_distances, X, self.means.size)

    def log_densities(self, X: Floats) -> Floats:
        table = self.squared_distances(X)
        table *= -0.5
        table += self.log_peaks[:, None]
        return table

    def _squared_distances(self, X: Floats) -> Floats:
        if self.is_diagonal:
            white = np.ascontiguousarray(X.T) - self.means[:, :, None]
            white *= self.whiteners[:, :, None]
        else:
            white = self._maps @ columns(X, self.means[0])
            if len(self.covariances) < len(self.means):
                white = white - (self.whiteners @ (self.means - self.means[0])[:, :, None])
        distances: Floats = np.einsum("kdn,kdn->kn", white, white)
        return distances

    @cached_property
    def _maps(self) -> Floats:
        """Each W with −Wμ beside it, so that one product centres and whitens."""
        shifts = (self.means[: len(self.covariances)] - self.means[0])[:, :, None]
        return np.concatenate([self.whiteners, -self.whiteners @ shifts], axis=2)


@dataclass(frozen=True, eq=False)
class ClassMoments:
    """Each class's size and mean, and each row's deviation from the mean of its class."""

    training: TrainingSet
    counts: Floats
    means: Floats
    deviations: Floats

    @classmethod
    def of(cls, training: TrainingSet) -> "ClassMoments":
        origin = middle(training.X)
        centred = training.X - origin
        members = one_hot(training.y, training.n_classes)
        counts = members.sum(axis=1)
        means = members @ centred / counts[:, None]
        return cls(training, counts, means + origin, centred - means.take(training.y, axis=0))

    @property
    def ridge(self) -> Floats:
        """With too few rows to span the features, the ridge alone shapes the boundary.

        On axes of one scale it is then round, so two clicks are parted by their bisector.
        """
        X, floor = self.training.X, ridge(self.training.X)
        is_too_few = len(X) - len(self.counts) < X.shape[1]
        is_round = is_too_few and not np.ptp(self.training.units.factor)
        return np.full_like(floor, floor.mean()) if is_round else floor

    @property
    def pooled_scatter(self) -> Floats:
        return self.deviations.T @ self.deviations

    @property
    def scatters(self) -> Floats:
        """Σ (x − μ)(x − μ)ᵀ over each class."""
        y = self.training.y
        parts = (self.deviations.compress(y == c, axis=0) for c in range(len(self.counts)))
        return np.array([part.T @ part for part in parts])

    @property
    def variances(self) -> Floats:
        squares = one_hot(self.training.y, len(self.counts)) @ self.deviations**2
        return squares / self.counts[:, None]

    @property
    def borrowing(self) -> Floats:
        """How far a class with no spread of its own in some direction leans on the pooled spread.

        It is the weight of a prior worth d + 1 rows, the fewest that span d features.
        """
        prior_rows = self.training.X.shape[1] + 1
        weights: Floats = prior_rows / (self.counts + prior_rows)
        return weights

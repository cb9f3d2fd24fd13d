"""Gaussian densities, and the moments that they are estimated from.

ln N(x; μ, Σ) = −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln |Σ| − (d/2) ln 2π
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api import CannotFit, Floats, Tensor, TrainingSet
from workbench_builtin.shared.tables import blockwise, columns, middle, one_hot, yardsticks

RIDGE = 1e-6
# A variance this far below the ridge is rounding: there is no spread in that direction.
FLAT = 1e-4
LOG_2PI = float(np.log(2 * np.pi))
MOST_COVARIANCE_CELLS = 30_000_000


def check_room(matrices: int, width: int) -> None:
    if matrices * width**2 > MOST_COVARIANCE_CELLS:
        raise CannotFit(
            f"Covariance matrices of {width:,} features need too much memory. "
            "Choose fewer features, or another model."
        )


def is_narrow(matrices: int, width: int) -> bool:
    """Whether there is room for ellipses and quadratic equations, which each take a matrix."""
    return matrices * width**2 <= MOST_COVARIANCE_CELLS // 10


def ridge(X: Floats) -> Floats:
    """Added to a covariance's diagonal so that it has an inverse. It follows the data's units."""
    return RIDGE * yardsticks(X)


def narrowest(X: Floats, fewest_values: int = 2) -> Floats:
    """The least variance that each feature's resolution allows, or 0 if its values seldom repeat.

    A value recorded in steps of q has a probability of about q × its density. Below a variance of
    q² / 2π that passes 1, and a Gaussian gains likelihood by sitting on a single value.
    """
    gaps = np.diff(np.sort(np.asfortranarray(X), axis=0), axis=0)
    steps = np.count_nonzero(gaps, axis=0)
    repeats = np.flatnonzero((steps + 1 >= fewest_values) & (2 * steps < len(X)))
    # The median step, since a mean that fills in for missing values lies between two of them.
    q = np.sort(gaps[:, repeats], axis=0)[-1 - steps[repeats] // 2, np.arange(len(repeats))]
    floor = np.zeros(X.shape[1])
    floor[repeats] = q**2 / (2 * np.pi)
    return floor


def widened(covariances: Floats, least: Floats) -> Floats:
    """The likeliest covariances that are nowhere narrower than the diagonal matrix of `least`."""
    # With Σ = LLᵀ, the bound is a matrix where Σ is white, and its eigenvalues above 1 break it.
    L = np.linalg.cholesky(covariances)
    bound = np.linalg.inv(L) * np.sqrt(least)
    sizes, directions = np.linalg.eigh(bound @ bound.swapaxes(-1, -2))
    extra = L @ directions * np.sqrt(np.maximum(sizes - 1, 0))[..., None, :]
    wider: Floats = covariances + extra @ extra.swapaxes(-1, -2)
    return wider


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

    def over(self, columns: list[int]) -> "Gaussians":
        """Their marginals over these features, in this order."""
        spreads = self.covariances[:, columns]
        return Gaussians(
            self.means[:, columns], spreads if self.is_diagonal else spreads[..., columns]
        )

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

    def solve(self, X: Floats) -> Floats:
        """X Σ⁻¹, when all share one matrix."""
        solved: Floats = X @ self.whiteners[0].T @ self.whiteners[0]
        return solved

    def squared_distances(self, X: Floats) -> Floats:
        """Gaussians × points: the squared Mahalanobis distances."""
        return blockwise(self._squared_distances, X, self.means.size)

    def log_densities(self, X: Floats) -> Floats:
        table = self.squared_distances(X)
        table *= -0.5
        table += self.log_peaks[:, None]
        return table

    def graph(self, X: Tensor) -> Tensor:
        """Rows × Gaussians: the log densities."""
        k, d = self.means.shape
        if self.is_diagonal:
            white = (X.reshape(0, 1, d) - self.means) * self.whiteners
        else:
            W = np.broadcast_to(self.whiteners, (k, d, d))
            shifts = np.einsum("kij,kj->ki", W, self.means - self.means[0])
            white = ((X - self.means[0]) @ W.reshape(-1, d).T).reshape(0, k, d) - shifts
        return (white * white).sum(2).reshape(0, k) * -0.5 + self.log_peaks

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
class WideGaussians(Gaussians):
    """Gaussians that share Σ = a diagonal + RᵀR, where R has fewer `rows` than there are features.

    `covariances` holds the diagonal, as one row. No matrix of features × features is ever made.
    """

    rows: Floats

    def covariance(self, index: int) -> Floats:
        matrix: Floats = np.diag(self.covariances[0]) + self.rows.T @ self.rows
        return matrix

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        """Where the diagonal is white, Σ = I + AᵀA. These are A's orthogonal rows, and |row|²."""
        scaled = self.rows * self.whiteners
        sizes, mixes = np.linalg.eigh(scaled @ scaled.T)
        return mixes.T @ scaled, np.maximum(sizes, 0)

    def _shrunk(self, Z: Floats) -> Floats:
        """Z (I + AᵀA)^−½"""
        A, sizes = self._axes
        root = np.sqrt(1 + sizes)
        shrunk: Floats = Z - (Z @ A.T / (root * (1 + root))) @ A
        return shrunk

    def solve(self, X: Floats) -> Floats:
        solved: Floats = self._shrunk(self._shrunk(X * self.whiteners)) * self.whiteners
        return solved

    @cached_property
    def log_peaks(self) -> Floats:
        log_size = np.log(self.covariances).sum() + np.log1p(self._axes[1]).sum()
        return np.array([-0.5 * (log_size + LOG_2PI * self.means.shape[1])])

    def _squared_distances(self, X: Floats) -> Floats:
        both = np.vstack([self.means, X]) - self.means[0]
        means, points = np.split(self._shrunk(both * self.whiteners), [len(self.means)])
        return np.array([((points - mean) ** 2).sum(axis=1) for mean in means])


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
    def correlation_noise(self) -> float:
        """The share of the pooled correlations' squares that is sampling error.

        It is the best shrinkage towards the diagonal (Ledoit and Wolf; Schäfer and Strimmer).
        """
        spread = (self.deviations**2).sum(axis=0)
        varies = spread > FLAT * len(self.deviations) * self.ridge
        Z = self.deviations[:, varies] / np.sqrt(spread[varies])
        products = Z @ Z.T if len(Z) < Z.shape[1] else Z.T @ Z
        total = float(np.vdot(products, products)) - Z.shape[1]
        Z *= Z
        noise = float((Z.sum(axis=1) ** 2).sum() - np.vdot(Z, Z)) - total / len(Z)
        return min(max(noise / total, 0.0), 1.0) if total > RIDGE else 0.0

    @property
    def borrowing(self) -> Floats:
        """How far a class that cannot tell its own spread leans on the pooled spread.

        It is the weight of a prior worth d + 1 rows, the fewest that span d features.
        """
        prior_rows = self.training.X.shape[1] + 1
        weights: Floats = prior_rows / (self.counts + prior_rows)
        return weights

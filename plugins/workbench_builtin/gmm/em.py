"""Expectation-maximisation for p(x) = Σ π N(x; μ, Σ). Neither step can lower the likelihood.

    E   r = π N(x; μ, Σ) / p(x), each component's responsibility for each point
    M   n = Σ r,   π = n / N,   μ = Σ r x / n,   Σ = (Σ r (x − μ)(x − μ)ᵀ + ν Ψ) / (n + ν)

Ψ is a prior covariance that counts as ν points; with ν = 0 this is maximum likelihood. Arrays are
runs × groups × components × …, so that all restarts, and all classes, advance together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.api import Floats, Ints
from workbench_builtin.shared import seeding
from workbench_builtin.shared.gaussians import LOG_2PI, whiteners, widened
from workbench_builtin.shared.tables import (
    BATCH_CELLS,
    TINY,
    columns,
    middle,
    nearness,
    normalise,
    one_hot,
    winners,
)

Covariance = Literal["full", "tied", "diag", "spherical"]

# Starts are compared after this many iterations.
TRIAL_ITERATIONS = 20


@dataclass(frozen=True, eq=False)
class Shape:
    """What is asked of the covariances.

    `floor` is added to their diagonals, and none is narrower than the variances in `least`.
    """

    kind: Covariance
    floor: Floats
    least: Floats
    nu: float
    psi: Floats


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Mixtures, with means measured from each group's origin. The objective is ln L + a prior."""

    weights: Floats
    means: Floats
    covariances: Floats
    objective: Floats


class Em:
    def __init__(self, groups: Sequence[Floats], origins: Floats, k: int, shape: Shape) -> None:
        self.origins, self.k, self.shape = origins, k, shape
        self.sizes = np.array([len(X) for X in groups])
        self.cells = len(groups) * k * (origins.shape[1] + 1)
        size = max(BATCH_CELLS // self.cells, 64)
        self.blocks: list[tuple[Ints, Floats]] = []
        for at in range(0, self.sizes.max(), size):
            # Shorter groups are padded with columns of zeros, which add nothing to any sum.
            live = np.flatnonzero(self.sizes > at)
            Z = np.zeros((len(live), origins.shape[1] + 1, min(size, self.sizes.max() - at)))
            for points, g in zip(Z, live.tolist(), strict=True):
                part = columns(groups[g][at : at + size], origins[g])
                points[:, : part.shape[1]] = part
            self.blocks.append((live, Z))

    def run(self, seeds: Floats) -> Iterator[Mixtures]:
        """The mixtures that give each point to its nearest seed, then each iteration's."""
        weights = nearness(seeds - self.origins[:, None])
        moments = np.zeros((*weights.shape, weights.shape[-1]))
        for live, Z in self.blocks:
            moments[:, live] += _moments(one_hot(winners(weights[:, live] @ Z), self.k), Z)
        return self.iterate(*self.maximise(moments))

    def run_from(self, means: Floats, variances: Floats) -> Iterator[Mixtures]:
        """Equal Gaussians at these very means, then each iteration's mixtures."""
        # An M step on pretended points gives covariances of the shape that is asked for.
        moments = np.diag(np.append(variances, 1)) * self.sizes[:, None, None, None] / self.k
        pi, _, sigma = self.maximise(np.tile(moments, (len(means), 1, self.k, 1, 1)))
        return self.iterate(pi, means - self.origins[:, None], sigma)

    def iterate(self, pi: Floats, mu: Floats, sigma: Floats) -> Iterator[Mixtures]:
        while True:
            moments, objective = self.expect(pi, mu, sigma)
            yield Mixtures(pi, mu, sigma, objective)
            pi, mu, sigma = self.maximise(moments)

    def expect(self, pi: Floats, mu: Floats, sigma: Floats) -> tuple[Floats, Floats]:
        W, d = whiteners(sigma), mu.shape[-1]
        maps = np.concatenate([W, -W @ mu[..., None]], axis=-1)
        log_root = np.log(np.diagonal(W, axis1=-2, axis2=-1)).sum(axis=-1)
        log_peaks = np.log(np.maximum(pi, TINY)) + log_root - 0.5 * d * LOG_2PI
        moments, objective = np.zeros((*pi.shape, d + 1, d + 1)), np.zeros(pi.shape[:2])
        for live, Z in self.blocks:
            white = maps[:, live] @ Z[:, None]
            logs = np.einsum("...dn,...dn->...n", white, white)
            logs *= -0.5
            logs += log_peaks[:, live, :, None]
            r, log_p = normalise(logs)
            moments[:, live] += _moments(r, Z)
            objective[:, live] += np.vecdot(log_p, Z[:, -1])
        if self.shape.nu:
            misfit = ((W @ self.shape.psi) * W).sum(axis=(-2, -1))
            objective += self.shape.nu * (log_root - 0.5 * misfit).sum(axis=-1)
        return moments, objective

    def maximise(self, moments: Floats) -> tuple[Floats, Floats, Floats]:
        shape, n = self.shape, moments[..., -1:, -1:] + TINY
        sums = moments[..., :-1, -1:]
        mu = sums / n
        scatter = moments[..., :-1, :-1] - mu * sums.swapaxes(-1, -2) + shape.nu * shape.psi
        rows, identity = n + shape.nu, np.eye(len(shape.floor))
        if shape.kind == "tied":
            rows = np.broadcast_to(rows.sum(axis=2, keepdims=True), n.shape)
            scatter = scatter.sum(axis=2, keepdims=True)
        sigma = scatter / rows + identity * shape.floor
        if shape.kind == "diag":
            sigma = identity * np.maximum(sigma, shape.least)
        elif shape.kind == "spherical":
            variance = np.einsum("...dd->...", sigma)[..., None, None] / len(identity)
            sigma = identity * np.maximum(variance, shape.least.max())
        elif (shape.least > shape.floor).any():
            sigma = widened(sigma, shape.least)
        return n[..., 0, 0] / self.sizes[:, None], mu[..., 0], sigma


def _moments(r: Floats, Z: Floats) -> Floats:
    """Σ r z zᵀ. As z ends in 1, its last column holds Σ r x and Σ r."""
    return (r[..., None, :] * Z[:, None]) @ Z[:, None].swapaxes(-1, -2)


def best_seeds(groups: Sequence[Floats], k: int, shape: Shape, restarts: int, seed: int) -> Floats:
    """1 × groups × k × features: for each group, the seeds whose short trial went best."""
    rng = np.random.default_rng(seed)
    samples = [seeding.audition(X, k, rng) for X in groups]
    seeds = np.stack([seeding.plus_plus(X, k, restarts, rng) for X in samples], axis=1)
    if restarts == 1 or k == 1:
        return seeds[:1]
    em, d = Em(samples, np.array([middle(X) for X in samples]), k, shape), seeds.shape[-1]
    objectives, starved = [], []
    for batch in seeding.batches(seeds, em.cells * max(em.blocks[0][1].shape[-1], d)):
        run = em.run(batch)
        for _ in range(TRIAL_ITERATIONS):
            trial = next(run)
        objectives.append(trial.objective)
        # A component that shrinks onto a few points has a huge likelihood and no meaning.
        fewest = {"full": d + 1, "tied": 0}.get(shape.kind, 2)
        starved.append((trial.weights * em.sizes[:, None] < fewest - 0.5).sum(axis=-1))
    best = np.lexsort((-np.concatenate(objectives), np.concatenate(starved)), axis=0)[0]
    chosen: Floats = seeds[best, np.arange(len(groups))]
    return chosen[None]

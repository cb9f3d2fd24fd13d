"""Lloyd's iteration, for many starts at once. It lowers SSE = Σ |x − its centre|² by turns:

assign   each point goes to its nearest centre
update   each centre moves to the mean of its points
"""

import numpy as np

from workbench.api import Floats, Ints
from workbench_builtin.shared.seeding import batches
from workbench_builtin.shared.tables import (
    column_blocks,
    middle,
    nearness,
    one_hot,
    squared_distances,
    winners,
)


class Lloyd:
    """Runs of k-means. Centres are runs × k × features, from `origin` except in `settle`."""

    def __init__(self, X: Floats, k: int) -> None:
        self.origin, self.k = middle(X), k
        self.blocks = column_blocks(X, self.origin, k)

    def step(self, centres: Floats) -> Floats:
        """Assign, then update."""
        weights = nearness(centres)
        totals = np.zeros(weights.shape)
        for points in self.blocks:
            totals += one_hot(winners(weights @ points), self.k) @ points.T
        counts = totals[..., -1:]
        moved: Floats = np.divide(totals[..., :-1], counts, out=centres.copy(), where=counts > 0)
        if not counts.all():
            # A centre without points would be wasted, so it goes to the worst-served point.
            runs, empty = np.nonzero(counts[..., 0] == 0)
            runs, first = np.unique(runs, return_index=True)
            worst = self.errors(moved[runs]).argmax(axis=1)
            moved[runs, empty[first]] = np.concatenate(self.blocks, axis=1)[:-1, worst].T
        return moved

    def errors(self, centres: Floats) -> Floats:
        """Runs × points: the squared distance to the nearest centre."""
        parts = [squared_distances(centres, points).min(axis=1) for points in self.blocks]
        return np.concatenate(parts, axis=1)

    def settle(self, starts: Floats, limit: int) -> tuple[Floats, Floats, Ints]:
        """Each run's last centres, SSE and iterations: `limit` + 1 if it was still moving."""
        parts = batches(starts - self.origin, self.k * self.blocks[0].shape[1])
        iterations = np.concatenate([self._settle(part, limit) for part in parts])
        sse = np.concatenate([self.errors(part).sum(axis=1) for part in parts])
        return np.concatenate(parts) + self.origin, sse, iterations

    def _settle(self, centres: Floats, limit: int) -> Ints:
        iterations, moving = np.zeros(len(centres), np.intp), np.arange(len(centres))
        for iteration in range(1, limit + 2):
            before = centres[moving]
            after = self.step(before)
            changed = (after != before).any(axis=(1, 2))
            moving = moving[changed]
            iterations[moving] = iteration
            if not len(moving) or iteration > limit:
                break
            centres[moving] = after[changed]
        return iterations

"""Densities by counting. The data's range is cut into M = bins^d cells, each of volume V:

    p(x | class) = ((1 − smoothing) count / n + smoothing / M) / V

where `count` of the class's n points share x's cell. In an empty cell the priors decide.
"""

import numpy as np

from workbench.api import (
    Bools,
    Explanation,
    Floats,
    Hatch,
    Heading,
    Ints,
    Mark,
    Path,
    Row,
    Section,
    Tensor,
    TrainingSet,
    Working,
)
from workbench_builtin.bayes.summary import histogram_section
from workbench_builtin.shared.rules import BayesRule
from workbench_builtin.shared.tables import FAR, TINY, blockwise, yardsticks
from workbench_builtin.shared.wording import MOST_ROWS, power

# The grid reaches a little past the data, so that no point sits on its outer edge.
OVERHANG = 1.001


class Histogram(BayesRule):
    """A histogram of its occupied cells. `counts` has one more column, for all the empty ones."""

    def __init__(self, training: TrainingSet, bins: int, smoothing: float) -> None:
        super().__init__(training)
        X, classes = training.X, training.n_classes
        low, span = X.min(axis=0), np.ptp(X, axis=0)
        extent = OVERHANG * np.where(span > 0, span, np.sqrt(yardsticks(X)))
        self.bins, self.side, self.smoothing = bins, extent / bins, smoothing
        self.corner = low - np.where(span > 0, extent - span, self.side) / 2
        # A cell's key is its coordinates read as digits. With many features that wraps round at
        # 2⁶⁴ and acts as a hash, for which the base must be odd.
        self.places = np.full(X.shape[1], (bins + 2) | 1, np.uint64).cumprod()

        self.keys, cells = np.unique(self._keys(X), return_inverse=True)
        width = len(self.keys) + 1
        self.counts = np.bincount(training.y * width + cells, minlength=classes * width)
        self.counts = self.counts.reshape(classes, width)
        self.sizes = self.counts.sum(axis=1)
        shares = (1 - smoothing) * self.counts / self.sizes[:, None]
        evenly = np.log(max(smoothing, TINY)) - X.shape[1] * np.log(bins)
        counted = np.log(shares, out=np.full(shares.shape, -np.inf), where=shares > 0)
        self.log_heights = np.logaddexp(counted, evenly) - np.log(self.side).sum()

    def _coordinates(self, X: Floats) -> Floats:
        """Features × points: 1 to `bins` inside the grid, and 0 or `bins` + 1 outside it."""
        steps = (np.ascontiguousarray(X.T) - self.corner[:, None]) / self.side[:, None]
        coordinates: Floats = np.floor(steps).clip(-1, self.bins) + 1
        return coordinates

    def _keys(self, X: Floats) -> Ints:
        keys: Ints = np.einsum("d,dn->n", self.places, self._coordinates(X).astype(np.uint64))
        return keys

    def cells(self, X: Floats) -> Ints:
        keys = self._keys(X)
        found = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(found, mode="clip") == keys, found, len(self.keys))

    def log_likelihoods(self, X: Floats) -> Floats:
        heights: Floats = self.log_heights.take(self.cells(X), axis=1)
        return heights

    def graph(self, X: Tensor) -> Tensor:
        steps = ((X - self.corner) / self.side).apply("Floor")
        digits = (steps.apply("Max", -1).apply("Min", self.bins) + 1).astype(np.int64)
        keys = (digits @ self.places.view(np.int64)[:, None]).reshape(-1)
        cells = keys.apply(
            "LabelEncoder",
            keys_int64s=self.keys.view(np.int64).tolist(),
            values_int64s=range(len(self.keys)),
            default_int64=len(self.keys),
        )
        if 2 * (alone := np.count_nonzero(self.counts.sum(axis=0) == 1)) > self.sizes.sum():
            cells = cells.holding(f"the cells of {alone:,} training rows that are alone in theirs")
        return Tensor.of(self.log_heights.T + self.log_priors).take(cells).softmax()

    def is_empty(self, X: Floats) -> Bools:
        empty: Bools = blockwise(self.cells, X, X.shape[1]) == len(self.keys)
        return empty

    def summary(self) -> list[Section]:
        grid = self.corner, self.side, self.bins
        return [histogram_section(self.training, *grid, self.smoothing, len(self.keys))]

    def marks(self) -> list[Mark]:
        return [Hatch(self.is_empty)]

    def explain(self, x: Floats) -> Explanation:
        counts = self.counts[:, blockwise(self.cells, x[None], 1)[0]]
        summary = (
            "A class's likelihood is ((1 − s) × its share in this cell + s / M) / the cell's "
            f"volume, with a smoothing s of {self.smoothing:.4g} and "
            f"M = {power(str(self.bins), len(x))} cells."
        )
        if not counts.any():
            summary += " No training row is in this cell, so the likelihoods are equal."
        marks, steps = [], self._coordinates(x[None].clip(-FAR, FAR)).T
        if len(x) == 2 and counts.any():
            square = np.array([[-1, -1], [0, -1], [0, 0], [-1, 0], [-1, -1]])
            marks.append(Path(self.corner + (steps + square) * self.side))
        shares = [f"{count:,} of {size:,}" for count, size in zip(counts, self.sizes, strict=True)]
        return self.explain_posterior(x, summary, {"In this cell": shares}, marks, [self._cell(x)])

    def _cell(self, x: Floats) -> Working:
        units, names = self.training.units, self.training.feature_names[:MOST_ROWS]
        low = self.corner + np.floor((x.clip(-FAR, FAR) - self.corner) / self.side) * self.side
        sides = np.c_[units.to_data(low), units.to_data(low + self.side), self.side * units.factor]
        rows = [Row([name, *side]) for name, side in zip(names, sides.tolist(), strict=False)]
        text = "In the data's units. Its volume is the product of its widths."
        return Working("The cell", text, ["Feature", Heading("From"), Heading("To"), "Width"], rows)

"""Weighted sums of kernels, as matrix products over blocks that stay in the processor's cache."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from workbench.api import Floats, Ints
from workbench_builtin.shared.tables import LOWEST_EXPONENT, blockwise, columns, nearness, normalise


def spans_of(counts: Ints) -> list[slice]:
    """Where each class lies among vectors that are sorted by class."""
    return [slice(*span) for span in itertools.pairwise([0, *np.cumsum(counts)])]


class Kernel(ABC):
    """K(s, x) for a fixed set of vectors s."""

    @abstractmethod
    def values(self, X: Floats, span: slice = slice(None)) -> Floats:
        """Vectors × points."""

    def sums(self, weights: Floats, spans: Sequence[slice], X: Floats) -> Floats:
        """Spans × lines of `weights` × points: Σ weight × K(s, x) over the vectors in each span."""

        def over(span: slice) -> Floats:
            part, size = weights[:, span], max(span.stop - span.start, 1)
            return blockwise(lambda rows: part @ self.values(rows, span), X, size)

        return np.array([over(span) for span in spans])


class Radial(Kernel):
    """K(s, x) = exp(−gamma |x − s|²)"""

    def __init__(self, vectors: Floats, origin: Floats, gamma: float) -> None:
        self.origin = origin
        self.weights = gamma * np.c_[2 * nearness(vectors - origin), -np.ones(len(vectors))]

    def exponents(self, X: Floats, span: slice) -> Floats:
        points = np.ones((X.shape[1] + 2, len(X)))
        centred = np.subtract(X.T, self.origin[:, None], out=points[:-2])
        np.einsum("dn,dn->n", centred, centred, out=points[-1])
        return self.weights[span] @ points

    def values(self, X: Floats, span: slice = slice(None)) -> Floats:
        table = self.exponents(X, span)
        np.exp(table.clip(LOWEST_EXPONENT, 0, out=table), out=table)
        return table

    def log_sum(self, span: slice, X: Floats) -> Floats:
        """ln Σ K(s, x), even where every K is too small for a float."""
        size = span.stop - span.start
        return blockwise(lambda rows: normalise(self.exponents(rows, span))[1], X, size)


class Polynomial(Kernel):
    """K(s, x) = (gamma s·x + constant)^degree"""

    def __init__(
        self, vectors: Floats, origin: Floats, gamma: float, constant: float, degree: int
    ) -> None:
        self.origin, self.degree = origin, degree
        self.weights = np.c_[gamma * (vectors - origin), np.full(len(vectors), constant)]
        self.reach = 10 ** (200 / degree) / (float(np.abs(self.weights).sum(axis=1).max()) or 1.0)

    def values(self, X: Floats, span: slice = slice(None)) -> Floats:
        base = self.weights[span] @ columns(X.clip(-self.reach, self.reach), self.origin)
        # NumPy's power is many times slower than a few products.
        table = base.copy()
        for _ in range(self.degree - 1):
            table *= base
        return table

    def sums(self, weights: Floats, spans: Sequence[slice], X: Floats) -> Floats:
        if self.degree > 1:
            return super().sums(weights, spans, X)
        collapsed = np.array([weights[:, span] @ self.weights[span] for span in spans])
        return collapsed @ columns(X, self.origin)

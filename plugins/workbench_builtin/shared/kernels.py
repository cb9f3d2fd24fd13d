"""Weighted sums of kernels, as matrix products over blocks that stay in the processor's cache."""

import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from workbench.api import Floats, Ints, Tensor
from workbench_builtin.shared.tables import (
    FAR,
    blockwise,
    columns,
    exponentiate,
    log_sum,
    nearness,
    single,
)

SINGLE_EPSILON = float(np.finfo(np.float32).eps)
# Its square is finite in single precision.
SINGLE_FAR = 1e15
# With vectors more than this many widths out, rounding in the exponents is no longer small.
WIDE = 300


def spans_of(counts: Ints) -> list[slice]:
    """Where each class lies among vectors that are sorted by class."""
    return [slice(*span) for span in itertools.pairwise([0, *np.cumsum(counts)])]


class Kernel(ABC):
    """K(s, x) for a fixed set of vectors s."""

    weights: Floats

    @cached_property
    def rough(self) -> Self:
        """A faster version that is good enough to draw with."""
        return self

    @abstractmethod
    def values(self, X: Floats, span: slice = slice(None)) -> Floats:
        """Vectors × points."""

    @abstractmethod
    def graph(self, X: Tensor) -> Tensor:
        """Rows × vectors: the `values`."""

    def sums(self, weights: Floats, spans: Sequence[slice], X: Floats) -> Floats:
        """Spans × lines of `weights` × points: Σ weight × K(s, x) over the vectors in each span."""

        def over(span: slice) -> Floats:
            part, size = weights[:, span].astype(self.weights.dtype), span.stop - span.start + 1
            return blockwise(lambda rows: part @ self.values(rows, span), X, size)

        return np.array([over(span) for span in spans])


class Radial(Kernel):
    """K(s, x) = exp(−gamma |x − s|²) = exp(2 u·v − |v|² − |u|²), with u and v in kernel widths."""

    def __init__(self, vectors: Floats, origin: Floats, gamma: float) -> None:
        self.origin, self.root = origin, gamma**0.5
        v = self.root * (vectors - origin)
        self.weights = np.column_stack([2 * nearness(v), -np.ones(len(v))])
        self.radius, self.far = float(np.sqrt(-self.weights[:, -2].min())), FAR

    @cached_property
    def rough(self) -> Self:
        """A copy in single precision: several times faster, with exponents off by `slack`."""
        if self.radius > WIDE:
            return self
        rough = copy.copy(self)
        rough.weights, rough.far = single(self.weights), SINGLE_FAR
        return rough

    def slack(self, X: Floats) -> Floats:
        u = (X - self.origin) * self.root
        reach = np.minimum(np.sqrt(np.einsum("nd,nd->n", u, u)) + self.radius, SINGLE_FAR)
        error: Floats = SINGLE_EPSILON * (reach**2 + 4)
        return error

    def exponents(self, X: Floats, span: slice) -> Floats:
        points = np.ones((X.shape[1] + 2, len(X)), self.weights.dtype)
        u = (np.ascontiguousarray(X.T) - self.origin[:, None]) * self.root
        points[:-2] = u.clip(-self.far, self.far, out=u)
        points[-1] = np.einsum("dn,dn->n", u, u)
        return self.weights[span] @ points

    def values(self, X: Floats, span: slice = slice(None)) -> Floats:
        table = self.exponents(X, span)
        if self.radius > WIDE:
            np.minimum(table, 0, out=table)
        return exponentiate(table)

    def exponents_graph(self, X: Tensor) -> Tensor:
        """Rows × vectors."""
        u = (X - self.origin) * np.full(len(self.origin), self.root)
        return u @ self.weights[:, :-2].T + self.weights[:, -2] - (u * u).sum(1)

    def graph(self, X: Tensor) -> Tensor:
        return self.exponents_graph(X).apply("Min", 0).apply("Exp")

    def log_sum(self, span: slice, X: Floats) -> Floats:
        size = span.stop - span.start
        return blockwise(lambda rows: log_sum(self.exponents(rows, span)), X, size).astype(float)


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

    def graph(self, X: Tensor) -> Tensor:
        return ((X - self.origin) @ self.weights[:, :-1].T + self.weights[:, -1]) ** self.degree

    def sums(self, weights: Floats, spans: Sequence[slice], X: Floats) -> Floats:
        if self.degree > 1:
            return super().sums(weights, spans, X)
        collapsed = np.array([weights[:, span] @ self.weights[span] for span in spans])
        return collapsed @ columns(X, self.origin)

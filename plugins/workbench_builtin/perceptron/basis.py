"""Basis expansion: all the products of up to `degree` features, then a constant 1."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.api import CannotFit, Floats, Ints, Tensor
from workbench_builtin.shared.equations import Quadratic
from workbench_builtin.shared.tables import middle, yardsticks

MOST_TERMS = 6000
MOST_CELLS = 110_000_000
POWERS = ("", "", *"²³⁴⁵⁶⁷⁸⁹", "¹⁰")


class Basis:
    """A basis whose terms are standardised, since the perceptron crawls when their sizes differ."""

    def __init__(self, X: Floats, degree: int) -> None:
        width = X.shape[1]
        self.size, self.degree = math.comb(width + degree, degree), degree
        if self.size > MOST_TERMS or self.size * len(X) > MOST_CELLS:
            raise CannotFit(
                f"Degree {degree} on {width:,} features makes {self.size:,} terms, too many for "
                f"{len(X):,} rows. Choose fewer features, or "
                f"{'a lower degree' if degree > 1 else 'another model'}."
            )
        self.origin, self.unit = middle(X), np.sqrt(yardsticks(X))
        # Each term is one of the degree below, times its last or a later feature.
        self.recipes: list[tuple[Ints, Ints]] = []
        last = np.arange(width)
        for _ in range(degree - 1):
            lower, last = np.nonzero(last[:, None] <= np.arange(width))
            self.recipes.append((lower, last))
        products = self._products(X)[:-1].T
        self.mean = np.append(middle(products), 0.0)
        self.spread = np.append(np.sqrt(yardsticks(products)), 1.0)

    def names(self, features: Sequence[str]) -> list[str]:
        """Those of the terms, without the constant."""
        powers = (
            Counter(factors)
            for degree in range(1, self.degree + 1)
            for factors in itertools.combinations_with_replacement(range(len(features)), degree)
        )
        return ["·".join(features[f] + POWERS[n] for f, n in each.items()) for each in powers]

    def _products(self, X: Floats) -> Floats:
        reach = 10 ** (200 / self.degree)
        u = (np.ascontiguousarray(X.T) - self.origin[:, None]) / self.unit[:, None]
        terms = [u.clip(-reach, reach)]
        for lower, last in self.recipes:
            terms.append(terms[-1][lower] * terms[0][last])
        return np.concatenate([*terms, np.ones((1, len(X)))])

    def __call__(self, X: Floats) -> Floats:
        """Terms × points."""
        Z = self._products(X)
        Z -= self.mean[:, None]
        Z /= self.spread[:, None]
        return Z

    def graph(self, X: Tensor) -> Tensor:
        """Rows × terms, without the constant."""
        terms = [(X - self.origin) / self.unit]
        for lower, last in self.recipes:
            terms.append(terms[-1].take(lower, axis=1) * terms[0].take(last, axis=1))
        return (terms[0].apply("Concat", *terms[1:], axis=1) - self.mean[:-1]) / self.spread[:-1]

    def quadratic(self, w: Floats) -> Quadratic:
        """w·z as a function of the features, when the degree is 1 or 2."""
        width, plain = len(self.unit), w / self.spread
        A = None
        if self.degree == 2:
            A = np.zeros((width, width))
            A[self.recipes[0]] = plain[width:-1]
            A /= np.outer(self.unit, self.unit)
        return Quadratic(self.origin, plain[:width] / self.unit, plain[-1] - plain @ self.mean, A)

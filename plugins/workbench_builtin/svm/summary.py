"""A support vector machine's summary: its support vectors, and its points lifted by the kernel."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.api import Cell, Floats, Focus, Ints, Part, Row, Section, Table, TrainingSet
from workbench_builtin.shared import lifting
from workbench_builtin.shared.kernels import Kernel, Polynomial
from workbench_builtin.shared.scaling import scaling_sentence
from workbench_builtin.shared.summaries.pieces import foremost
from workbench_builtin.shared.tables import blockwise
from workbench_builtin.shared.wording import counted

MOST_VECTORS = 300
MOST_FEATURES = 6


@dataclass(frozen=True, eq=False)
class Margins:
    """The summary of the machines for all pairs of classes.

    Attributes:
        given: The training set in the order that `Focus` counts in, as `support` does.
        signed_alpha, b: Each support vector's ±α, and the bias, for a pair of classes.
        kernel_of: The kernel about any vectors, which `formula` writes out.
        origin: What is taken from a point before the kernel sees it.
    """

    given: TrainingSet
    support: Ints
    C: Floats | float
    signed_alpha: Callable[[int, int], Floats]
    b: Floats
    kernel_of: Callable[[Floats], Kernel]
    formula: str
    origin: Floats
    scores: Callable[[Floats], Floats]

    def sections(self) -> list[Section]:
        kernel = self.kernel_of(self.given.X[:1])
        is_flat = isinstance(kernel, Polynomial) and kernel.degree == 1
        lifted = [] if is_flat else [Section("Lifted", self.lifted)]
        return [*lifted, Section("Support vectors", self.vectors)]

    def vectors(self, focus: Focus) -> list[Part]:
        given, pair = self.given, lifting.contest(self.scores, focus)
        signed = self.signed_alpha(*pair)
        used = np.flatnonzero(signed)
        used = used[np.lexsort((self.support[used], -np.abs(signed[used])))]
        is_bound = np.abs(signed) >= self.C
        rows, shown = [], foremost(given, focus)[:MOST_FEATURES]
        for s, row in zip(used[:MOST_VECTORS], self.support[used], strict=False):
            values = given.units.to_data(given.X[row])[shown].tolist()
            lies = "inside or wrong" if is_bound[s] else "on the margin"
            cells: list[Cell] = [focus.row_name(row), float(signed[s]), lies, *values]
            rows.append(Row(cells, int(given.y[row])))
        first, second = (given.class_names[c] for c in pair)
        words = [
            f"f(x) = Σ ±α K(s, x) + b is above 0 for “{first}” and below for “{second}”, with "
            f"b = {self.b[pair]:.5g} and K = {self.formula}.",
            scaling_sentence(given, self.origin),
            f"Only these {counted(len(used), 'row')} of {len(lifting.rows_of(given, pair)):,} have "
            "an α above 0. Those with α = C lie inside the margin, or on the wrong side.",
            f"The {MOST_VECTORS} weightiest are listed." if len(used) > MOST_VECTORS else "",
            lifting.other_contests(given),
        ]
        columns = ["Row", "±α", "Lies", *(given.feature_names[f] for f in shown)]
        return [*filter(None, words), Table(columns, rows, "Support vectors")]

    def lifted(self, focus: Focus) -> list[Part]:
        given, pair = self.given, lifting.contest(self.scores, focus)
        signed, b = self.signed_alpha(*pair), float(self.b[pair])
        rows, signed = self.support[signed != 0], signed[signed != 0]
        S = given.X[rows]
        kernel = self.kernel_of(S)

        def f(X: Floats) -> Floats:
            sums: Floats = blockwise(lambda block: signed @ kernel.values(block), X, len(S))
            return sums + b

        lift = None
        if isinstance(kernel, Polynomial) and S.shape[1] == 2:
            scaled, constant = kernel.weights[:, :-1], kernel.weights[0, -1]
            if constant:
                linear = kernel.degree * constant ** (kernel.degree - 1) * signed @ scaled
                lift = lifting.over_features(given, f, linear, b)
            elif kernel.degree == 2:
                lift = lifting.squares(given, signed @ lifting.squared(scaled), b)
        if lift is None:
            X, length = given.X[lifting.rows_of(given, pair)], max(signed @ (f(S) - b), 0) ** 0.5
            lift = lifting.along_weights(
                X, lambda A, B: self.kernel_of(B).values(A).T, f, b, length
            )
        return lifting.lifted_parts(
            given, lift, pair, focus, np.isin(np.arange(len(given.X)), rows)
        )

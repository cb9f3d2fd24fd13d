"""Parzen windows: a class's density is the mean of a small Gaussian on each of its n points.

p(x | class) = (1/n) Σ N(x; xᵢ, h² I)
"""

from functools import partial

import numpy as np

from workbench.api import (
    Contours,
    Ellipse,
    Explanation,
    Floats,
    Ints,
    Mark,
    Section,
    Tensor,
    TrainingSet,
)
from workbench_builtin.bayes.summary import parzen_section
from workbench_builtin.shared.gaussian_rule import FEW_CLASSES
from workbench_builtin.shared.gaussians import LOG_2PI, ClassMoments, is_narrow, ridge
from workbench_builtin.shared.kernels import Radial, spans_of
from workbench_builtin.shared.rules import BayesRule, confirmed
from workbench_builtin.shared.tables import FAR, blockwise, lead, middle, yardsticks
from workbench_builtin.shared.wording import distance_unit, power

LEVEL_POINTS = 100


class Parzen(BayesRule):
    def __init__(self, training: TrainingSet, width: float | None) -> None:
        super().__init__(training := training.in_order())
        X, counts = training.X, np.bincount(training.y)
        self.h = width or default_width(training)
        self.points, self.spans = X[np.argsort(training.y, kind="stable")], spans_of(counts)
        self.windows = Radial(self.points, middle(X), 0.5 / self.h**2)
        self.log_scales: Floats = -np.log(counts) - X.shape[1] * (np.log(self.h) + LOG_2PI / 2)
        self.stats = self.in_use = {"width": self.h}

    def log_likelihood(self, windows: Radial, c: int, X: Floats) -> Floats:
        logs: Floats = windows.log_sum(self.spans[c], X) + self.log_scales[c]
        return logs

    def log_likelihoods(self, X: Floats) -> Floats:
        return np.array([self.log_likelihood(self.windows, c, X) for c in range(len(self.spans))])

    def predict(self, X: Floats) -> Ints:
        def decide(rows: Floats) -> Ints:
            logs = [
                self.log_likelihood(self.windows.rough, c, rows) for c in range(len(self.spans))
            ]
            g = logs + self.log_priors[:, None]
            return confirmed(g, lead(g) < 4 * self.windows.slack(rows), rows, self.discriminants)

        return blockwise(decide, X, len(self.spans))

    def graph(self, X: Tensor) -> Tensor:
        def log_sums(x: Tensor) -> Tensor:
            exponents = self.windows.exponents_graph(x)
            parts = (exponents.apply("Slice", [s.start], [s.stop], [1]) for s in self.spans)
            first, *others = (part.log_sum_exp(1) for part in parts)
            return first.apply("Concat", *others, axis=1)

        logs = X.each_row(log_sums).holding(f"all {len(self.points):,} training rows")
        return (logs + self.log_scales + self.log_priors).softmax()

    def summary(self) -> list[Section]:
        return [parzen_section(self.training, self.h)]

    def marks(self) -> list[Mark]:
        """Contours that enclose half of each class's points and, with few classes, nine tenths."""
        outside = [0.1, 0.5] if len(self.spans) <= FEW_CLASSES else [0.5]
        marks: list[Mark] = []
        for c, span in enumerate(self.spans):
            own, density = self.points[span], partial(self.log_likelihood, self.windows.rough, c)
            heights = density(own[:: len(own) // LEVEL_POINTS + 1])
            # Half a unit lower, so that a lone point gets a ring one width out.
            marks.append(
                Contours(density, np.unique(np.quantile(heights, outside) - 0.5).tolist(), c)
            )
        return marks

    def explain(self, x: Floats) -> Explanation:
        within = np.linalg.norm(self.points - x.clip(-FAR, FAR), axis=1) <= 2 * self.h
        marks = []
        if is_narrow(1, len(x)):
            marks.append(Ellipse(x, self.h**2 * np.eye(len(x)), weight=0.2, style="dashed"))
        unit = distance_unit(self.training.units)
        rule = (
            "A class's likelihood is the mean, over its rows, of exp(−d² / 2h²) / "
            f"{power('(h √(2π))', len(x))}, where h is {self.h * unit.factor:.4g} and d is the "
            f"{unit.heading.lower()} to the row."
        )
        if unit.is_scaled:
            rule += " Dividing by the product of the divisors returns it to the data's units."
        counts = {"Rows within 2h": [int(within[span].sum()) for span in self.spans]}
        return self.explain_posterior(x, rule, counts, marks, is_scaled=unit.is_scaled)


def default_width(training: TrainingSet) -> float:
    """0.7 of Scott's σ n^(−1/(d+4)), which is right for one Gaussian and blurs anything else."""
    X = training.X
    variance = float(np.mean(ClassMoments.of(training).deviations ** 2))
    if variance < ridge(X).mean():
        variance = yardsticks(X).mean()
    return float(0.7 * np.sqrt(variance) * (len(X) / training.n_classes) ** (-1 / (X.shape[1] + 4)))

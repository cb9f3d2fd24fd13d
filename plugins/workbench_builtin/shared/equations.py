"""Linear and quadratic boundaries, written out in the data's own units."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.api import Floats, TrainingSet, threshold_rules
from workbench_builtin.shared.tables import middle, yardsticks

MOST_LINES = 10
MOST_TERMS = 8
# A term this much smaller than the largest is rounding, left over from a cancellation.
NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Quadratic:
    """zᵀAz + w·z + b, where z = x − origin in the model's space. A is None if it is linear."""

    origin: Floats
    w: Floats
    b: float
    A: Floats | None = None


def boundary_equations(training: TrainingSet, g: Callable[[int], Quadratic]) -> list[str]:
    """Where each class wins: by thresholds, by one inequality, or by each discriminant `g`."""
    names, writer = training.class_names, Writer(training)
    terms = [writer.terms(g(c)) for c in range(min(len(names), MOST_LINES))]
    if writer.is_line and len(names) <= MOST_LINES:
        return writer.thresholds(np.array(terms))
    if len(names) == 2:
        return [f"{names[0]} if {writer.inequality(terms[0] - terms[1])}", f"{names[1]} otherwise"]
    rule = "The class with the largest g wins."
    if max(map(np.count_nonzero, terms)) > MOST_TERMS + 1:
        # Or else the few terms that are written may be the very ones that all classes share.
        terms = list(terms - np.mean(terms, axis=0))
        rule += " Their mean is subtracted from each, which changes no answer."
    lines = [f"g({name}) = {writer.text(each)}" for name, each in zip(names, terms, strict=False)]
    return [rule, *lines, *more(len(names))]


def contest_equations(training: TrainingSet, f: Callable[[int, int], Quadratic]) -> list[str]:
    """The same for classes that meet in pairs, where i beats j if `f(i, j)` is above zero."""
    names, writer = training.class_names, Writer(training)
    if len(names) == 2:
        return boundary_equations(training, lambda c: f(c, 1 - c))
    if writer.is_line:  # The workbench finds the thresholds, which say more than the pairs do.
        return []
    pairs = list(itertools.combinations(range(len(names)), 2))
    lines = [
        f"{names[i]} beats {names[j]} if {writer.inequality(writer.terms(f(i, j)))}"
        for i, j in pairs[:MOST_LINES]
    ]
    return lines + more(len(pairs))


def more(lines: int) -> list[str]:
    return [f"… and {lines - MOST_LINES} more."] if lines > MOST_LINES else []


def sum_text(coefficients: Floats, sizes: Floats, name: Callable[[int], str]) -> str:
    """The weightiest terms of a sum whose last term is a constant."""
    weights = np.abs(coefficients) * sizes
    present = np.flatnonzero(weights > NEGLIGIBLE * weights.max())
    variable = present[present < len(weights) - 1]
    kept = np.sort(variable[np.argsort(-weights[variable], kind="stable")[:MOST_TERMS]])
    text = " ".join(
        f"{'−' if coefficients[i] < 0 else '+'} {abs(coefficients[i]):.4g} {name(i)}".rstrip()
        for i in [*kept, *present[len(variable) :]]
    )
    if len(variable) > len(kept):
        text += f" + {len(variable) - len(kept):,} smaller terms"
    return f"−{text[2:]}" if text.startswith("−") else text[2:] or "0"


class Writer:
    """A writer of functions of scaled features in terms of the features as the user knows them."""

    def __init__(self, training: TrainingSet) -> None:
        self.training = training
        mean = training.units.to_data(middle(training.X))
        spread = np.sqrt(yardsticks(training.X)) * training.units.factor
        # Four digits say nothing about a timestamp, unless it is measured from somewhere near.
        step = 10 ** np.floor(np.log10(spread))
        self.zero = np.where(np.abs(mean) > 100 * spread, np.round(mean / step) * step, 0.0)
        self.sizes, self.spread = np.hypot(mean - self.zero, spread), spread
        self.is_line = len(mean) == 1 and not training.categories
        self.names: Sequence[str] = [
            f"({name} {'−' if zero > 0 else '+'} {abs(zero):.15g})" if zero else name
            for name, zero in zip(training.feature_names, self.zero, strict=True)
        ]

    def terms(self, g: Quadratic) -> Floats:
        """The coefficients of the products of features (if any), of the features, and of 1."""
        factor = self.training.units.factor
        shift = self.training.units.to_model(self.zero) - g.origin
        if g.A is None:
            return np.append(g.w / factor, g.b + g.w @ shift)
        products = (g.A + g.A.T - np.diag(np.diag(g.A))) / np.outer(factor, factor)
        linear = (g.w + (g.A + g.A.T) @ shift) / factor
        constant = g.b + g.w @ shift + shift @ g.A @ shift
        return np.concatenate([products[np.triu_indices(len(factor))], linear, [constant]])

    def text(self, terms: Floats) -> str:
        names = [*self.names, ""]
        sizes = np.append(self.sizes, 1.0)
        if len(terms) == len(names):
            return sum_text(terms, sizes, names.__getitem__)
        first, second = np.triu_indices(len(self.names))

        def name(term: int) -> str:
            if term >= len(first):
                return names[term - len(first)]
            i, j = first[term], second[term]
            return f"{names[i]}²" if i == j else f"{names[i]}·{names[j]}"

        return sum_text(terms, np.append(sizes[first] * sizes[second], sizes), name)

    def inequality(self, terms: Floats) -> str:
        """That the sum is above zero, written so that it does not open with a minus."""
        text = self.text(terms)
        return f"{self.text(-terms)} < 0" if text.startswith("−") else f"{text} > 0"

    def thresholds(self, terms: Floats) -> list[str]:
        """Where along a single feature each class's polynomial, a line of `terms`, is largest."""
        size, roots = float(self.sizes[0]), []
        terms = terms * size ** np.arange(terms.shape[1])[::-1]
        for first, second in itertools.combinations(terms, 2):
            gap = first - second
            found = np.roots(np.where(np.abs(gap) > NEGLIGIBLE * np.abs(gap).max(), gap, 0))
            roots += found.real[found.imag == 0].tolist()
        cuts = np.unique(np.round(roots, 12))
        ends = np.concatenate([cuts[:1] - 1, cuts, cuts[-1:] + 1]) if roots else np.zeros(2)
        between = (ends[:-1] + ends[1:]) / 2
        answers = np.argmax([np.polyval(each, between) for each in terms], axis=0)
        return threshold_rules(
            self.training.feature_names[0],
            (cuts * size + self.zero[0]).tolist(),
            answers.tolist(),
            self.training.class_names,
            float(self.spread[0]),
        )

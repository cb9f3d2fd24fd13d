"""How a set of rows differs from the others, column by column, in the data's own units.

One effect size serves every kind of column: the largest gap between the two sets in the share of
rows that have some value. That is a category, an empty cell, or a number within a range (Kuiper's
statistic). It runs from 0 to 1, and neither units nor outliers move it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Column
from workbench.data.dataset import Dataset

_FALSE_ALARMS = 0.05  # the chance that anything at all is said of rows that were picked at random
_LEAST_EFFECT = 0.1  # in a large table, far smaller gaps are beyond chance but of no interest
_MOST_RANKED = 20_000


@dataclass(frozen=True)
class Difference:
    """The main way in which the rows differ from the others in one column.

    Attributes:
        trait: What they have, as in "high income", "plan: monthly" or "age 30 to 45".
        inside: The rows' mean, or with `is_share` the share of them that have the trait.
        outside: The same of the other rows.
    """

    column: str
    trait: str
    inside: float
    outside: float
    is_share: bool
    effect: float

    @property
    def figures(self) -> tuple[str, str]:
        """`inside` and `outside` as text."""
        if self.is_share:
            return f"{self.inside:.0%}", f"{self.outside:.0%}"
        gap = abs(self.inside - self.outside)
        return rounded(self.inside, gap), rounded(self.outside, gap)

    @property
    def phrase(self) -> str:
        """As in "high income (mean 86.5 against 55.3)" or "plan: monthly (89% against 43%)"."""
        inside, outside = self.figures
        return f"{self.trait} ({'' if self.is_share else 'mean '}{inside} against {outside})"


def contrast(columns: Sequence[Column], chosen: NDArray[np.bool_]) -> list[Difference]:
    """The columns in which the `chosen` rows differ by more than chance, largest effect first."""
    if chosen.all() or not chosen.any():
        return []
    differences = []
    for column in columns:
        tested = list(_tested(column.described, chosen))
        limit = _FALSE_ALARMS / len(columns) / max(len(tested), 1)
        found = [each for each, p in tested if p < limit and each.effect >= _LEAST_EFFECT]
        if found:
            differences.append(max(found, key=lambda each: each.effect))
    return sorted(differences, key=lambda each: (-round(each.effect, 12), each.column))


def contrast_rows(data: Dataset, rows: NDArray[np.intp]) -> list[Difference]:
    """`contrast` over every column but the ids, and what a model has added to its classes."""
    chosen = np.zeros(len(data), bool)
    chosen[rows] = True
    own = (c for c in data.columns if c.role == "class" or not c.answered_by)
    return contrast([column for column in own if column.role != "id"], chosen)


def rounded(value: float, gap: float) -> str:
    """A number to three digits, or to as many as it takes to show a difference of `gap`."""
    if not value:
        return "0"
    size = math.floor(math.log10(abs(value)))
    decimals = max(2 - size, 1 - math.floor(math.log10(gap)) if gap else 0)
    if not -5 < size < 15:
        return f"{value:.{min(decimals + size + 1, 17)}g}"
    text = f"{value:,.{max(decimals, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _tested(column: Column, chosen: NDArray[np.bool_]) -> Iterator[tuple[Difference, float]]:
    """Each way in which the column may differ, with its p-value."""
    missing = column.missing
    if missing.any():
        is_commoner = missing[chosen].mean() > missing[~chosen].mean()
        trait = f"{column.name} {'missing' if is_commoner else 'present'}"
        yield _by_share(column.name, trait, missing == is_commoner, chosen)
    values, chosen = column.values[~missing], chosen[~missing]
    if chosen.all() or not chosen.any() or values.min() == values.max():
        return
    if column.levels is None:
        yield _by_number(column.name, values[chosen], values[~chosen])
    else:
        yield _by_category(column.name, column.levels, values, chosen)


def _by_share(
    name: str, trait: str, has_trait: NDArray[np.bool_], chosen: NDArray[np.bool_]
) -> tuple[Difference, float]:
    """Fisher's exact test."""
    from scipy.stats import hypergeom

    inside, outside = float(has_trait[chosen].mean()), float(has_trait[~chosen].mean())
    tail = hypergeom.sf(has_trait[chosen].sum() - 1, len(chosen), has_trait.sum(), chosen.sum())
    return Difference(name, trait, inside, outside, True, abs(inside - outside)), 2 * float(tail)


def _by_category(
    name: str, levels: tuple[str, ...], codes: NDArray[np.int32], chosen: NDArray[np.bool_]
) -> tuple[Difference, float]:
    """The category that the rows have most in excess, allowing for its being picked among many."""
    inside, outside = (
        np.bincount(codes[rows], minlength=len(levels)) / rows.sum() for rows in (chosen, ~chosen)
    )
    code = int(np.argmax(inside - outside))
    difference, p = _by_share(name, f"{name}: {levels[code]}", codes == code, chosen)
    return difference, p * np.count_nonzero(inside + outside) / 2


def _by_number(
    name: str, inside: NDArray[np.float64], outside: NDArray[np.float64]
) -> tuple[Difference, float]:
    """High or low values (Mann and Whitney's test), or else values in a range (Kuiper's)."""
    from scipy.stats import mannwhitneyu

    ours, theirs = _quantiles(inside), _quantiles(outside)
    grid = np.union1d(ours, theirs)
    # How far our cumulative share is ahead of theirs, at each value.
    lead = np.searchsorted(ours, grid, "right") / len(ours)
    lead -= np.searchsorted(theirs, grid, "right") / len(theirs)
    effect = float(np.ptp(lead))
    root = math.sqrt(len(ours) * len(theirs) / (len(ours) + len(theirs)))
    z = max(effect * (root + 0.155 + 0.24 / root), 1.0)  # Stephens' correction for few rows
    p = 2 * (4 * z**2 - 1) * math.exp(-2 * z**2)

    means = float(inside.mean()), float(outside.mean())
    is_high = means[0] > means[1]
    if means[0] != means[1] and (-lead.min() if is_high else lead.max()) >= 0.75 * effect:
        p = 2 * min(p, float(mannwhitneyu(ours, theirs, method="asymptotic").pvalue))
        return Difference(name, f"{'high' if is_high else 'low'} {name}", *means, False, effect), p

    before, last = sorted((int(lead.argmin()), int(lead.argmax())))
    low, high = float(grid[min(before + 1, last)]), float(grid[last])
    shares = [float(((values >= low) & (values <= high)).mean()) for values in (inside, outside)]
    span = " to ".join(rounded(end, high - low) for end in sorted({low, high}))
    if shares[0] < shares[1]:
        span, shares = f"outside {span}", [1 - share for share in shares]
    return Difference(name, f"{name} {span}", shares[0], shares[1], True, effect), 2 * p


def _quantiles(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The values in order, thinned evenly where they are very many."""
    step = math.ceil(len(values) / _MOST_RANKED)
    return np.sort(values)[step // 2 :: step]

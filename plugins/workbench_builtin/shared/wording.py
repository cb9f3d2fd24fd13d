"""Pieces of explanations and notices."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from workbench.api import Floats, Ints, Path, Row, Units

MOST_ROWS = 30
MOST_NAMES = 4
FEW_FEATURES = 4
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
METRICS = {
    "euclidean": "the root of the sum of the squared differences between the {}",
    "manhattan": "the sum of the absolute differences between the {}",
    "chebyshev": "the largest absolute difference between the {}",
    "hamming": "the share of the {} that differ",
    "mahalanobis": "√(dᵀ Σ⁻¹ d), where d is the difference between the {} and Σ is the covariance "
    "(over n) of all the training rows",
}


def leading(ranking: Ints, most: int = MOST_ROWS) -> Ints:
    """The first few groups of a ranking, in their own order, which no probe changes."""
    return np.sort(ranking[:most])


def table_of(columns: Mapping[str, Sequence[str | float] | Floats], ranking: Ints) -> list[Row]:
    """The rows for the `leading` groups, from columns with one cell for every group."""
    return [
        Row([_cell(column[group]) for column in columns.values()], int(group))
        for group in leading(ranking)
    ]


def _cell(value: str | float) -> str | float:
    return value.item() if isinstance(value, np.generic) else value


def from_log(log: float) -> float | str:
    """e^log, as text when a float cannot hold it, as with a density of many features."""
    if abs(log) < 700:
        return math.exp(log)
    if log < -1e6:
        return 0.0
    exponent, fraction = divmod(log / math.log(10), 1)
    return f"{10**fraction:.3g}e{exponent:+.0f}"


def density_columns(
    names: tuple[str, str], logs: Floats, log_weights: Floats, units: Units
) -> dict[str, list[float | str]]:
    """Three columns: the densities in the data's units, their weights, and the products.

    Over many features a density's size says only what the units were, so the largest is made 1.
    """
    density, weight = names
    logs, heading = logs - units.log_volume, density.capitalize()
    if len(units.factor) > FEW_FEATURES:
        logs, heading = logs - logs.max(), f"Relative {density}"
    return {
        heading: [from_log(each) for each in logs],
        weight.capitalize(): [*np.exp(log_weights).tolist()],
        f"{weight.capitalize()} × {density}": [from_log(each) for each in logs + log_weights],
    }


class DistanceUnit(NamedTuple):
    """What turns a distance in the model's space into the one that is shown."""

    factor: float = 1.0
    is_scaled: bool = False

    @property
    def heading(self) -> str:
        return "Scaled distance" if self.is_scaled else "Distance"

    @property
    def values(self) -> str:
        return "scaled values" if self.is_scaled else "values"


def distance_unit(units: Units) -> DistanceUnit:
    """Distances have the data's units only if all features scale alike."""
    if (units.factor == units.factor[0]).all():
        return DistanceUnit(float(units.factor[0]))
    return DistanceUnit(is_scaled=True)


def distance_formula(metric: str, unit: DistanceUnit) -> str:
    return f"A distance is {METRICS[metric].format(unit.values)}."


def spokes(x: Floats, ends: Floats, groups: Ints) -> list[Path]:
    """Lines from the probe to the few best of `groups`, of which the first is the winner."""
    return [
        Path(np.array([x, ends[group]]), int(group), "dashed" if place else "solid")
        for place, group in enumerate(groups[:3])
    ]


def power(base: str, exponent: int) -> str:
    return base + ("" if exponent == 1 else str(exponent).translate(SUPERSCRIPTS))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unconverged(method: str, count: int, noun: str = "iteration") -> str:
    return f"{method} did not converge in {counted(count, noun)}."


def listed(names: Iterable[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    if len(quoted) > MOST_NAMES:
        quoted[MOST_NAMES - 1 :] = [f"{len(quoted) - MOST_NAMES + 1} others"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))

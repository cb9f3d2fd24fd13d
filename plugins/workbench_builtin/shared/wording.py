"""Pieces of explanations and notices."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from workbench.api import Explanation, Floats, Ints, Path, Row, Units

MOST_ROWS = 30
MOST_NAMES = 4
FEW_FEATURES = 4


def table_of(columns: Mapping[str, Sequence[str | float] | Floats], groups: Ints) -> list[Row]:
    """The rows for the first few of `groups`, from columns with one cell for every group."""
    return [
        Row([_cell(column[group]) for column in columns.values()], int(group))
        for group in groups[:MOST_ROWS]
    ]


def _cell(value: str | float) -> str | float:
    return value if isinstance(value, str) else float(value)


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
    """Two columns: the densities in the data's units, and each times its weight.

    Over many features a density's size says only what the units were, so the largest is made 1.
    """
    density, weight = names
    logs, heading = logs - units.log_volume, density.capitalize()
    if len(units.factor) > FEW_FEATURES:
        logs, heading = logs - logs.max(), f"Relative {density}"
    return {
        heading: [from_log(each) for each in logs],
        f"{weight.capitalize()} × {density}": [from_log(each) for each in logs + log_weights],
    }


def distance_unit(units: Units) -> tuple[str, float]:
    """A heading and a factor. Distances have the data's units only if all features scale alike."""
    if (units.factor == units.factor[0]).all():
        return "Distance", float(units.factor[0])
    return "Distance (scaled)", 1.0


def spokes(x: Floats, ends: Floats, groups: Ints) -> list[Path]:
    """Lines from the probe to the few best of `groups`, of which the first is the winner."""
    return [
        Path(np.array([x, ends[group]]), int(group), "dashed" if place else "solid")
        for place, group in enumerate(groups[:3])
    ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unconverged(method: str, count: int, noun: str = "iteration") -> str:
    return f"{method} did not converge in {counted(count, noun)}."


def listed(names: Iterable[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    if len(quoted) > MOST_NAMES:
        quoted[MOST_NAMES - 1 :] = [f"{len(quoted) - MOST_NAMES + 1} others"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def explain_weighted_sum(
    summary: str,
    specs: Sequence[str],
    weights: Floats,
    posteriors: Floats,
    total: Floats,
    most: int,
) -> Explanation:
    """Each member's term, for the `most` likeliest classes. `posteriors` is members × classes."""
    ranking, rows = np.argsort(-total, kind="stable").tolist(), []
    for c in ranking[:most]:
        terms = zip(specs, weights.tolist(), posteriors[:, c].tolist(), strict=True)
        rows += [Row([spec, w, p, w * p], c) for spec, w, p in terms]
        rows.append(Row(["sum", "", "", float(total[c])], c))
    headings = ["Member", "Weight", "Posterior", "Weight × posterior"]
    return Explanation(ranking[0], summary, headings, rows)

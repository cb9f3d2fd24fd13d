"""Pieces of summaries' tables and charts. All take and give the data's units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.api import Axis, Chart, Floats, Focus, Ints, Series, TrainingSet, Units
from workbench_builtin.shared.workings import MOST_COLUMNS

MOST_CHARTS = 6
MOST_SPECKS = 400
CURVE_POINTS = 160
_TURN = np.linspace(0, 2 * np.pi, 49)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
BREAK = np.full((1, 2), np.nan)


def foremost(training: TrainingSet, focus: Focus) -> list[int]:
    """Every column: the numbers on the canvas's axes, then the other numbers, then categories."""
    names, coded = training.feature_names, {f for span in training.categories for f in span}
    places = {name: place for place, name in enumerate(focus.axes)}
    return sorted(range(len(names)), key=lambda f: (f in coded, places.get(names[f], len(places))))


def with_columns(training: TrainingSet, columns: list[int]) -> TrainingSet:
    """These columns in this order, all as plain numbers."""
    return replace(
        training,
        X=training.X[:, columns],
        feature_names=tuple(training.feature_names[f] for f in columns),
        units=Units(training.units.offset[columns], training.units.factor[columns]),
        categories=(),
    )


def first_features(training: TrainingSet, shown: int) -> list[str]:
    """A sentence, if features are left out."""
    count = len(training.feature_names)
    sentence = f"Only {shown} of the {count:,} features are shown."
    return [sentence] if count > shown else []


def through(points: Floats, name: str = "", **look: Any) -> Series:
    """A series of the first two columns of these rows."""
    return Series(name, points[:, 0], points[:, 1], **look)


def specks(points: Floats, groups: Ints) -> list[Series]:
    return [
        through(points[groups == group], line=None, marker="speck", group=group)
        for group in np.unique(groups).tolist()
    ]


def target(point: Floats, group: int | None = None) -> Series:
    return through(point[None], colour="text", line=None, marker="target", group=group)


def outline(mean: Floats, covariance: Floats) -> Floats:
    """The points at a Mahalanobis distance of 2 from the mean, in the first two features."""
    spread = np.sqrt(np.maximum(np.diag(covariance)[:2], 0))
    rho = np.clip(covariance[0, 1] / (spread.prod() or 1), -1, 1)
    points: Floats = mean[:2] + 2 * CIRCLE @ [[1, rho], [0, np.sqrt(1 - rho**2)]] * spread
    return points


def plane_chart(
    title: str, names: Sequence[str], series: Sequence[Series], equal_scales: bool = False
) -> Chart:
    return Chart(title, Axis(names[0]), Axis(names[1]), series, equal_scales=equal_scales)


def has_one_unit(training: TrainingSet) -> bool:
    """Whether the first two features are scaled alike, and would both show on equal scales."""
    factor, extent = training.units.factor, np.ptp(training.X[:, :2], axis=0)
    return bool(factor[0] == factor[1] and extent.max() < 10 * extent.min())


def bells(x: Floats, means: Floats, variances: Floats) -> Floats:
    """Gaussians × points: N(x; μ, σ²)."""
    z = (x - means[:, None]) / np.sqrt(variances)[:, None]
    heights: Floats = np.exp(-0.5 * np.minimum(z**2, 600)) / np.sqrt(2 * np.pi * variances)[:, None]
    return heights


def around(means: Floats, variances: Floats) -> Floats:
    """Places for a curve of these Gaussians, with enough near each for it to keep its peak."""
    near = means[:, None] + np.sqrt(variances)[:, None] * np.linspace(-3.5, 3.5, 29)
    evenly = np.linspace(near.min(), near.max(), CURVE_POINTS)
    return np.unique(np.append(evenly, near[:MOST_COLUMNS]))

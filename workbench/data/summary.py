"""What a column holds, and which pairs of features show the classes best."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Column
from workbench.data.dataset import Dataset

_SAMPLE_ROWS = 2_000
_MOST_FEATURES = 64
_RIDGE = 1e-3  # of each feature's variance, so that a class with no spread still has a density


@dataclass(frozen=True)
class Summary:
    """A column's figures. The last four are None for text or too few values. `sd` uses n − 1."""

    type: Literal["number", "category"]
    missing: int
    distinct: int
    mean: float | None = None
    sd: float | None = None
    min: float | None = None
    max: float | None = None


def summarise(column: Column) -> Summary:
    values = column.values[~column.missing]
    missing, distinct = len(column.values) - len(values), len(np.unique(values))
    if not column.is_number or not len(values):
        return Summary("number" if column.is_number else "category", missing, distinct)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    low, high = float(values.min()), float(values.max())
    return Summary("number", missing, distinct, float(values.mean()), sd, low, high)


def best_pairs(data: Dataset, most: int = 10) -> list[tuple[str, str, float]]:
    """Pairs of numeric features with their scores, best first. Empty without two classes.

    The score is the balanced training accuracy of one Gaussian per class on that pair, so curved
    and crossed patterns count too. It ranks views, and is no estimate of test accuracy. Large
    tables are sampled, and of very many features only the best single ones are paired.
    """
    members = _sample_by_class(data)
    if len(members) < 2:
        return []
    rows, sizes = np.concatenate(members), np.array(list(map(len, members)))
    labels = np.repeat(np.arange(len(members)), sizes)
    scaled = {
        column.name: values
        for column in data.features
        if column.is_number and (values := _standardised(column.values[rows])) is not None
    }
    if len(scaled) < 2:
        return []
    names, Z = list(scaled), np.array(list(scaled.values()))
    averaging = (labels[:, None] == np.arange(len(sizes))) / sizes
    means = Z @ averaging
    kept = np.sort(np.argsort(-means.var(axis=1), kind="stable")[:_MOST_FEATURES])
    weights = averaging.mean(axis=1)
    scored = [
        (names[i], names[j], float(weights @ (_predict(Z[i], Z[j], averaging) == labels)))
        for i, j in combinations(kept, 2)
    ]
    return sorted(scored, key=lambda pair: -round(pair[2], 12))[:most]


def _sample_by_class(data: Dataset) -> list[NDArray[np.intp]]:
    present = np.flatnonzero(data.class_counts)
    random = np.random.default_rng(0)
    members = (np.flatnonzero(data.codes == code) for code in present)
    return [
        random.choice(rows, min(len(rows), _SAMPLE_ROWS // len(present)), replace=False)
        for rows in members
    ]


def _standardised(values: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """With missing values at the mean. None if the feature never varies."""
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return None
    centred = np.nan_to_num(values - known.mean()) / np.ptp(known)
    return np.asarray(centred / centred.std())


def _predict(
    x: NDArray[np.float64], y: NDArray[np.float64], averaging: NDArray[np.float64]
) -> NDArray[np.intp]:
    """Quadratic discriminants with equal priors, as one product with the terms of a quadratic."""
    terms = np.array([x, y, x * x, y * y, x * y, np.ones_like(x)])
    mx, my, xx, yy, xy, _ = terms @ averaging
    vx, vy, cov = xx - mx**2 + _RIDGE, yy - my**2 + _RIDGE, xy - mx * my
    determinant = vx * vy - cov**2
    a, b, c = vy / determinant, vx / determinant, -cov / determinant  # the inverse covariance
    px, py = a * mx + c * my, c * mx + b * my
    constant = mx * px + my * py + np.log(determinant)
    costs = terms.T @ np.array([-2 * px, -2 * py, a, b, 2 * c, constant])
    return np.asarray(costs.argmin(axis=1))

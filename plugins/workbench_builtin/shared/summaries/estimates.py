"""Maximum likelihood beside MAP, for a class of n rows with mean x̄ and scatter S.

    ML    μ = x̄                        Σ = S / n
    MAP   μ = (n x̄ + κ m) / (n + κ)    Σ = (S + κ Ψ + κ n / (n + κ) (x̄ − m)(x̄ − m)ᵀ) / (n + κ)

The conjugate prior is worth κ points that have the mean m and the covariance Ψ of all the rows.
"""

from functools import partial
from typing import Literal

import numpy as np

from workbench.api import Axis, Chart, Floats, Focus, Part, Row, Section, Series, Table, TrainingSet
from workbench_builtin.shared.summaries.pieces import (
    CURVE_POINTS,
    first_features,
    foremost,
    outline,
    plane_chart,
    with_columns,
)

PRIOR_POINTS = 10
_ESTIMATES: dict[str, tuple[int, Literal["solid", "dashed"]]] = {
    "ML": (0, "solid"),
    "MAP": (PRIOR_POINTS, "dashed"),
}


def estimates_section(training: TrainingSet) -> Section:
    return Section("ML and MAP", partial(_parts, training))


def running_estimates(own: Floats, everyone: Floats, kappa: int) -> tuple[Floats, Floats]:
    """μ and Σ from the first 1, 2, … rows of `own`."""
    m = everyone.mean(axis=0)
    psi, D = (everyone - m).T @ (everyone - m) / len(everyone), own - m
    # Measured from m, the prior's points add nothing to the sum and κ Ψ to the squares.
    count = np.arange(1, len(D) + 1)[:, None] + kappa
    means = D.cumsum(axis=0) / count
    squares = ((D[:, :, None] * D[:, None]).cumsum(axis=0) + kappa * psi) / count[..., None]
    return means + m, squares - means[:, :, None] * means[:, None]


def _parts(training: TrainingSet, focus: Focus) -> list[Part]:
    plane = with_columns(training, foremost(training, focus)[:2])
    X, names = plane.units.to_data(plane.X), plane.feature_names
    means, spreads, ellipses, rows = [], [], [], []
    for c in range(training.n_classes):
        own = X[training.y == c]
        n = np.unique(np.geomspace(1, len(own), CURVE_POINTS).round()).astype(int)
        for name, (kappa, line) in _ESTIMATES.items():
            mu, sigma = (each[n - 1] for each in running_estimates(own, X, kappa))
            deviation = np.sqrt(np.maximum(sigma[:, 0, 0], 0))
            series = partial(Series, name, line=line, group=c)
            means.append(series(n.astype(float), mu[:, 0]))
            spreads.append(series(n.astype(float), deviation))
            if len(names) > 1:
                ellipses.append(series(*outline(mu[-1], sigma[-1]).T))
            rows.append(Row([name, len(own), mu[-1, 0], deviation[-1]], c))
    count = Axis("Points so far, n")
    return [
        f"Maximum likelihood (ML) trusts a class's points alone. MAP adds a prior worth "
        f"{PRIOR_POINTS} points, with the mean and covariance of all the rows. They agree as n "
        "grows. MAP is shown only for comparison.",
        *first_features(training, 2),
        Chart(f"Mean of {names[0]}", count, Axis("Mean"), means),
        Chart(f"Spread of {names[0]}", count, Axis("SD", includes=[0]), spreads),
        *([plane_chart("With all the points", names, ellipses)] if ellipses else []),
        Table(["Estimate", "n", "Mean", "SD"], rows, f"Estimates for {names[0]}"),
    ]

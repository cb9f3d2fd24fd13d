"""The sections of the Bayes classifiers that are not simply Gaussians."""

from collections.abc import Callable

import numpy as np

from workbench.api import (
    Axis,
    Chart,
    Floats,
    Focus,
    Heading,
    Part,
    Row,
    Section,
    Series,
    Table,
    TrainingSet,
)
from workbench_builtin.shared.gaussians import Gaussians
from workbench_builtin.shared.summaries.pieces import (
    CURVE_POINTS,
    MOST_CHARTS,
    bells,
    first_features,
    foremost,
)
from workbench_builtin.shared.tables import blockwise

MOST_LINES = 200
# From a feature's number and a class's values of it, to a curve. All are in the model's space.
Curve = Callable[[int, Floats], tuple[Floats, Floats]]


def _marginals(training: TrainingSet, curve: Curve, focus: Focus) -> list[Part]:
    """Each class's prior × density along each of the foremost features."""
    units, parts = training.units, list[Part](first_features(training, MOST_CHARTS))
    for f in foremost(training, focus)[:MOST_CHARTS]:
        name, series = training.feature_names[f], []
        for c, prior in enumerate(training.priors):
            x, heights = curve(f, training.X[training.y == c, f])
            x, heights = x * units.factor[f] + units.offset[f], prior * heights / units.factor[f]
            series.append(Series("", x, heights, band=(0 * heights, heights), group=c))
        parts.append(Chart(f"p({name})", Axis(name), Axis("Prior × density"), series))
    return parts


def _priors(training: TrainingSet) -> Table:
    sizes = np.bincount(training.y).tolist()
    rows = [Row([sizes[c], prior], c) for c, prior in enumerate(training.priors)]
    return Table(["Rows", Heading("Prior", format="{:.3f}")], rows, "Priors")


def histogram_section(
    training: TrainingSet, corner: Floats, side: Floats, bins: int, smoothing: float, filled: int
) -> Section:
    def curve(f: int, values: Floats) -> tuple[Floats, Floats]:
        edges = corner[f] + side[f] * np.arange(bins + 1)
        shares = (1 - smoothing) * np.histogram(values, edges)[0] / len(values) + smoothing / bins
        return edges.repeat(2), np.pad((shares / side[f]).repeat(2), 1)

    def parts(focus: Focus) -> list[Part]:
        width = len(side)
        cells = f"{bins**width:,}" if width * np.log10(bins) < 12 else f"{bins}^{width}"
        words = f"Points lie in {filled:,} of the {cells} cells."
        words += " Each chart adds up the cells along one feature." if width > 1 else ""
        return [words, _priors(training), *_marginals(training, curve, focus)]

    return Section("Densities", parts)


def parzen_section(training: TrainingSet, h: float) -> Section:
    def curve(f: int, values: Floats) -> tuple[Floats, Floats]:
        def mean_bump(x: Floats) -> Floats:
            heights: Floats = bells(x[:, 0], values, np.full(len(values), h**2)).mean(axis=0)
            return heights

        x = np.linspace(values.min() - 3 * h, values.max() + 3 * h, 2 * CURVE_POINTS)
        return x, blockwise(mean_bump, x[:, None], len(values))

    def parts(focus: Focus) -> list[Part]:
        each = zip(training.feature_names[:3], h * training.units.factor, strict=False)
        widths = ", ".join(f"{width:.4g} in {name}" for name, width in each)
        words = (
            f"A class's density is the mean of a Gaussian on each point, with an SD of {widths}."
        )
        return [words, _priors(training), *_marginals(training, curve, focus)]

    return Section("Densities", parts)


def categories_section(training: TrainingSet, numbers: Gaussians) -> Section:
    """`numbers` has the columns that stand for no category."""

    def parts(focus: Focus) -> list[Part]:
        names, units, y = training.feature_names, training.units, training.y
        classes = [Heading("", group=c) for c in range(training.n_classes)]
        X, sizes, shares = units.to_data(training.X), np.bincount(y), []
        for span in training.categories:
            for f in span[:MOST_LINES]:
                share = (np.bincount(y, X[:, f]) + 1) / (sizes + max(len(span), 2))
                shares.append(Row([names[f], *share]))
        moments, taken = [], {f for span in training.categories for f in span}
        for at, f in enumerate([f for f in range(len(names)) if f not in taken][:MOST_LINES]):
            means = numbers.means[:, at] * units.factor[f] + units.offset[f]
            deviations = np.sqrt(numbers.covariances[:, at]) * units.factor[f]
            moments += [Row([names[f], "mean", *means]), Row([names[f], "SD", *deviations])]
        tables = [
            _priors(training),
            Table(["Category", *classes], shares[:MOST_LINES], "P(category | class)"),
            Table(["Feature", "", *classes], moments, "A Gaussian for each number"),
        ]
        words = (
            "Each feature is estimated by itself. A category's probability is (its rows + 1) / "
            "(the class's rows + the number of categories)."
        )
        return [words, *(table for table in tables if table.rows)]

    return Section("Likelihoods", parts)

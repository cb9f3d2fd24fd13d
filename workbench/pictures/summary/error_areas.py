"""A classifier's error along a single feature, as areas under the prior-weighted densities.

The error is Σ ∫ P(class) p(x | class) dx, each integral over the places where the answer is another
class. It is least where the highest curve always wins.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.charts import Axis, Chart, Series
from workbench.api.summaries import Part
from workbench.api.tables import Heading, Row, Table
from workbench.data.simulation.mixture import class_log_densities, class_names, class_priors
from workbench.data.simulation.sources import known_truth
from workbench.data.truth import Source, Truth
from workbench.models.fitted import FittedModel
from workbench.pictures.shown import ShownModel

_CELLS, _DRAWN, _STOPS = 8_000, 200, 401
# Beyond the rows, in spans of them. The first that holds nearly all of the probability is used.
_MARGINS = 0.0005, 0.25, 0.5, 1, 2, 4, 16, 64
_NEARLY_ALL = 0.9997
# Of the highest curve's peak. Lower curves are not drawn, and a crossing of them is not moved.
_NEGLIGIBLE = 2e-3
_SHADE = 0.45
_TOO_NARROW = "The classes are too narrow, or too far apart, for their areas to be measured."

Joint = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class ThresholdChart(Chart):
    """A chart along the one feature, in which a drag moves the probe to the nearest of `stops`."""

    stops: Floats = field(default_factory=lambda: np.empty(0))


def error_pages(shown: ShownModel, point: Floats | None) -> dict[str, Callable[[], list[Part]]]:
    """None unless it is a classifier of one number. `point` is the probed row, as a matrix."""
    model = shown.model
    if model.is_clusterer or not len(model.encoding.names) == len(model.encoding.numeric) == 1:
        return {}
    threshold = None if point is None or np.isnan(point[0, 0]) else float(point[0, 0])
    return {
        "Error areas": partial(_parts, model, lambda areas: areas.of_model(shown)),
        "Move the threshold": partial(_parts, model, lambda areas: areas.of_threshold(threshold)),
    }


def _parts(model: FittedModel, describe: Callable[["Areas"], list[Part]]) -> list[Part]:
    values = model.encode(model.data)[model.rows, 0]
    joint, priors, source = _densities(model, values)
    low, high = np.nanmin(values), np.nanmax(values)
    for margin in _MARGINS:
        reach = margin * (high - low or abs(high) or 1.0)
        edges = np.linspace(low - reach, high + reach, _CELLS + 1)
        x = (edges[:-1] + edges[1:]) / 2
        heights = joint(x[:, None])
        mass = heights.sum(axis=0) * (edges[1] - edges[0])
        if (_NEARLY_ALL * priors <= mass).all() and (mass <= 1.01 * priors + 1e-12).all():
            return [*describe(Areas(model.encoding.names[0], edges, x, heights)), source]
    return [_TOO_NARROW]


def _densities(model: FittedModel, values: Floats) -> tuple[Joint, Floats, str]:
    """Prior × density for each of the dataset's classes, the priors, and where they come from."""
    classes = model.data.classes
    truth, source = known_truth(model.data), "The curves are the true densities."
    logs: Callable[[Floats], Floats | None]
    if not truth and model.can("log_densities"):
        source = "The curves are the model's own estimates, so the areas are too."
        logs, codes, weights = model.log_densities, model.codes, model.weights
    else:
        if not truth:
            truth = _normal_curves(model, values)
            source = "The model has no densities, so a Gaussian was fitted to each class."
        logs, weights = partial(class_log_densities, truth), class_priors(truth)
        codes = np.array([classes.index(name) for name in class_names(truth)])
    placing = np.eye(len(classes))[codes] * weights[:, None]

    def joint(matrix: Floats) -> Floats:
        heights: Floats = np.exp(np.clip(np.asarray(logs(matrix)), -600, 600)) @ placing
        return heights

    return joint, placing.sum(axis=0), source


def _normal_curves(model: FittedModel, values: Floats) -> Truth:
    codes, sources = model.data.codes[model.rows], []
    for code, weight in zip(model.codes, model.weights, strict=True):
        if len(own := values[(codes == code) & ~np.isnan(values)]):
            sources.append(Source(model.data.classes[code], (own.mean(),), ((own.var(),),), weight))
    return Truth(model.encoding.names, tuple(sources), 0, 0)


@dataclass(frozen=True, eq=False)
class Areas:
    """Thin cells between `edges`, with centres `x`. `heights` is cells × classes."""

    name: str
    edges: Floats
    x: Floats
    heights: Floats

    @property
    def best(self) -> Ints:
        highest: Ints = self.heights.argmax(axis=1)
        return highest

    @property
    def mass(self) -> Floats:
        mass: Floats = self.heights * (self.edges[1] - self.edges[0])
        return mass

    @property
    def seen(self) -> Ints:
        """The cells from the first to the last in which there is something to see."""
        tall = np.flatnonzero(self.heights.max(axis=1) > _NEGLIGIBLE * self.heights.max())
        return np.arange(tall[0], tall[-1] + 1)

    def errors(self, answers: Ints) -> Floats:
        """Each class's area where the answer is another. A rejection is no error."""
        is_wrong = (answers[:, None] != np.arange(self.heights.shape[1])) & (answers[:, None] >= 0)
        errors: Floats = (self.mass * is_wrong).sum(axis=0)
        return errors

    def of_model(self, shown: ShownModel) -> list[Part]:
        answers = np.append(shown.model.codes, -1)[shown(self.x[:, None])]
        words = "Each shaded area is a class's chance of falling where the model answers another."
        series = self._shaded(answers)
        chart = Chart("The model's errors", Axis(self.name), Axis("Prior × density"), series)
        return [words, chart, self._table("Model", answers)]

    def of_threshold(self, wanted: float | None) -> list[Part]:
        """The best rule, with the threshold that is nearest to `wanted` moved there."""
        best, seen, top = self.best, self.seen, self.heights.max(axis=1)
        changes = np.flatnonzero(np.diff(best)) + 1
        changes = changes[(changes > seen[0]) & (changes <= seen[-1])]
        if not len(changes):
            return ["One class is the likeliest everywhere, so there is no threshold to move."]
        cuts = changes[top[changes] >= 10 * _NEGLIGIBLE * top[changes].max()]
        place = top[cuts].argmax() if wanted is None else np.abs(self.edges[cuts] - wanted).argmin()
        first, cut, last = np.concatenate([[seen[0]], cuts, [seen[-1] + 1]])[place : place + 3]
        # Moving it to an edge changes the answer in the cells between, and their error with it.
        below, above = best[cut - 1], best[cut]
        to = cut if wanted is None else np.abs(self.edges - wanted).argmin().clip(first, last)
        answers = best.copy()
        answers[to:cut], answers[cut:to] = above, below
        mass, cells = self.mass, np.arange(len(best))
        losses = mass[cells, best] - mass[cells, np.where(cells < cut, above, below)]
        total = np.append(0, losses.cumsum())
        curve = self.errors(best).sum() + np.abs(total - total[cut])
        drawn = np.unique(np.append(np.linspace(first, last, _DRAWN).astype(int), cut))
        at = float(self.edges[to])
        stops = np.linspace(self.edges[seen[0]], self.edges[seen[-1] + 1], _STOPS)
        along = Axis(self.name, includes=stops[[0, -1]].tolist())
        grip = Series("", np.array([at]), np.array([top.max()]), "text", None, "target")
        series = [
            Series("Error", self.edges[drawn], curve[drawn], "text"),
            Series("", np.array([at]), curve[[to]], "text", None, "target"),
        ]
        chart = partial(ThresholdChart, marked=at, stops=stops)
        shaded = [*self._shaded(answers), grip]
        return [
            f"Drag the threshold. The error is least at {self.edges[cut]:.4g}, where the curves "
            "cross: any other place adds an area.",
            chart(f"Threshold at {at:.4g}", along, Axis("Prior × density"), shaded),
            chart("Error by threshold", along, Axis("Error", True, [0]), series),
            self._table("Here", answers),
        ]

    def _shaded(self, answers: Ints) -> list[Series]:
        """Each class's curve, shaded where it is mistaken, and a rule at each threshold."""
        seen = self.seen
        changes = seen[1:][np.diff(answers[seen]) != 0][:_DRAWN]
        evenly = np.linspace(seen[0], seen[-1], _DRAWN).astype(int)
        drawn = np.unique(np.concatenate([evenly, changes - 1, changes]))
        x, said, series = self.x[drawn], answers[drawn], []
        for group in np.flatnonzero(self.heights.any(axis=0)).tolist():
            y = self.heights[drawn, group]
            band = 0 * y, y * ((said != group) & (said >= 0))
            series.append(Series("", x, y, band=band, group=group, opacity=_SHADE))
        across = (self.edges[changes][:, None] * [1, 1, np.nan]).ravel()
        up = np.tile([0, self.heights.max(), np.nan], len(changes))
        return [*series, Series("", across, up, "text")]

    def _table(self, name: str, answers: Ints) -> Table:
        areas = np.column_stack([self.errors(answers), self.errors(self.best)])
        rows = [Row(areas[c].tolist(), c) for c in np.flatnonzero(self.mass.any(axis=0)).tolist()]
        total = Row(areas.sum(axis=0).tolist(), is_bold=True)
        least = Heading("Bayes", "With the highest curve winning everywhere.", "{:.1%}")
        return Table([Heading(name, format="{:.1%}"), least], [*rows, total], "Shaded areas")

"""The sections of a mixture: its density and EM's progress, then those of its Gaussians."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.api import Axis, Chart, Floats, Focus, Part, Section, Series, TrainingSet
from workbench_builtin.gmm.mixture import UNUSED, Moment
from workbench_builtin.shared.gaussians import Gaussians
from workbench_builtin.shared.summaries.gaussians import GaussianSummary
from workbench_builtin.shared.summaries.pieces import (
    BREAK,
    first_features,
    specks,
    target,
    thinned,
    through,
)

ENCLOSED = (0.2, 0.4, 0.6, 0.8, 0.95)
_GRID = 70
_ABOUT = (
    "E shares each point among the Gaussians, by weight × density. M refits each Gaussian to its "
    "share. The likelihood never falls."
)


def mixture_sections(training: TrainingSet, moment: Moment) -> list[Section]:
    components, is_classifier = moment.drawn, bool(training.n_classes)
    weights, gaussians = components.weights, components.gaussians
    used = np.flatnonzero(weights.ravel() > UNUSED)
    groups = used // weights.shape[1] if is_classifier else used
    about = "EM fitted these Gaussians."
    if is_classifier:
        weights = weights * training.priors[:, None]
        about += " A weight is the class's prior × the Gaussian's share of the class."
    summary = GaussianSummary(
        training,
        Gaussians(gaussians.means[used], gaussians.covariances[used]),
        weights.ravel()[used],
        groups,
        about,
        moment.is_tied and not is_classifier,
        "Weight",
    )
    return [summary.section("EM", partial(_parts, moment)), *summary.sections()]


def _parts(moment: Moment, summary: GaussianSummary, focus: Focus) -> list[Part]:
    values = np.array(moment.objectives)
    steps = np.unique(np.append(np.arange(len(values))[thinned(len(values))], len(values) - 1))
    series = [
        Series(moment.objective_name, steps.astype(float), values[steps], "text"),
        target(np.array([moment.iteration, values[moment.iteration]])),
    ]
    title = f"{moment.objective_name}: {values[moment.iteration]:,.2f}"
    progress = Chart(title, Axis("Iteration", includes=[0, 2]), Axis("ln L"), series)
    if not summary.has_room:
        return [_ABOUT, progress]
    density = _density(summary) if summary.width > 1 else summary.marginal(0, focus)
    return [_ABOUT, *first_features(summary.training, 2), density, progress]


def _density(summary: GaussianSummary) -> Chart:
    """Level lines over the first two features: of the mixture, or of each class's."""
    from contourpy import contour_generator

    X, owners = summary.sample
    low, high = X[:, :2].min(axis=0), X[:, :2].max(axis=0)
    margin = np.where(high > low, 0.3 * (high - low), 3 * np.sqrt(summary.variances[0, :2]))
    xs, ys = np.linspace(low - margin, high + margin, _GRID).T
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    flat = Gaussians(summary.means, summary.covariances).over([0, 1])
    terms = summary.weights[:, None] * np.exp(flat.log_densities(points).clip(-600, 600))
    series = []
    for group in range(summary.training.n_classes) or [None]:
        heights = terms[slice(None) if group is None else summary.groups == group].sum(axis=0)
        tracer = contour_generator(xs, ys, heights.reshape(_GRID, _GRID), line_type="Separate")
        lines = [np.asarray(line) for level in _levels(heights) for line in tracer.lines(level)]
        path = np.vstack([BREAK, *(part for line in lines for part in (line, BREAK))])
        series.append(
            through(
                path, "Density" if group is None else "", colour="muted", line="faint", group=group
            )
        )
    chart = summary.plane("The mixture's density", series + specks(X, summary.groups[owners]))
    # The axes follow the points, and so hold still while EM runs.
    x, y = (
        replace(axis, includes=at[[0, -1]].tolist()) for axis, at in ((chart.x, xs), (chart.y, ys))
    )
    return replace(chart, x=x, y=y)


def _levels(heights: Floats) -> list[float]:
    """The heights whose lines enclose set shares of the probability."""
    falling = np.sort(heights)[::-1]
    mass = falling.cumsum()
    return sorted(set(falling[np.searchsorted(mass, np.multiply(ENCLOSED, mass[-1]))].tolist()))

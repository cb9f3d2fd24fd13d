"""What `auto` does for a clusterer: the lowest BIC if it has one, or else the best silhouette.

Any rows have a best silhouette, even rows with no clusters in them. So it must also beat what the
same clusterer gets on simulated rows of the same spread that form a single cloud.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import take_rows
from workbench.jobs.errors import Refused
from workbench.models.encoding import Encoding
from workbench.models.fitted import FittedModel
from workbench.models.request import FitRequest
from workbench.models.resampling import in_order
from workbench.models.settings import automatic

MOST_ROWS = 2_000
_CLOUDS_OF_EACH_SHAPE = 4
# Over √rows, about two standard errors of a silhouette.
_LEAST_MARGIN = 0.3
# BIC seldom comes down again once it has failed to for this many candidates, and they cost most.
_PATIENCE = 3
# A Gaussian on two rows is a line, whose likelihood has no bound.
_FEWEST_ROWS = 3

Fitter = Callable[[FitRequest, Ints | None], FittedModel]


def silhouette(X: Floats, labels: Ints) -> float | None:
    """The mean silhouette width of the rows that are not noise, where it is defined."""
    from sklearn.metrics import silhouette_score

    X, labels = X[labels >= 0], labels[labels >= 0]
    if not 1 < len(np.unique(labels)) < len(labels):
        return None
    # Centred, because distances from dot products lose their digits far from the origin.
    return float(silhouette_score(X - X[0], labels))


def fit_chosen(request: FitRequest, fit: Fitter, rows: Ints, seed: int) -> FittedModel:
    """The model of `rows`, with a value chosen for each parameter that is `auto`."""
    random, grid = np.random.default_rng(seed), automatic(request.spec, request.info)
    matrix = Encoding.of(request.data).encode(request.data)
    sample = np.sort(random.permutation(in_order(matrix, rows))[:MOST_ROWS])

    def candidates() -> Iterator[FittedModel]:
        for values in itertools.product(*(each.search for each in grid)):
            chosen = {each.name: value for each, value in zip(grid, values, strict=True)}
            with suppress(Refused):
                yield replace(fit(request.with_params(chosen), sample), chosen=chosen)

    models = candidates()
    if not (first := next(models, None)):  # This says why all were refused.
        return fit(request.with_params({each.name: each.search[0] for each in grid}), rows)
    if "bic" in first.stats:
        best, notices = _by_bic(first, models, _PATIENCE if len(grid) == 1 else np.inf)
    else:
        best, notices = _by_silhouette(request, fit, [first, *models], random)
    if len(sample) < len(rows):
        best = replace(fit(request.with_params(best.chosen), rows), chosen=best.chosen)
    ends = [each.name for each in grid if best.chosen[each.name] == each.search[-1]]
    if len(grid) == 1 and ends and isinstance(grid[0].search[-1], int):
        notices.append(f"auto stops at {setting(best.chosen)}, and more may fit better.")
    return replace(best, notices=(*notices, *best.notices))


def setting(chosen: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in chosen.items())


def _by_bic(
    best: FittedModel, others: Iterator[FittedModel], patience: float
) -> tuple[FittedModel, list[str]]:
    failures = 0
    for model in others:
        is_sound = (np.bincount(model.labels[model.labels >= 0]) >= _FEWEST_ROWS).all()
        if is_sound and model.stats.get("bic", np.inf) < best.stats["bic"]:
            best, failures = model, 0
        elif (failures := failures + 1) >= patience:
            break
    is_one = len(best.classes) < 2
    return best, ["No clusters stand out: a single one has the lowest BIC."] if is_one else []


def _by_silhouette(
    request: FitRequest, fit: Fitter, models: list[FittedModel], random: np.random.Generator
) -> tuple[FittedModel, list[str]]:
    scores = list(map(_score, models))
    best, score = models[int(np.argmax(np.round(scores, 9)))], max(scores)
    whole = next((model for model in models if len(model.classes) == 1), best)
    if score <= 0:
        return whole, ["No clusters stand out."]
    chosen, chances = request.with_params(best.chosen), []
    for cloud in _clouds(take_rows(request.data, best.rows), random):
        chances.append(0.0)
        with suppress(Refused):
            chances[-1] = _score(fit(replace(chosen, data=cloud), None))
    by_shape = np.reshape(chances, (_CLOUDS_OF_EACH_SHAPE, -1))
    # The best of a few draws and their range together are about three standard deviations.
    margins = np.ptp(by_shape, axis=0).clip(_LEAST_MARGIN / len(best.rows) ** 0.5)
    if score > (by_shape.max(axis=0) + margins).max():
        return best, []
    figures = f"a silhouette of {score:.2f}, and rows with no clusters reach {max(chances):.2f}"
    if score > max(chances):
        return best, [f"These clusters may be chance: they have {figures}."]
    return whole, [f"No clusters stand out: the best split, {setting(best.chosen)}, has {figures}."]


def _score(model: FittedModel) -> float:
    """Noise counts as 0, or else leaving out the hard rows would win."""
    X = model.pipeline(model.encoding.encode(model.data)[model.rows])
    return (silhouette(X, model.labels) or 0) * float((model.labels >= 0).mean())


def _clouds(data: Dataset, random: np.random.Generator) -> Iterator[Dataset]:
    """Even boxes and Gaussians with the measurements' covariance, and the categories shuffled."""
    categories = [each for each in data.features if each.is_category]
    measured = [each for each in data.features if each not in categories]
    X = np.array([each.values for each in measured]).reshape(-1, len(data)).T
    spreads = np.nanstd(X, axis=0)
    Z = np.nan_to_num((X - np.nanmean(X, axis=0)) / np.where(spreads > 0, spreads, 1))
    _, lengths, axes = np.linalg.svd(Z / len(Z) ** 0.5, full_matrices=False)
    shape = len(data), len(lengths)
    for _ in range(_CLOUDS_OF_EACH_SHAPE):
        for draws in (random.uniform(-(3**0.5), 3**0.5, shape), random.normal(size=shape)):
            cloud = (draws * lengths) @ axes * spreads
            numbers = (Column(each.name, x) for each, x in zip(measured, cloud.T, strict=True))
            shuffled = (c.with_values(random.permutation(np.sort(c.values))) for c in categories)
            yield Dataset(data.name, (*numbers, *shuffled), data.origin)

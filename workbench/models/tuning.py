"""What `auto` does: choosing parameters by cross-validation inside the training rows."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.folds import deal_folds
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.jobs.errors import Refused
from workbench.jobs.running import runner
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.request import FitRequest
from workbench.models.resampling import in_order, split_groups
from workbench.models.settings import search_grid

FOLDS = 5
# A difference of this many standard errors is more than chance.
CLEAR = 2.0

Fitter = Callable[[FitRequest, Ints], FittedModel]


def tune(request: FitRequest, fit: Fitter, matrix: Floats, rows: Ints, seed: int) -> dict[str, Any]:
    """A value for each parameter that is `auto`. `matrix` holds all the dataset's rows, encoded.

    A candidate that the algorithm refuses is chosen, and its refusal seen, only if all are refused.
    """
    data = request.data
    rows, fold_of_row = _deal(data, matrix, rows, seed)
    tests = [fold_of_row == fold for fold in np.unique(fold_of_row)]

    def losses(candidate: dict[str, Any]) -> Floats:
        table = np.zeros((2, len(rows)))
        for test in tests if len(tests) > 1 else ():
            runner().renew()
            try:
                model = fit(request.with_params(candidate), rows[~test])
            except (Refused, InputError):
                return table + np.nan
            table[:, test] = _losses(request, model, matrix[rows[test]], data.codes[rows[test]])
        return table

    grid = search_grid(request)
    candidates = [dict(zip(grid, each, strict=True)) for each in itertools.product(*grid.values())]
    costs, briers = np.stack([losses(candidate) for candidate in candidates], axis=1)
    return candidates[choose(costs, briers, tuple(map(len, grid.values())))]


def _deal(data: Dataset, matrix: Floats, rows: Ints, seed: int) -> tuple[Ints, Ints]:
    """The rows in order of their values, and their folds, which so ignore the table's order."""
    rows = in_order(np.column_stack([matrix, data.codes]), rows)
    if (groups := split_groups(data)) is not None:
        _, first_rows, numbers = np.unique(groups[rows], return_index=True, return_inverse=True)
        groups = first_rows[numbers]
    return rows, deal_folds(data.codes[rows], FOLDS, seed, groups)


def _losses(request: FitRequest, model: FittedModel, matrix: Floats, truth: Ints) -> Floats:
    """Each row's cost and Brier score, weighted as the model's priors weigh its class."""
    data, posteriors = request.data, model.probabilities(matrix)
    weights = np.ones(len(data.classes))
    weights[model.codes] = model.weights * len(model.rows)
    weights[model.codes] /= np.bincount(data.codes[model.rows])[model.codes]
    rule, brier = DecisionRule(request.rule.costs), np.zeros(len(truth))
    if posteriors is None:
        decided = model.decide(matrix)
    else:
        decided = rule.decide(posteriors, model.class_names)
    # The Brier score weighs all mistakes alike, so it has no say where they have costs.
    if posteriors is not None and not rule.costs:
        brier = ((posteriors - (truth[:, None] == model.codes)) ** 2).sum(axis=1)
    cost = rule.cost_matrix(data.classes)[truth, model.codes[decided]]
    losses: Floats = np.array([cost, brier]) * weights[truth]
    return losses


def choose(costs: Floats, briers: Floats, shape: tuple[int, ...]) -> int:
    """The best of a grid of candidates, from candidates × rows of losses; NaN where refused.

    The lowest cost is partly luck. So all that are not clearly costlier stay in, unless their
    probabilities are clearly worse, and each of those is judged with its neighbours in the grid.
    The first, which is the simplest, wins a tie.
    """
    means = costs.mean(axis=1)
    running = ~np.isnan(means)
    if not running.any():
        return 0
    running = _near_best(costs, running)
    # Standing beside a hopeless candidate is no fault.
    smooth = np.fmin(means, means[running].max()).reshape(shape)
    for axis, size in enumerate(shape):
        before, after = (smooth.take(np.arange(size) + step, axis, mode="clip") for step in (-1, 1))
        smooth = (before + 2 * smooth + after) / 4
    scores = np.where(_near_best(briers, running), smooth.ravel(), np.inf)
    return int(np.isclose(scores, scores.min(), atol=0).argmax())


def _near_best(losses: Floats, among: Bools) -> Bools:
    """Those whose mean loss is not clearly above the lowest, by their differences row by row."""
    excess = losses - losses[np.where(among, losses.mean(axis=1), np.inf).argmin()]
    errors = excess.std(axis=1) / np.sqrt(losses.shape[1])
    near: Bools = among & (excess.mean(axis=1) <= CLEAR * errors)
    return near

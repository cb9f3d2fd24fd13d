"""Learning curves: the errors of a classifier that trains on more and more of the rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation.intervals import error_interval
from workbench.evaluation.scores import error_rate
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.sweeps import Point
from workbench.evaluation.trials import tested_matrix
from workbench.jobs.errors import NeedsData
from workbench.jobs.task import Work
from workbench.models.answers import answer
from workbench.models.decisions import REJECTED
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling

_SIZES = 9


def balanced_order(classes: Ints, seed: int) -> Ints:
    """A random order in which every start holds the classes in proportion, each of them early."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    counts = np.bincount(classes)
    rank = np.arange(len(classes)) - np.repeat(np.cumsum(counts) - counts, counts)
    order: Ints = by_class[np.argsort(rank / np.repeat(counts, counts), kind="stable")]
    return order


def _learning_point(request: FitRequest, share: float) -> Iterator[Point | None]:
    """The point for `share` of the training rows, after a None for each fit."""
    plan, data = plan_splits(request), request.data
    wrong, answered = np.zeros((2, len(plan.tested)))
    sizes, train_errors = [], []

    def decisions(matrix: Floats) -> Ints:
        return answer(model, matrix, len(plan.classes)).decisions(request.rule, data)

    for split in range(plan.count):
        rows = plan.training_rows(split)
        order = balanced_order(data.codes[rows].astype(np.intp), request.protocol.seed + split)
        rows = np.sort(rows[order[: max(1, round(share * len(rows)))]])
        model, places = fit(request, rows), plan.places(split)[1]
        tested = decisions(tested_matrix(model, request, split))
        answered[places] += tested != REJECTED
        wrong[places] += (tested != REJECTED) & (tested != plan.truth[places])
        sizes.append(len(rows))
        trained = decisions(model.encode(data)[rows])
        train_errors.append(error_rate(data.codes[rows].astype(np.intp), trained) or 0.0)
        yield None
    figures = {"train_error": float(np.mean(train_errors))}
    if answered.any():
        shares = wrong / plan.repeats, answered / plan.repeats
        low, high = error_interval(*shares, plan.groups, plan.is_resampled)
        figures |= {"error": float(wrong.sum() / answered.sum()), "low": low, "high": high}
    yield Point(round(float(np.mean(sizes))), figures)


def learning_works(request: FitRequest) -> list[Work[Any]]:
    """The work of a `Point` for each size, from two rows a class to all."""
    if request.protocol.kind == "loo":
        request = replace(request, protocol=Resampling(seed=request.protocol.seed))
    plan = plan_splits(request)
    if not plan.count:
        raise NeedsData(plan.notices[0])
    most = len(plan.training_rows(0))
    fewest = min(most, max(2 * int(np.count_nonzero(request.data.class_counts)), most // 200))
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round()).tolist()
    return [request.work(_learning_point, size / most, parts=plan.count + 1) for size in sizes]

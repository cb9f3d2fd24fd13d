"""Permutation importance: the AUC that a model loses on held-out rows without each column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.tables import Heading, Interval, Row, Table
from workbench.data.notices import counted, listed, notices
from workbench.evaluation.features.dependence import Dependence
from workbench.evaluation.features.shuffling import MOST_COLUMNS, Shuffled, shuffle_columns
from workbench.evaluation.intervals import RESAMPLING_FACTOR
from workbench.evaluation.metrics import totals
from workbench.evaluation.splits import SplitPlan, plan_splits
from workbench.jobs.errors import NeedsData
from workbench.jobs.task import Work
from workbench.models.request import FitRequest, time_limit
from workbench.models.subsets.association import associations

# The share of the class that a column explains alone, and the AUC of a model that learned much.
_TELLING, _SKILLED = 0.2, 0.8
_MOST_SPLITS, _ENOUGH_ROWS = 10, 20_000
_MOST_NAMED = 3
_HEADINGS = (
    "Column",
    Heading(
        "Importance",
        "The AUC that the model loses on held-out rows when this column is shuffled. Columns that "
        "repeat each other can stand in for each other, and so each counts for less.",
        "{:z.3f}",
    ),
    Heading("95% interval", "For the importance, on new rows.", "{:z.3f}"),
    Heading("Alone", "How much of the class this column explains, with no model.", "{:.1%}"),
)


@dataclass(frozen=True)
class Driver:
    """One of the table's columns. If it was never shuffled, it has only `alone`.

    Attributes:
        is_clear: Whether the importance is above 0, allowing for how many columns were tried.
        alone: Its `association` with the class.
    """

    name: str
    importance: float | None = None
    interval: tuple[float, float] | None = None
    is_clear: bool = False
    alone: float = 0.0
    dependence: Dependence | None = None


@dataclass(frozen=True)
class Importance:
    """What drives a model. It has the fields of `importance --json`, and prints as a table.

    Attributes:
        auc: That of the rows that were shuffled, before they were.
        has_probabilities: If not, a dependence has the share of the rows that get each answer.
        features: The most important first.
    """

    name: str
    classes: tuple[str, ...]
    description: str
    auc: float
    has_probabilities: bool
    features: tuple[Driver, ...]
    notices: tuple[str, ...]

    @property
    def summary(self) -> str:
        clear = [each.name for each in self.features if each.is_clear]
        if not clear:
            text = f"No one column clearly helps {self.name} on held-out rows."
            ranked = sorted(self.features, key=lambda each: -each.alone)[:_MOST_NAMED]
            telling = [each.name for each in ranked if each.alone >= _TELLING]
            if telling[1:] and self.auc > _SKILLED:
                text = (
                    f"{self.name} needs no one column, since others can stand in for each. "
                    f"Alone, {listed(telling)} say most about the class."
                )
            return text
        return f"{self.name} relies most on {listed(clear[:_MOST_NAMED])}."

    def table(self, most: int | None = None) -> Table:
        def row(each: Driver) -> Row:
            bar = each.interval and Interval(*each.interval, each.importance or 0)
            return Row([each.name, each.importance, bar, each.alone], is_bold=each.is_clear)

        return Table(_HEADINGS, list(map(row, self.features[:most])), f"Importance to {self.name}")

    def __repr__(self) -> str:
        return "\n".join([self.description, "", str(self.table()), "", self.summary, *self.notices])


def importance_work(request: FitRequest) -> Work[Importance]:
    """It uses the comparison's first deal, and of a large table only the first few splits."""
    request.training_rows()
    request = _with_mixed_folds(request)
    plan, columns = plan_splits(request), min(len(request.data.features), MOST_COLUMNS)
    mixed = [n for n in range(plan.count) if np.ptp(plan.truth[plan.places(n)[1]])]
    if not mixed:
        raise NeedsData("Importance needs a split that tests rows of two classes. Add more rows.")
    splits = mixed[: -(-_ENOUGH_ROWS * plan.count // len(plan.tested))]
    calls = [partial(shuffle_columns, request, split, len(splits)) for split in splits]
    return Work(
        [partial(associations, request.data, plan.labelled), *calls],
        1 + len(splits) * (columns + 2),
        time_limit(request.data),
        request.info.blame,
        partial(_assemble, request, plan),
    )


def _with_mixed_folds(request: FitRequest) -> FitRequest:
    """An AUC needs two classes in a fold, which leave-one-out and very small folds lack."""
    protocol = replace(request.protocol, repeats=1)
    if protocol.kind in ("folds", "loo"):
        wanted = protocol.folds if protocol.kind == "folds" else _MOST_SPLITS
        folds = min(wanted, _MOST_SPLITS, int(np.sort(request.data.class_counts)[-2]))
        protocol = replace(protocol, kind="folds", folds=max(folds, 2))
    return replace(request, protocol=protocol)


def _assemble(request: FitRequest, plan: SplitPlan, parts: list[Any]) -> Importance:
    alone = next(each for each in parts if isinstance(each, dict))
    splits = sorted((each for each in parts if isinstance(each, Shuffled)), key=lambda s: s.split)
    places = np.concatenate([each.places for each in splits])
    tried = {name for each in splits for name in each.losses}

    def driver(name: str) -> Driver:
        if name not in tried:
            return Driver(name, alone=alone[name])
        losses = np.concatenate([s.losses.get(name, np.zeros(len(s.places))) for s in splits])
        mean = float(losses.sum()) / 2 / len(splits)
        half, strict = _margins(losses / len(splits), plan, places, len(tried))
        interval = max(mean - half, -1.0), min(mean + half, 1.0)
        return Driver(name, mean, interval, mean > strict, alone[name], _dependence(name, splits))

    drivers = sorted(
        map(driver, alone),
        key=lambda each: (each.importance is None, -(each.importance or 0), -each.alone, each.name),
    )
    description = f"{plan.description}; {counted(len(places), 'row')} shuffled."
    if len(alone) > MOST_COLUMNS:
        description += f" Each fit tried the {MOST_COLUMNS} columns that say most alone."
    return Importance(
        str(request.spec),
        request.data.classes,
        description,
        float(np.mean([each.auc for each in splits])),
        splits[0].has_probabilities,
        tuple(drivers),
        tuple(notice.text for notice in notices(request.data)),
    )


def _margins(losses: Floats, plan: SplitPlan, places: Ints, tests: int) -> tuple[float, float]:
    """Half the 95% interval, for one column and for all the `tests` together.

    The variance is DeLong's, summed by groups if there are any.
    """
    from scipy.special import stdtrit

    truth = plan.truth[places]
    sizes = np.bincount(truth)[truth]
    # The only row of a class has no others to vary from, so all that it adds is in doubt.
    centred = np.where(sizes > 1, losses - totals(truth, losses)[truth] / sizes, losses)
    centred *= np.sqrt(sizes / np.maximum(sizes - 1, 1))
    if plan.groups is not None:
        centred = totals(np.unique(plan.groups[places], return_inverse=True)[1], centred)
    if len(centred) < 2:
        return 2.0, 2.0
    variance = float(centred @ centred) * (RESAMPLING_FACTOR if plan.is_resampled else 1)
    # A rare class has most of the variance, and only as many degrees of freedom as it has rows.
    freedom = min(len(centred), int(np.sort(np.bincount(truth))[-2])) - 1
    one, every = stdtrit(max(freedom, 1), 1 - 0.025 / np.array([1, tests])) * np.sqrt(variance)
    return float(one), float(every)


def _dependence(name: str, splits: Sequence[Shuffled]) -> Dependence:
    found = [each for each in splits if name in each.dependences]
    tables = [each.dependences[name].probabilities for each in found]
    means = np.average(tables, axis=0, weights=[each.averaged for each in found])
    return replace(found[0].dependences[name], probabilities=means)

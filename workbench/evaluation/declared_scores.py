"""The scores that plugins declare, as figures and as criteria to rank by."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.extensions.scores import Score
from workbench.jobs.errors import ModelError, attempt, blamed_on
from workbench.jobs.pool import WorkerPool
from workbench.jobs.running import runner
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Work
from workbench.models.criteria import CRITERIA, Criterion, HeldOut
from workbench.models.decisions import REJECTED
from workbench.registry.catalog import Catalog, ExtensionInfo

T = TypeVar("T")
Info = ExtensionInfo[Score]

TIME_LIMIT_S = 10.0
_CHUNK_ROWS = 500
# Why each score that has been run is not run again, if it hung or crashed. A reload forgets it.
_stopped: WeakKeyDictionary[Info, str] = WeakKeyDictionary()


def criteria_in(catalog: Catalog) -> Mapping[str, Criterion]:
    """All that models can be ranked by."""
    return CRITERIA | {
        id: Criterion(i.declared.name, partial(_losses, i), "{:.3f}", i.declared.higher_is_better)
        for id, i in catalog.of(Score).items()
    }


def declared_scores(tested: HeldOut, catalog: Catalog) -> tuple[dict[str, float | None], list[str]]:
    """Each score by its id, and a sentence for each that failed."""
    figures: dict[str, float | None] = {}
    failures = []
    for id, info in catalog.of(Score).items():
        found = attempt(_run, _figure, info, tested)
        figures[id] = found if isinstance(found, float) and np.isfinite(found) else None
        if isinstance(found, Exception):
            failures.append(f"{str(found).rstrip('.')}.")
    return figures, failures


def _losses(info: Info, tested: HeldOut) -> Floats | None:
    """A failure is told of with the figure."""
    found = attempt(_run, _jackknife, info, tested)
    if not isinstance(found, np.ndarray):
        return None
    # A rejected row has no say, so it gets the mean.
    values = np.full(len(tested.truth), found.mean())
    values[tested.decisions != REJECTED] = found
    return 1 - values if info.declared.higher_is_better else values


@cache
def _worker() -> WorkerPool:
    return WorkerPool(1)


def _run(function: Callable[[Info, Ints, Any], T], info: Info, tested: HeldOut) -> T | None:
    """It blocks. Scores follow a threshold as it is dragged, so the worker is kept."""
    answered = tested.decisions != REJECTED
    given = tested.answers.probabilities if info.declared.needs_probabilities else tested.decisions
    if given is None or not answered.any():
        return None
    call = partial(function, info, tested.truth[answered], given[answered])
    if info.plugin.is_builtin:
        return call()
    if info not in _stopped:
        if all(each.plugin is not info.plugin for each in list(_stopped)):
            _worker().renew()  # The plugin may have been edited.
        _stopped[info] = ""
    if _stopped[info]:
        raise ModelError(_stopped[info])
    scheduler = Scheduler(_worker())
    work = Work[T | Exception]([partial(attempt, call)], 1, TIME_LIMIT_S, info.blame)
    try:
        outcome = scheduler.wait(scheduler.start(work))
    except ModelError as error:
        _stopped[info] = str(error)
        raise
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _figure(info: Info, y: Ints, given: Any) -> float:
    with blamed_on(info.blame, "compute"):
        return float(info.declared.compute(y.copy(), given.copy()))


def _jackknife(info: Info, y: Ints, given: Any) -> Floats | None:
    """A value for each row, with the score as their mean and its variance as theirs.

    Paired tests can then compare any score as they compare errors. Probabilities make all rows
    differ, so their influence is measured within random chunks, to keep the time linear.
    """
    if not np.isfinite(whole := _figure(info, y, given)):
        return None
    order, influence = np.random.default_rng(0).permutation(len(y)), np.zeros(len(y))
    for rows in np.array_split(order, 1 if given.ndim == 1 else -(-len(y) // _CHUNK_ROWS)):
        cells = np.column_stack([y[rows], given[rows]])
        _, firsts, kinds = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        without = np.array([*_left_out(info, y[rows], given[rows], firsts)])[kinds]
        if (is_known := np.isfinite(without)).any():
            influence[rows[is_known]] = (len(rows) - 1) * (
                without[is_known].mean() - without[is_known]
            )
    return whole + influence


def _left_out(info: Info, y: Ints, given: Any, rows: Ints) -> Iterator[float]:
    """The score without each of these rows. One that a score cannot do without gives NaN."""
    renewed_at = -np.inf
    for row in rows:
        if time.monotonic() > renewed_at + 1:
            runner().renew()
            renewed_at = time.monotonic()
        found = attempt(_figure, info, np.delete(y, row), np.delete(given, row, axis=0))
        yield found if isinstance(found, float) else np.nan

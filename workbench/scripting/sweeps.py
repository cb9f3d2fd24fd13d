"""`workbench.sweep`: the curve of the Curves tab, for scripts."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.api.tables import Heading, Row, Table
from workbench.data.errors import InputError
from workbench.evaluation.sweeps import Point, sweep_values, sweep_works, sweepable
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.models.settings import check
from workbench.reports.tables import stat_heading
from workbench.scripting.algorithms import Learner, request_for
from workbench.scripting.datasets import Rows, as_dataset, as_test_set, caller_of
from workbench.scripting.display import NO_FRAME, Caller, Displayed, Part
from workbench.scripting.running import scheduler_on

_ERRORS = {
    "train_error": "Training error",
    "error": "Test error",
    "low": "95% low",
    "high": "95% high",
    "true_error": "True error",
}


@dataclass(frozen=True)
class Sweep(Displayed):
    """A point for each value of a parameter. One with no figures has a reason in `failures`."""

    parameter: str
    points: tuple[Point, ...]
    failures: Mapping[str, str]
    caller: Caller = field(default=NO_FRAME, compare=False)

    def table(self) -> Table:
        names = list(dict.fromkeys(name for point in self.points for name in point.figures))
        headings = [
            Heading(_ERRORS[name], format="{:.1%}") if name in _ERRORS else stat_heading(name)
            for name in names
        ]
        rows = [Row([point.value, *map(point.figures.get, names)]) for point in self.points]
        return Table([self.parameter, *headings], rows)

    @property
    def _reasons(self) -> list[str]:
        return [f"{self.parameter}={value}: {why}" for value, why in self.failures.items()]

    def parts(self) -> list[Part]:
        return [self.table(), self._reasons]

    def __repr__(self) -> str:
        return "\n".join([str(self.table()), *self._reasons])


def sweep(
    spec: Learner,
    data: Rows,
    parameter: str,
    values: Iterable[Any] | None = None,
    *,
    target: str | None = None,
    folds: int | str | None = None,
    holdout: float | None = None,
    test: Rows = None,
    seed: int = 0,
    executor: Executor | None = None,
) -> Sweep:
    """A classifier's errors, or a clusterer's quality, at each value of one parameter.

    By default the `values` are those of the Curves tab. The options are those of `compare`.
    """
    data = as_dataset(data, target)
    protocol = Resampling().chosen(folds, None, holdout, test is not None, seed)
    request = request_for(spec, data, protocol, as_test_set(test, data))
    tried = _usual_values(request, parameter) if values is None else _given_values(values)
    for value in tried:
        check(request.with_params({parameter: value}))
    with scheduler_on(executor) as scheduler:
        tasks = list(zip(tried, scheduler.run(sweep_works(request, parameter, tried)), strict=True))
    points = tuple(Point(value, {}) if task.error else task.result for value, task in tasks)
    failures = {str(value): str(task.error) for value, task in tasks if task.error}
    return Sweep(parameter, points, failures, caller_of(data))


def _usual_values(request: FitRequest, name: str) -> list[Any]:
    known = {each.name: each for each in sweepable(request.spec, request.info, request.data)}
    if name not in known:
        hint = f", or sweep one of {', '.join(known)}" if known else ""
        raise InputError(f"{request.info.id} has no range for “{name}”. Give the values{hint}.")
    return sweep_values(request.spec, known[name])


def _given_values(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable) or not (listed := list(values)):
        raise InputError("The values must be a list of at least one, as in [1, 5, 15].")
    return [each.item() if isinstance(each, np.generic) else each for each in listed]

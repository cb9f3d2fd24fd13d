"""A model at each value of one parameter: errors for a classifier, quality for a clusterer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.data.column import as_number
from workbench.data.dataset import Dataset
from workbench.evaluation.clusters import assess
from workbench.evaluation.scores import score_model
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.trials import WHOLE, run_trials
from workbench.jobs.pool import default_time_limit
from workbench.jobs.work import Work
from workbench.models.decisions import DecisionRule
from workbench.models.fitting import fit
from workbench.models.resampling import Resampling
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.parameters import ParameterInfo
from workbench.registry.spec import ModelSpec

_STEPS = 11


@dataclass(frozen=True)
class Point:
    """One place on a curve. A classifier's figures are `train_error`, `error`, `low`, `high` and
    perhaps `true_error`; a clusterer's are its stats."""

    value: Any
    figures: Mapping[str, float]


def sweepable(spec: ModelSpec, info: AlgorithmInfo) -> list[ParameterInfo]:
    """The parameters that are in effect and have a range to try, the likeliest first."""
    values = {each.name: each.default for each in info.parameters} | dict(spec.params)

    def in_effect(each: ParameterInfo) -> bool:
        return all(str(values.get(name)) in map(str, ok) for name, ok in each.only_if.items())

    found = [p for p in info.parameters if in_effect(p) and len(sweep_values(spec, p)) > 1]
    return sorted(found, key=lambda each: (not each.search, each.advanced))


def current_value(spec: ModelSpec, parameter: ParameterInfo) -> Any:
    """In the form that `sweep_values` lists it, or None if it is left to the data or to `auto`."""
    value = spec.params.get(parameter.name, parameter.default)
    if parameter.editor not in ("int", "float"):
        return None if value in (None, "auto") else str(value)
    number = as_number(str(value))
    return int(number) if number is not None and parameter.editor == "int" else number


def sweep_values(spec: ModelSpec, parameter: ParameterInfo) -> list[Any]:
    """The declared search values, or else a spread over its range; and the present value."""
    current = current_value(spec, parameter)
    own = [] if current is None else [current]
    if parameter.editor not in ("int", "float"):
        return [*dict.fromkeys([*map(str, parameter.search), *own])] if parameter.search else []
    values = [*(parameter.search or _spread(parameter)), *own]
    return sorted({round(each) if parameter.editor == "int" else float(each) for each in values})


def _spread(parameter: ParameterInfo) -> list[float]:
    low, high = parameter.slider or (parameter.minimum, parameter.maximum)
    if low is not None and high is not None and parameter.slider:
        space = np.geomspace if parameter.log and low > 0 else np.linspace
        return [float(f"{each:.3g}") for each in space(low, high, _STEPS)]
    # With no declared range, go a factor of 8 either way from the default, inside the bounds.
    near = [(parameter.default or 1) * 2.0**power for power in range(-3, 4)]
    whole = [round(each) for each in near] if parameter.editor == "int" else near
    return [v for v in whole if v and (low is None or v > low) and (high is None or v < high)]


def run_classifier_point(
    spec: ModelSpec,
    data: Dataset,
    catalog: Catalog,
    protocol: Resampling,
    test: Dataset | None,
    value: Any,
) -> Iterator[Point | None]:
    """Yields None after each fit, to show that it is alive, and then the point."""
    plan, trials = plan_splits(data, protocol, test), []
    for trial in run_trials(spec, data, catalog, protocol, test, range(WHOLE, plan.count)):
        trials.append(trial)
        yield None
    score = score_model("", "", trials, data, plan, DecisionRule())
    low, high = score.interval or (None, None)
    figures = {"train_error": score.train_error, "error": score.error, "low": low, "high": high}
    figures["true_error"] = score.truth.error if score.truth else None
    yield Point(value, {name: each for name, each in figures.items() if each is not None})


def run_clusterer_point(
    spec: ModelSpec, data: Dataset, catalog: Catalog, value: Any
) -> Iterator[Point]:
    yield Point(value, assess(fit(spec, data, catalog), data).stats)


def sweep_works(
    spec: ModelSpec,
    name: str,
    values: Sequence[Any],
    data: Dataset,
    catalog: Catalog,
    protocol: Resampling,
    test: Dataset | None,
) -> list[Work]:
    """One work for each value, so that a value that fails leaves only a gap."""
    info = catalog[spec.algorithm]
    limit = default_time_limit(data)

    def work(value: Any) -> Work:
        common = spec.with_params({name: value}), data, catalog
        if info.kind == "clusterer":
            return Work(((run_clusterer_point, (*common, value)),), 1, limit, info.blame)
        task = run_classifier_point, (*common, protocol, test, value)
        return Work((task,), plan_splits(data, protocol, test).count + 2, limit, info.blame)

    return [work(value) for value in values]


def points_in(parts: Sequence[Any]) -> list[Point]:
    return [part for part in parts if isinstance(part, Point)]

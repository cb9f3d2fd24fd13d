"""A model at each value of one parameter: errors for a classifier, quality for a clusterer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.data.column import as_number
from workbench.data.dataset import Dataset
from workbench.evaluation.clusters.quality import cluster
from workbench.evaluation.scores import score_model
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.trials import WHOLE, run_trials
from workbench.jobs.task import Work
from workbench.models.request import FitRequest
from workbench.models.subsets.columns import fitted_to
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.parameters import ParameterInfo
from workbench.registry.spec import AUTO, ModelSpec

_STEPS = 11


@dataclass(frozen=True)
class Point:
    """One place on a curve. A classifier's figures are `train_error`, `error`, `low`, `high` and
    perhaps `true_error`; a clusterer's are its stats."""

    value: Any
    figures: Mapping[str, float]


def sweepable(spec: ModelSpec, info: AlgorithmInfo, data: Dataset) -> list[ParameterInfo]:
    """The parameters that are in effect and have a range to try, the likeliest first."""
    values = info.defaults | dict(spec.params)
    own = sorted(info.parameters, key=lambda each: (not each.search, each.advanced))
    common = [fitted_to(each, data) for each in info.common_parameters if each.search]
    return [p for p in (*own, *common) if p.applies(values) and len(sweep_values(spec, p)) > 1]


def current_value(spec: ModelSpec, parameter: ParameterInfo) -> Any:
    """In the form that `sweep_values` lists it, or None if it is left to the data or to `auto`."""
    value = spec.params.get(parameter.name, parameter.default)
    if parameter.editor not in ("int", "float"):
        return None if value in (None, AUTO) else str(value)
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


def _classifier_point(request: FitRequest, value: Any) -> Iterator[Point | None]:
    """The point, after a None for each fit to show that it is alive."""
    trials = []
    for trial in run_trials(request, range(WHOLE, plan_splits(request).count)):
        trials.append(trial)
        yield None
    score = score_model(request, "", trials, with_declared=False)
    low, high = score.interval or (None, None)
    figures = {"train_error": score.train_error, "error": score.error, "low": low, "high": high}
    figures["true_error"] = score.truth.error if score.truth else None
    yield Point(value, {name: each for name, each in figures.items() if each is not None})


def _clusterer_point(request: FitRequest, value: Any) -> Point:
    found = cluster(request)
    figures = dict(found.stats)
    if "k" not in request.info.defaults:  # It finds their number itself, and may leave noise.
        figures |= {"clusters": len(found.sizes), "noise": found.noise}
    return Point(value, figures)


def sweep_works(request: FitRequest, name: str, values: Sequence[Any]) -> list[Work[Any]]:
    """The work of a `Point` for each value, so that a value that fails leaves only a gap."""
    variants = [(request.with_params({name: value}), value) for value in values]
    if request.is_clusterer:
        return [each.work(_clusterer_point, value) for each, value in variants]
    parts = plan_splits(request).count + 2
    return [each.work(_classifier_point, value, parts=parts) for each, value in variants]

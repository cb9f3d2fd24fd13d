"""Checking a spec against its algorithm's declaration."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import Field, ValidationError, create_model

from workbench.api.models import Kind
from workbench.api.params import Params
from workbench.data.errors import InputError
from workbench.models.priors import prior_weights
from workbench.models.request import FitRequest
from workbench.models.subsets.columns import fitted_to, own_features
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.declarations import CommonParams
from workbench.registry.loading import load_algorithm
from workbench.registry.parameters import FROM_DATA, PRIORS, ParameterInfo
from workbench.registry.spec import AUTO, ModelSpec

P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Settings:
    own: Params
    common: CommonParams
    priors: Any
    steps: Mapping[str, Any]  # the values of those that are on, in the spec's order


def automatic(spec: ModelSpec, info: AlgorithmInfo) -> list[ParameterInfo]:
    """The parameters that the spec leaves to be chosen from the training rows."""
    parameters = *info.common_parameters, *info.parameters
    return [each for each in parameters if each.search and spec.params.get(each.name) == AUTO]


def search_grid(request: FitRequest) -> dict[str, tuple[Any, ...]]:
    """The values to try for each of those, on this data."""
    info = request.info
    return {
        each.name: (fitted_to(each, request.data) if info.has_common(each.name) else each).search
        for each in automatic(request.spec, info)
    }


def check_names(spec: ModelSpec, info: AlgorithmInfo) -> None:
    known = info.defaults
    if unknown := [name for name in spec.params if name not in known]:
        raise InputError(
            f"{info.id} has no parameter “{unknown[0]}”, and no installed plugin has such a step. "
            f"It has {', '.join(known)}."
        )


def validate(spec: ModelSpec, info: AlgorithmInfo, params: type[Params]) -> Settings:
    """A parameter that is still `auto` takes its default."""
    check_names(spec, info)
    values = _given(spec, info)
    own = _validated(params, values, info.id)
    return Settings(own, _common(values, info), values.get(PRIORS, FROM_DATA), _steps(values, info))


def _steps(values: Mapping[str, Any], info: AlgorithmInfo) -> dict[str, Any]:
    parameters, found = {each.name: each for each in info.common_parameters}, {}
    for name in (name for name in values if name in info.steps):
        each = parameters[name]
        params = _step_params(name, each.editor, each.minimum, each.maximum)
        value = vars(_validated(params, {name: values[name]}, info.id))[name]
        if value is not None and value is not False:
            found[name] = value
    return found


@cache
def _step_params(name: str, editor: str, low: float | None, high: float | None) -> type[Params]:
    kind = {"bool": bool, "int": int, "float": float}[editor]
    fields: dict[str, Any] = {name: (kind | None, Field(None, ge=low, le=high))}
    return create_model("Step", __base__=Params, **fields)


def _given(spec: ModelSpec, info: AlgorithmInfo) -> Mapping[str, Any]:
    return spec.with_params({each.name: None for each in automatic(spec, info)}).params


def _common(values: Mapping[str, Any], info: AlgorithmInfo) -> CommonParams:
    ours = {name: value for name, value in values.items() if info.has_common(name)}
    return _validated(CommonParams, {**info.presets, **ours}, info.id)


def check(request: FitRequest, kind: Kind | None = None) -> None:
    """Refuse a bad request before any long work. A third party's values wait for its worker."""
    spec, info = request.spec, request.info
    if kind and info.kind != kind:
        raise InputError(f"{info.id} is a {info.kind}, and this needs a {kind}.")
    check_names(spec, info)
    if info.plugin.is_builtin:
        validate(spec, info, load_algorithm(info).params)
    request.training_rows()
    if features := _common(_given(spec, info), info).features:
        own_features(features, dict.fromkeys(each.name for each in request.data.features))
    prior_weights(spec.params.get(PRIORS, FROM_DATA), request.data.classes)


def _validated(params: type[P], values: Mapping[str, Any], algorithm: str) -> P:
    try:
        return params.model_validate({k: v for k, v in values.items() if k in params.model_fields})
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        name = str(problem["loc"][0]) if problem["loc"] else None
        subject = f"{name} cannot be “{values.get(name)}”" if name else "the parameters clash"
        raise InputError(f"For {algorithm}, {subject}: {reason.rstrip('.')}.") from None

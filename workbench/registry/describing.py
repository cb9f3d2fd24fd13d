"""A plugin's declarations, checked and turned into the plain data of a catalog."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from workbench.api import hooks
from workbench.api.algorithm import Algorithm
from workbench.api.constructors.exposing import first_sentence
from workbench.api.extensions.base import Extension
from workbench.api.extensions.generators import Generator
from workbench.api.extensions.scores import Score
from workbench.api.extensions.steps import PipelineStep
from workbench.api.extensions.views import View
from workbench.api.searching import Rank
from workbench.data.errors import InputError
from workbench.data.simulation.generators import GENERATORS
from workbench.jobs.errors import blamed_on
from workbench.registry.catalog import AlgorithmInfo, Catalog, ExtensionInfo, Plugin, PluginFailure
from workbench.registry.declarations import (
    RESERVED,
    CommonParams,
    common_parameters,
    describe_params,
)
from workbench.registry.loading import check_declaration, declared_by, hooks_of, reporting
from workbench.registry.stand_in import StandIn

_SCRIPT = Plugin("", "", "The script", "")
_TAKEN: Mapping[type[Any], Collection[str]] = {
    Generator: [each.id for each in GENERATORS],
    PipelineStep: {*CommonParams.model_fields, *RESERVED},
    Score: get_args(Rank),
    View: ("features", "principal", "discriminant"),
}


def describe_algorithm(algorithm: Algorithm, plugin: Plugin) -> AlgorithmInfo:
    with blamed_on(plugin.distribution, f"the parameters of {algorithm.id}"):
        parameters = describe_params(algorithm.params)
    name, paragraph = str(algorithm.name), " ".join(str(algorithm.help).split())
    about = algorithm.id, name, algorithm.kind, paragraph
    common = common_parameters(algorithm.kind, algorithm.params.model_fields)
    info = AlgorithmInfo(*about, parameters, algorithm.priors, plugin, common, algorithm.searches)
    summary = first_sentence(str(algorithm.summary) or paragraph)
    return replace(info, summary=summary, family=str(algorithm.family))


def describe_given(algorithm: Algorithm) -> AlgorithmInfo:
    """One that a script hands over. No worker could import it, so it runs in this process."""
    try:
        check_declaration(algorithm)
    except ValueError as error:
        raise InputError(f"{algorithm.name} cannot be used: {error}.") from None
    return replace(describe_algorithm(algorithm, _SCRIPT), given=algorithm)


def _describe_extension(extension: Extension, hook: str, plugin: Plugin) -> ExtensionInfo[Any]:
    """A checked copy, so that no object of the plugin's own leaves its worker."""
    kind = hooks.HOOKS[hook]
    values = {each.name: getattr(extension, each.name) for each in fields(kind)}
    values |= {n: StandIn(plugin, hook, extension.id, n) for n, v in values.items() if callable(v)}
    try:
        copy: Extension = TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        raise ValueError(": ".join([*map(str, problem["loc"][:1]), reason])) from None
    if copy.id in _TAKEN.get(kind, ()):
        raise ValueError(f"it repeats the id “{copy.id}”, which the workbench keeps")
    copy.check()
    return ExtensionInfo(copy, plugin)


def _unknown_hooks(plugin: Plugin) -> Iterator[PluginFailure]:
    known = [name for name in vars(hooks) if name.startswith("workbench_")]
    for name, hook in vars(hooks_of(plugin)).items():
        if name not in known and not all(each.optionalhook for each in hook.get_hookimpls()):
            close = difflib.get_close_matches(name, known, 1, 0.8)
            hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(known)}."
            text = f"{plugin.distribution} has the unknown hook {name}, which is left out. {hint}"
            yield PluginFailure(plugin.distribution, text)


def describe_plugin(plugin: Plugin) -> Catalog:
    """All that it declares, with a failure for each part that is left out. Its import may raise."""
    failures = list(_unknown_hooks(plugin))
    algorithms: dict[str, AlgorithmInfo] = {}
    extensions: dict[tuple[type[Extension], str], ExtensionInfo[Any]] = {}
    for hook, kind in hooks.HOOKS.items():
        found, faults = declared_by(plugin, hook)
        failures += faults
        for id, each in found.items():
            with reporting(plugin, f"the declaration of {id}", failures):
                if kind is Algorithm:
                    algorithms[id] = describe_algorithm(each, plugin)
                else:
                    extensions[kind, id] = _describe_extension(each, hook, plugin)
    if not (algorithms or extensions or failures):
        text = (
            f"{plugin.distribution} declares no algorithm or other extension: {plugin.target} "
            "needs a hook such as workbench_algorithms, marked @hookimpl, that returns a list."
        )
        failures.append(PluginFailure(plugin.distribution, text))
    return Catalog(algorithms, tuple(failures), extensions=extensions)

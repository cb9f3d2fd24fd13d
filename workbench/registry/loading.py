"""Running a plugin's code: importing one entry point and calling its hooks."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint
from typing import Any

import pluggy

from workbench.api import hooks
from workbench.api.algorithm import Algorithm
from workbench.api.exposing import first_sentence
from workbench.api.renderers import Renderer
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError, blamed_on
from workbench.registry.catalog import AlgorithmInfo, Plugin
from workbench.registry.declarations import RESERVED, common_parameters, describe_params
from workbench.registry.environment import add_to_path, clear_path
from workbench.registry.estimators.finding import Library

_ID = re.compile(r"[a-z0-9][a-z0-9_-]*|\w+\.[A-Z]\w*")
_SCRIPT = Plugin("", "", "The script", "")
_third_party_packages: set[str] = set()


@cache
def _hooks(plugin: Plugin) -> Any:
    """Each plugin gets a manager of its own, so one that raises costs the others nothing."""
    if plugin.site:
        add_to_path(plugin.site)
    package = re.split(r"[.:\s]", plugin.target)[0]
    if not (plugin.is_builtin or plugin.is_library) and package not in sys.modules:
        _third_party_packages.add(package)
    manager = pluggy.PluginManager(hooks.ENTRY_POINT_GROUP)
    manager.add_hookspecs(hooks)
    with blamed_on(plugin.distribution, "import"):
        entry = None if plugin.is_library else EntryPoint(plugin.name, plugin.target, "")
        manager.register(entry.load() if entry else Library(plugin.target, plugin.distribution))
        manager.check_pending()
    return manager.hook


def forget_third_parties() -> None:
    """Have them imported afresh, so that the window runs an edited plugin's new renderers."""
    if _third_party_packages:
        for name in list(sys.modules):
            if name.partition(".")[0] in _third_party_packages:
                del sys.modules[name]
        _third_party_packages.clear()
        clear_path()
        _hooks.cache_clear()
        load_algorithms.cache_clear()


@cache
def load_algorithms(plugin: Plugin) -> Mapping[str, Algorithm]:
    found: dict[str, Algorithm] = {}
    with blamed_on(plugin.distribution, "workbench_algorithms"):
        for algorithms in _hooks(plugin).workbench_algorithms():
            for algorithm in algorithms:
                _check(algorithm, found)
                found[algorithm.id] = algorithm
    return found


def _check(algorithm: object, earlier: Mapping[str, Algorithm]) -> None:
    if not isinstance(algorithm, Algorithm):
        raise TypeError(f"it returned a {type(algorithm).__name__} in place of an Algorithm")
    if not _ID.fullmatch(algorithm.id):
        raise ValueError(f"the id “{algorithm.id}” may hold only a-z, 0-9, - and _")
    if algorithm.id in earlier:
        raise ValueError(f"it repeats the id “{algorithm.id}”")
    _check_declaration(algorithm)


def _check_declaration(algorithm: Algorithm) -> None:
    if algorithm.kind not in ("classifier", "clusterer"):
        raise ValueError(f"the kind of {algorithm.id} must be classifier or clusterer")
    if algorithm.priors not in ("own", "reweight", "none"):
        raise ValueError(f"the priors of {algorithm.id} must be own, reweight or none")
    if taken := set(algorithm.params.model_fields) & RESERVED:
        raise ValueError(f"the parameter name “{taken.pop()}” belongs to the workbench")


def load_algorithm(info: AlgorithmInfo) -> Algorithm:
    algorithm = info.given or load_algorithms(info.plugin).get(info.id)
    if algorithm is None:
        raise ModelError(f"{info.plugin.distribution} no longer has “{info.id}”. Reload plugins.")
    return algorithm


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
        _check_declaration(algorithm)
    except ValueError as error:
        raise InputError(f"{algorithm.name} cannot be used: {error}.") from None
    return replace(describe_algorithm(algorithm, _SCRIPT), given=algorithm)


def describe_plugin(plugin: Plugin) -> list[AlgorithmInfo]:
    return [describe_algorithm(each, plugin) for each in load_algorithms(plugin).values()]


def load_renderers(plugin: Plugin) -> Mapping[str, Renderer]:
    with blamed_on(plugin.distribution, "workbench_renderers"):
        return {each.kind: each for found in _hooks(plugin).workbench_renderers() for each in found}

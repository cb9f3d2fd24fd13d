"""Running a plugin's code: importing one entry point and calling its hooks."""

import difflib
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cache
from importlib.metadata import EntryPoint
from typing import Any, get_args

import pluggy
from pydantic import TypeAdapter, ValidationError

from workbench.api import hooks
from workbench.api.algorithm import Algorithm
from workbench.api.constructors.exposing import first_sentence
from workbench.api.extensions.base import Extension
from workbench.api.extensions.generators import Generator
from workbench.api.extensions.scores import Score
from workbench.api.extensions.steps import PipelineStep
from workbench.api.extensions.views import View
from workbench.api.renderers import Renderer
from workbench.api.searching import Rank
from workbench.data.errors import InputError
from workbench.data.simulation.generators import GENERATORS
from workbench.jobs.errors import ModelError, blamed_on
from workbench.jobs.executors.versions import require_installed
from workbench.jobs.running import runner
from workbench.registry.catalog import AlgorithmInfo, Catalog, ExtensionInfo, Plugin, PluginFailure
from workbench.registry.declarations import (
    RESERVED,
    CommonParams,
    common_parameters,
    describe_params,
)
from workbench.registry.environment import UserEnvironment, add_to_path, clear_path
from workbench.registry.estimators.finding import Library
from workbench.registry.files import import_file

_ID = re.compile(r"[a-z0-9][a-z0-9_-]*|\w+\.[A-Z]\w*")
_SCRIPT = Plugin("", "", "The script", "")
_TAKEN: Mapping[type[Any], Collection[str]] = {
    Generator: [each.id for each in GENERATORS],
    PipelineStep: {*CommonParams.model_fields, *RESERVED},
    Score: get_args(Rank),
    View: ("features", "principal", "discriminant"),
}
_third_party_packages: set[str] = set()


@cache
def _hooks(plugin: Plugin) -> Any:
    """Each plugin gets a manager of its own, so one that raises costs the others nothing."""
    if plugin.site:
        add_to_path(plugin.site)
    if runner().is_remote and not (plugin.is_builtin or plugin.is_file):
        add_to_path(str(UserEnvironment().site))
        require_installed(plugin.distribution, plugin.version)
    package = re.split(r"[.:\s]", plugin.target)[0]
    is_package = not (plugin.is_builtin or plugin.is_library or plugin.is_file)
    if is_package and package not in sys.modules:
        _third_party_packages.add(package)
    manager = pluggy.PluginManager(hooks.ENTRY_POINT_GROUP)
    manager.add_hookspecs(hooks)
    with blamed_on(plugin.distribution, "import"):
        manager.register(_import(plugin))
    return manager.hook


def _import(plugin: Plugin) -> Any:
    if plugin.is_file:
        return import_file(plugin)
    if plugin.is_library:
        return Library(plugin.target, plugin.distribution)
    return EntryPoint(plugin.name, plugin.target, hooks.ENTRY_POINT_GROUP).load()


def forget_third_parties() -> None:
    """Have them imported afresh, so that the window runs an edited plugin's new renderers."""
    if _third_party_packages:
        for name in list(sys.modules):
            if name.partition(".")[0] in _third_party_packages:
                del sys.modules[name]
        _third_party_packages.clear()
        clear_path()
        _hooks.cache_clear()
        _declared.cache_clear()


@contextmanager
def _reporting(plugin: Plugin, action: str, failures: list[PluginFailure]) -> Iterator[None]:
    """A fault costs the plugin only the part that has it."""
    try:
        with blamed_on(plugin.distribution, action):
            yield
    except (ModelError, InputError) as error:
        failures.append(
            PluginFailure(plugin.distribution, str(error), getattr(error, "details", ""))
        )


@cache
def _declared(plugin: Plugin, hook: str) -> tuple[Mapping[str, Any], list[PluginFailure]]:
    """What one hook returns, by id, and a failure for each thing that is left out."""
    found: dict[str, Any] = {}
    failures: list[PluginFailure] = []
    call, kind = getattr(_hooks(plugin), hook), hooks.HOOKS[hook]
    with _reporting(plugin, hook, failures):
        for each in (each for returned in call() for each in returned):
            with _reporting(plugin, hook, failures):
                _check(each, kind, found)
                found[each.id] = each
    return found, failures


def load_algorithms(plugin: Plugin) -> Mapping[str, Algorithm]:
    return _declared(plugin, "workbench_algorithms")[0]


def _check(declared: Any, kind: type[Any], earlier: Mapping[str, Any]) -> None:
    if not isinstance(declared, kind):
        wanted = "an Algorithm" if kind is Algorithm else f"a {kind.__name__}"
        raise TypeError(f"it returned a {type(declared).__name__} in place of {wanted}")
    if not _ID.fullmatch(declared.id):
        raise ValueError(f"the id “{declared.id}” may hold only a-z, 0-9, - and _")
    if declared.id in earlier:
        raise ValueError(f"it repeats the id “{declared.id}”")
    if isinstance(declared, Algorithm):
        _check_declaration(declared)


def _check_declaration(algorithm: Algorithm) -> None:
    if algorithm.kind not in ("classifier", "clusterer"):
        raise ValueError(f"the kind of {algorithm.id} must be classifier or clusterer")
    if algorithm.priors not in ("own", "reweight", "none"):
        raise ValueError(f"the priors of {algorithm.id} must be own, reweight or none")
    if taken := set(algorithm.params.model_fields) & RESERVED:
        raise ValueError(f"the parameter name “{taken.pop()}” belongs to the workbench")


def load_algorithm(info: AlgorithmInfo) -> Algorithm:
    algorithm = info.given or load_algorithms(info.plugin).get(info.declared_as or info.id)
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


@dataclass(frozen=True)
class _StandIn:
    """One of an extension's functions, by name. It can cross processes, and imports when called."""

    plugin: Plugin
    hook: str
    id: str
    field: str

    def __call__(self, *arguments: Any) -> Any:
        extension = _declared(self.plugin, self.hook)[0].get(self.id)
        if extension is None:
            name = self.plugin.distribution
            raise ModelError(f"{name} no longer has “{self.id}”. Reload plugins.")
        return getattr(extension, self.field)(*arguments)


def _describe_extension(extension: Extension, hook: str, plugin: Plugin) -> ExtensionInfo[Any]:
    """A checked copy, so that no object of the plugin's own leaves its worker."""
    kind = hooks.HOOKS[hook]
    values = {each.name: getattr(extension, each.name) for each in fields(kind)}
    values |= {n: _StandIn(plugin, hook, extension.id, n) for n, v in values.items() if callable(v)}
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
    for name, hook in vars(_hooks(plugin)).items():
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
        found, faults = _declared(plugin, hook)
        failures += faults
        for id, each in found.items():
            with _reporting(plugin, f"the declaration of {id}", failures):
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


def load_renderers(plugin: Plugin) -> Mapping[str, Renderer]:
    with blamed_on(plugin.distribution, "workbench_renderers"):
        return {each.kind: each for found in _hooks(plugin).workbench_renderers() for each in found}

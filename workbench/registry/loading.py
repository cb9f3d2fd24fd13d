"""Running a plugin's code: importing one entry point and calling its hooks."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint
from typing import Any

import pluggy

from workbench.api import hooks
from workbench.api.algorithm import Algorithm
from workbench.api.renderers import Renderer
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError, blamed_on
from workbench.jobs.executors.versions import require_installed
from workbench.jobs.running import runner
from workbench.registry.catalog import AlgorithmInfo, Plugin, PluginFailure
from workbench.registry.declarations import RESERVED
from workbench.registry.environment import UserEnvironment, add_to_path, clear_path
from workbench.registry.estimators.finding import Library
from workbench.registry.files import import_file

_ID = re.compile(r"[a-z0-9][a-z0-9_-]*|\w+\.[A-Z]\w*")
_third_party_packages: set[str] = set()


@cache
def hooks_of(plugin: Plugin) -> Any:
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
        hooks_of.cache_clear()
        declared_by.cache_clear()


@contextmanager
def reporting(plugin: Plugin, action: str, failures: list[PluginFailure]) -> Iterator[None]:
    """A fault costs the plugin only the part that has it."""
    try:
        with blamed_on(plugin.distribution, action):
            yield
    except (ModelError, InputError) as error:
        failures.append(
            PluginFailure(plugin.distribution, str(error), getattr(error, "details", ""))
        )


@cache
def declared_by(plugin: Plugin, hook: str) -> tuple[Mapping[str, Any], list[PluginFailure]]:
    """What one hook returns, by id, and a failure for each thing that is left out."""
    found: dict[str, Any] = {}
    failures: list[PluginFailure] = []
    call, kind = getattr(hooks_of(plugin), hook), hooks.HOOKS[hook]
    with reporting(plugin, hook, failures):
        for each in (each for returned in call() for each in returned):
            with reporting(plugin, hook, failures):
                _check(each, kind, found)
                found[each.id] = each
    return found, failures


def load_algorithms(plugin: Plugin) -> Mapping[str, Algorithm]:
    return declared_by(plugin, "workbench_algorithms")[0]


def _check(declared: Any, kind: type[Any], earlier: Mapping[str, Any]) -> None:
    if not isinstance(declared, kind):
        wanted = "an Algorithm" if kind is Algorithm else f"a {kind.__name__}"
        raise TypeError(f"it returned a {type(declared).__name__} in place of {wanted}")
    if not _ID.fullmatch(declared.id):
        raise ValueError(f"the id “{declared.id}” may hold only a-z, 0-9, - and _")
    if declared.id in earlier:
        raise ValueError(f"it repeats the id “{declared.id}”")
    if isinstance(declared, Algorithm):
        check_declaration(declared)


def check_declaration(algorithm: Algorithm) -> None:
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


def load_renderers(plugin: Plugin) -> Mapping[str, Renderer]:
    with blamed_on(plugin.distribution, "workbench_renderers"):
        return {
            each.kind: each for found in hooks_of(plugin).workbench_renderers() for each in found
        }

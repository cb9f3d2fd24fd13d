"""Building a catalog from the installed entry points."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from workbench.data.errors import InputError
from workbench.jobs.clock import load_limit
from workbench.jobs.pool import WorkerPool, core_count
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.task import Task, Work
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import (
    AlgorithmInfo,
    Catalog,
    Plugin,
    PluginFailure,
)
from workbench.registry.inventory import Installed, installed_plugins
from workbench.registry.loading import describe_plugin, forget_third_parties
from workbench.registry.spec import ModelSpec

# The last catalog that `catalog_for` needed, under the state of the installs that it describes.
_remembered: dict[object, Catalog] = {}


def discover(builtins: Catalog | None = None, third_party: bool = True) -> Catalog:
    """The built-in algorithms and those of third parties, which are imported only in workers.

    It blocks until each has answered or timed out. With no third parties it returns `builtins`.
    """
    forget_third_parties()
    builtins = builtins or builtin_catalog()
    installed = installed_plugins() if third_party else []
    return extended(builtins, installed) if installed else builtins


def catalog_for(
    specs: Iterable[ModelSpec], third_party: bool = True, is_whole: bool = False
) -> Catalog:
    """A catalog that can fit these specs, without waiting for third parties if they need none.

    One that `is_whole` has every plugin all the same, for their scores or views.
    """
    wanted = list(specs)
    spared = builtin_catalog() if is_whole else None
    return catalog_where(lambda each: each is not spared and _suffices(each, wanted), third_party)


def catalog_where(suffices: Callable[[Catalog], bool], third_party: bool = True) -> Catalog:
    """The built-ins if they suffice, or else every plugin."""
    builtins = builtin_catalog()
    if not third_party or suffices(builtins):
        return builtins
    installed = installed_plugins()
    state = tuple((each, each.package.installed_at, each.is_disabled) for each in installed)
    if not installed:
        return builtins
    if state not in _remembered or not suffices(_remembered[state]):
        _remembered.clear()
        _remembered[state] = extended(builtins, installed)
    return _remembered[state]


def catalog_with(
    given: Sequence[AlgorithmInfo], specs: Sequence[ModelSpec], is_whole: bool = False
) -> Catalog:
    """`catalog_for` the specs, and for the members of a script's own algorithms, with those too."""
    own = {info.id: info for info in given}
    members = [member for info in given for member in info.members(ModelSpec(info.id))]
    catalog = catalog_for(
        (s for s in (*specs, *members) if s.algorithm not in own), is_whole=is_whole
    )
    return replace(catalog, algorithms={**catalog.algorithms, **own}) if own else catalog


def extended(catalog: Catalog, installed: Sequence[Installed]) -> Catalog:
    """`catalog` with these plugins too. The first to declare an id keeps it."""
    failures = list(catalog.failures)
    disabled, plugins = [], []
    for each in installed:
        try:
            if each.is_disabled:
                disabled.append(each.package.name)
            else:
                plugins += each.entry_points()
        except InputError as error:
            failures.append(PluginFailure(each.package.name, str(error)))
    catalog = replace(catalog, failures=tuple(failures), disabled=tuple(disabled))
    for plugin, description in zip(plugins, _describe_in_workers(plugins), strict=True):
        catalog = catalog.joined(_described(plugin, description))
    return catalog


def _describe_in_workers(plugins: Sequence[Plugin]) -> Sequence[Task[Catalog]]:
    works: list[Work[Catalog]] = [
        Work([partial(describe_plugin, each)], 1, load_limit(), f"On import, {each.distribution}")
        for each in plugins
    ]
    # More workers than cores, so that plugins that hang wait out their time together.
    with Scheduler(WorkerPool(min(len(works), max(4, core_count())))) as scheduler:
        return scheduler.run(works)


def _described(plugin: Plugin, described: Task[Catalog]) -> Catalog:
    name = plugin.distribution
    if error := described.error:
        text = str(error) if name in str(error) else f"{name}: {error}"
        return Catalog(failures=(PluginFailure(name, text, getattr(error, "details", "")),))
    return described.result


def _suffices(catalog: Catalog, specs: Iterable[ModelSpec]) -> bool:
    return all(
        (info := catalog.algorithms.get(spec.algorithm))
        and spec.params.keys() <= info.defaults.keys()
        and _suffices(catalog, info.members(spec))
        for spec in specs
    )

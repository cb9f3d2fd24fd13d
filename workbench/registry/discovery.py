"""Building a catalog from the installed entry points, and from Python files."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.data.errors import InputError
from workbench.data.saving import replacing
from workbench.jobs.clock import load_limit
from workbench.jobs.pool import WorkerPool
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.jobs.task import Task, Work
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import AlgorithmInfo, Catalog, Plugin, PluginFailure
from workbench.registry.describing import describe_plugin
from workbench.registry.environment import UserEnvironment
from workbench.registry.estimators.names import PREFIX
from workbench.registry.files import read_plugin
from workbench.registry.inventory import Installed, installed_plugins
from workbench.registry.loading import forget_third_parties
from workbench.registry.scikit import with_sklearn
from workbench.registry.spec import ModelSpec, file_of

# The last catalog that `catalog_where` needed, under the state of the installs that it describes.
_remembered: dict[object, Catalog] = {}


class Discovery:
    """The imports of the installed plugins. Each has a worker, so that none waits for another.

    `changed` fires as each one ends.
    """

    def __init__(self, scheduler: Scheduler, base: Catalog, installed: Sequence[Installed]) -> None:
        failures, disabled, plugins = list(base.failures), [], []
        for each in installed:
            try:
                if each.is_disabled:
                    disabled.append(each.package.name)
                else:
                    plugins += each.entry_points()
            except InputError as error:
                failures.append(PluginFailure(each.package.name, str(error)))
        self._base = replace(base, failures=tuple(failures), disabled=tuple(disabled))
        self._last_ids, self.changed = _last_ids() if plugins else {}, Signal()
        self._tasks = {plugin: self._start(scheduler, plugin) for plugin in plugins}

    def _start(self, scheduler: Scheduler, plugin: Plugin) -> Task[Catalog]:
        def end() -> None:
            pool.close()
            if task.state == "done":
                self._remember(plugin, _ids(task.result))
            if task.state != "cancelled":
                self.changed.emit()

        task = scheduler.start(describing(plugin), pool=(pool := WorkerPool(1)))
        return task.on_end(end)

    @property
    def is_complete(self) -> bool:
        return not any(task.is_running for task in self._tasks.values())

    def catalog(self) -> Catalog:
        """All that has loaded. The first to be installed keeps an id, even while it loads."""
        catalog, reserved = self._base, set[str]()
        for plugin, task in self._tasks.items():
            if task.outcome is None or task.state == "cancelled":
                reserved.update(self._last_ids.get(_key(plugin), ()))
            elif reserved.isdisjoint(_ids(found := described(plugin, task.outcome))):
                catalog = catalog.joined(found)
        return catalog

    def stop(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    def _remember(self, plugin: Plugin, ids: list[str]) -> None:
        if self._last_ids.get(_key(plugin)) != ids:
            self._last_ids[_key(plugin)] = ids
            with suppress(OSError, InputError):
                _ids_file().parent.mkdir(parents=True, exist_ok=True)
                with replacing(_ids_file()) as file:
                    file.write(json.dumps(self._last_ids).encode())


def _key(plugin: Plugin) -> str:
    return f"{plugin.distribution} {plugin.name}"


def _ids(catalog: Catalog) -> list[str]:
    return [*catalog.algorithms, *(f"{kind.__name__} {id}" for kind, id in catalog.extensions)]


def _ids_file() -> Path:
    return UserEnvironment().root / "ids.json"


def _last_ids() -> dict[str, list[str]]:
    """What each entry point declared when it last loaded."""
    try:
        return {key: list(ids) for key, ids in json.loads(_ids_file().read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def describing(plugin: Plugin) -> Work[Catalog]:
    call = partial(describe_plugin, plugin)
    return Work([call], 1, load_limit(), f"On import, {plugin.distribution}")


def described(plugin: Plugin, outcome: Catalog | Exception) -> Catalog:
    """What came of `describing`. A file's last algorithm is FILE, and any other FILE#ID."""
    name = plugin.distribution
    if isinstance(outcome, Exception):
        text = str(outcome) if name in str(outcome) else f"{name}: {outcome}"
        return Catalog(failures=(PluginFailure(name, text, getattr(outcome, "details", "")),))
    if not plugin.is_file or not (infos := list(outcome.algorithms.values())):
        return outcome
    ids = [*(f"{name}#{info.id}" for info in infos[:-1]), name]
    named = (replace(each, id=id, declared_as=each.id) for id, each in zip(ids, infos, strict=True))
    return replace(outcome, algorithms={info.id: info for info in named})


def discover(third_party: bool = True) -> Catalog:
    """The built-in algorithms and those of third parties, which are imported only in workers.

    It blocks until each has answered or timed out.
    """
    forget_third_parties()
    builtins = builtin_catalog()
    installed = installed_plugins() if third_party else []
    return _extended(builtins, installed, lambda _: False) if installed else builtins


def _extended(
    base: Catalog, installed: Sequence[Installed], suffices: Callable[[Catalog], bool]
) -> Catalog:
    with Scheduler() as scheduler:
        discovery, enough = Discovery(scheduler, base, installed), Task[Catalog]()

        def check() -> None:
            catalog = discovery.catalog()
            if discovery.is_complete or suffices(catalog):
                enough.end(catalog)

        discovery.changed.connect(check)
        check()
        return scheduler.wait(enough)


def catalog_where(suffices: Callable[[Catalog], bool] | None, third_party: bool = True) -> Catalog:
    """The built-ins if they suffice, or else with the plugins that load before the catalog does.

    With no test, it waits for every plugin.
    """
    builtins = builtin_catalog()
    if not third_party or (suffices and suffices(builtins)):
        return builtins
    installed = installed_plugins()
    state = tuple((each, each.package.installed_at, each.is_disabled) for each in installed)
    whole = _remembered.get((state, True))
    known = whole or _remembered.get((state, False))
    if not (known and (suffices(known) if suffices else whole)):
        _remembered.clear()
        known = _extended(builtins, installed, suffices or (lambda _: False))
        _remembered[state, not suffices] = known
    return known


def catalog_for(
    specs: Iterable[ModelSpec],
    third_party: bool = True,
    files: Catalog | None = None,
    is_whole: bool = False,
) -> Catalog:
    """A catalog that can fit these specs, with the `files` that have been loaded.

    It runs no Python file that a spec names, so the specs may be a project's. One that
    `is_whole` has every plugin all the same, for their scores or views.
    """
    wanted = list(specs)

    def with_files(catalog: Catalog) -> Catalog:
        return catalog.joined(files) if files else catalog

    def suffices(catalog: Catalog) -> bool:
        catalog = with_files(catalog)
        lacking = [
            id for id in catalog.lacks(*wanted) if not (file_of(id) or id.startswith(PREFIX))
        ]
        return not lacking and not catalog.lacks_steps(*wanted)

    catalog = catalog_where(None if is_whole else suffices, third_party)
    return with_files(with_sklearn(catalog, wanted))


def load_files(paths: Mapping[str, Path], in_worker: bool) -> Catalog:
    """Run these Python files, which specs know by the keys."""
    plugins, catalog = [read_plugin(path, name) for name, path in paths.items()], Catalog()
    with Scheduler(WorkerPool(len(plugins)) if in_worker else None) as scheduler:
        tasks = scheduler.run(list(map(describing, plugins)))
    for plugin, task in zip(plugins, tasks, strict=True):
        catalog = catalog.joined(described(plugin, task.error or task.result))
        # No menu lists these, so the last algorithm can have its longer name too.
        if last := catalog.algorithms.get(plugin.distribution):
            alias = replace(last, id=f"{last.id}#{last.declared_as}")
            catalog = catalog.joined(Catalog({alias.id: alias}))
    return catalog


def typed_catalog(
    specs: Sequence[ModelSpec],
    third_party: bool = True,
    in_worker: bool = True,
    is_whole: bool = False,
    files: Catalog | None = None,
) -> Catalog:
    """`catalog_for` specs that the user has typed. The Python files that they name are run."""
    tried = set[str]()
    while True:
        catalog = catalog_for(specs, third_party, files, is_whole)
        names = [name for name in map(file_of, catalog.lacks(*specs)) if name and name not in tried]
        if not names:
            return catalog
        if not third_party:
            raise InputError(f"--no-plugins keeps {names[0]} from running.")
        tried.update(names)
        found = load_files({name: Path(name).expanduser() for name in names}, in_worker)
        files = files.joined(found) if files else found


def catalog_with(
    given: Sequence[AlgorithmInfo], specs: Sequence[ModelSpec], is_whole: bool = False
) -> Catalog:
    """A script's catalog: for its specs, and for its own algorithms and their members."""
    own = {info.id: info for info in given}
    members = [member for info in given for member in info.members(ModelSpec(info.id))]
    typed = [spec for spec in (*specs, *members) if spec.algorithm not in own]
    catalog = typed_catalog(typed, in_worker=False, is_whole=is_whole)
    return replace(catalog, algorithms={**catalog.algorithms, **own}) if own else catalog

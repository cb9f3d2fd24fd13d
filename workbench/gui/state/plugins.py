"""The window's catalog, which fills in as each plugin loads, and again on a reload."""

import time
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.data.progress import Progress
from workbench.gui.state.open_file import OpenFile
from workbench.gui.state.output import OutputLog
from workbench.gui.state.renderers import RenderersOff, forget_renderers
from workbench.gui.state.scikit import ScikitEstimators
from workbench.jobs.pool import Pool
from workbench.jobs.running import WAIT_S
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.jobs.task import Task, Work
from workbench.registry import suspects
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog, PluginFailure
from workbench.registry.estimators.names import PREFIX
from workbench.registry.spec import ModelSpec, file_of

if TYPE_CHECKING:
    from workbench.registry.discovery import Discovery
    from workbench.registry.inventory import Installed


class Plugins:
    """The `catalog`, which is empty for a moment and `is_complete` once every plugin is in it.

    Attributes:
        files: The Python files that the user has opened, by the names that specs have for them.
            No other file is ever run.
        reloading: Asks all that holds plugins' old code to let go of it.
        wanted: The user asks for this `Requirement` of a project's model.
    """

    def __init__(self, tasks: Scheduler, say: Callable[..., None], third_party: bool) -> None:
        self._tasks, self._say, self.third_party = tasks, say, third_party
        self.catalog = Catalog()
        self.changed, self.reloading, self.wanted = Signal(), Signal(), Signal()
        self.files: dict[str, OpenFile] = {}
        self.output, self.sklearn = OutputLog(tasks.post), ScikitEstimators(tasks)
        self.sklearn.arrived.connect(self._gather)
        self._has_all = False
        self._builtins: Catalog | None = None
        self._discovery: Discovery | None = None
        self._announces = False

    @property
    def is_complete(self) -> bool:
        return self._has_all and not self.sklearn.is_loading

    def load(self, pool: Pool) -> Task[Catalog]:
        """The worker that imports the built-ins goes on to serve the first pane."""

        def failed(error: Exception) -> None:
            start(Catalog({}, (PluginFailure("The built-in algorithms", str(error)),)))

        def start(builtins: Catalog) -> None:
            self._builtins = builtins
            self._discover()
            for name in culprits:
                offer = "Turn it on", partial(self.turn_on_renderers, name)
                self._say(str(RenderersOff(name)), offer, True)

        culprits = suspects.turn_off_culprits()
        return self._tasks.start(Work[Catalog]([builtin_catalog]), pool=pool).then(start, failed)

    def reload(self) -> None:
        if self._builtins:
            self.reloading.emit()
            self.output.clear()
            forget_renderers()
            for file in self.files.values():
                file.reload()
            self._announces = True
            self._discover()

    def turn_on_renderers(self, name: str) -> None:
        suspects.turn_on(name)
        self.reload()

    def open_file(self, name: str, path: Path) -> None:
        if old := self.files.get(name):
            old.close()
        self.output.clear()
        self.files[name] = OpenFile(name, path, self._tasks, self.output.clear, self._gather)
        self._gather()

    def close_file(self, name: str) -> None:
        self.files.pop(name).close()
        self._gather()

    def close(self) -> None:
        """A load that is cancelled after this tells nobody."""
        self._builtins = None
        self.output.close()
        self._stop_discovery()
        for file in self.files.values():
            file.close()

    @property
    def has_third_parties(self) -> bool:
        infos = self.catalog.algorithms.values(), self.catalog.extensions.values()
        is_mixed = any(not info.plugin.is_builtin for some in infos for info in some)
        return is_mixed or bool(self.files or self.catalog.failures)

    def awaits(self, spec: ModelSpec) -> bool:
        """Whether the model lacks something that may still be loading."""

        def is_coming(algorithm: str) -> bool:
            if name := file_of(algorithm):
                return name in self.files and self.files[name].is_loading
            return self.sklearn.is_loading if algorithm.startswith(PREFIX) else self._is_discovering

        if self.is_complete:
            return False
        return any(map(is_coming, self.catalog.lacks(spec))) or self.catalog.lacks_steps(spec)

    def wait_for(self, progress: Progress, suffices: Callable[[Catalog], bool]) -> Catalog:
        """For a thread: the catalog, once it suffices or is complete."""
        while not self.is_complete and not suffices(self.catalog):
            progress(0.0)
            time.sleep(WAIT_S)
        return self.catalog

    @property
    def _is_discovering(self) -> bool:
        is_done = not self.third_party or (self._discovery and self._discovery.is_complete)
        return not (self._builtins and is_done)

    def _discover(self) -> None:
        def start(installed: "list[Installed]") -> None:
            from workbench.registry.discovery import Discovery

            assert self._builtins
            self._discovery = Discovery(self._tasks, self._builtins, installed)
            self._discovery.changed.connect(self._gather)
            self._gather()

        self._stop_discovery()
        self._gather()
        if self.third_party:
            self._tasks.in_thread(_find_installed, key=self).then(start)

    def _stop_discovery(self) -> None:
        self._tasks.abandon(self)
        if self._discovery:
            self._discovery.stop()
        self._discovery = None

    def _gather(self) -> None:
        if not self._builtins:
            return
        installed = self._discovery.catalog() if self._discovery else self._builtins
        files = self.files.values()
        found = reduce(Catalog.joined, (file.catalog for file in files), installed)
        self.catalog = self.sklearn.added_to(found)
        self._has_all = not self._is_discovering and not any(f.is_loading for f in files)
        self.changed.emit()
        if self.is_complete and self._announces:
            self._announces = False
            if not self.catalog.failures:
                self._say(f"Plugins reloaded: {len(self.catalog.algorithms)} algorithms.")


def _find_installed(_: Progress) -> "list[Installed]":
    """On a thread, which also spares the window these imports."""
    from workbench.registry.inventory import installed_plugins
    from workbench.registry.loading import forget_third_parties

    import_module("workbench.registry.discovery")
    forget_third_parties()
    return installed_plugins()

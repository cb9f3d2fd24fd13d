"""The window's catalog of algorithms, which fills in after launch and again on a reload."""

import time
from collections.abc import Callable
from dataclasses import replace

from workbench.data.progress import Progress
from workbench.jobs.pool import WorkerPool
from workbench.jobs.running import WAIT_S
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.signals import Signal
from workbench.jobs.task import Work
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog, PluginFailure


class Plugins:
    """The `catalog`, which is empty for a moment and `is_complete` once third parties are in it.

    `reloading` asks all that holds plugins' old code to let go of it.
    """

    def __init__(self, tasks: Scheduler, say: Callable[[str], None], third_party: bool) -> None:
        self._tasks, self._say, self.third_party = tasks, say, third_party
        self.catalog, self.is_complete = Catalog(), False
        self.changed, self.reloading = Signal(), Signal()
        self._builtins: Catalog | None = None

    def load(self, pool: WorkerPool) -> None:
        """The worker that imports the built-ins goes on to serve the first pane."""

        def failed(error: Exception) -> None:
            self._start_from(Catalog({}, (PluginFailure("The built-in algorithms", str(error)),)))

        self._tasks.start(Work[Catalog]([builtin_catalog]), pool=pool).then(
            self._start_from, failed
        )

    def reload(self) -> None:
        if self._builtins:
            self.reloading.emit()
            self._start_from(replace(self._builtins), True)

    def wait_for(self, progress: Progress, suffices: Callable[[Catalog], bool]) -> Catalog:
        """For a thread: the catalog, once it suffices or is complete."""
        while not self.is_complete and not suffices(self.catalog):
            progress(0.0)
            time.sleep(WAIT_S)
        return self.catalog

    def _start_from(self, builtins: Catalog, announce: bool = False) -> None:
        def find(_: object) -> Catalog:
            from workbench.registry.discovery import discover

            return discover(builtins)

        def found(catalog: Catalog) -> None:
            self._set(catalog, is_complete=True)
            if announce and not catalog.failures:
                self._say(f"Plugins reloaded: {len(catalog.algorithms)} algorithms.")

        self._builtins = builtins
        self._set(builtins, is_complete=not self.third_party)
        if self.third_party:
            self._tasks.in_thread(find, key=self).then(found)

    def _set(self, catalog: Catalog, is_complete: bool) -> None:
        self.catalog, self.is_complete = catalog, is_complete
        self.changed.emit()

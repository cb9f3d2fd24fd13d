"""A Python file that the user has opened, which is loaded again each time that it is saved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from workbench.jobs.errors import attempt
from workbench.jobs.pool import WorkerPool
from workbench.jobs.scheduler import Scheduler
from workbench.registry.catalog import Catalog, Plugin, PluginFailure

# Polled, since the systems' own watchers miss network drives and lose a file that is replaced.
INTERVAL_MS = 200
# A reload that ends sooner should not make the form and the titles flicker.
_WITHDRAW_AFTER_MS = 200


class OpenFile(QObject):
    """The file's part of the catalog. Its worker stays, so that a reload needs no start-up."""

    def __init__(
        self,
        name: str,
        path: Path,
        tasks: Scheduler,
        on_saved: Callable[[], object],
        on_changed: Callable[[], object],
    ) -> None:
        super().__init__()
        self.name, self.path, self.catalog, self.is_loading = name, path, Catalog(), True
        self._tasks, self._on_saved, self._on_changed = tasks, on_saved, on_changed
        self._pool = WorkerPool(1)
        self._loaded: Plugin | str | None = None
        self._seen: Plugin | str | None = None
        self._polling = QTimer(self, interval=INTERVAL_MS)
        self._polling.timeout.connect(self._look)
        self._lateness = QTimer(self, singleShot=True, interval=_WITHDRAW_AFTER_MS)
        self._lateness.timeout.connect(lambda: self._set(Catalog()))
        self._polling.start()
        self.reload()

    def reload(self) -> None:
        """In a new process, which also imports afresh all that the file imports."""
        self._stop()
        self._pool.renew()
        self.catalog, self.is_loading, self._loaded = Catalog(), True, None
        self._look()

    def close(self) -> None:
        self._polling.stop()
        self._stop()
        self._pool.close()

    def _stop(self) -> None:
        self._lateness.stop()
        for key in (self, (self, "look")):
            self._tasks.abandon(key)
        self._pool.cancel()

    def _look(self) -> None:
        if (key := (self, "look")) not in self._tasks.running:
            self._tasks.in_thread(lambda _: self._read(), key=key).then(self._take)

    def _read(self) -> Plugin | str:
        """The file, or else why it cannot be read."""
        from workbench.registry.files import read_plugin

        found = attempt(read_plugin, self.path, self.name)
        return str(found) if isinstance(found, Exception) else found

    def _take(self, found: Plugin | str) -> None:
        """While an editor saves, the file may be gone or half written. So it must hold still."""
        is_still, self._seen = found == self._seen, found
        if found == self._loaded or (self._loaded and not is_still):
            return
        if self._loaded:
            self._on_saved()
        self._loaded = found
        self._stop()
        if isinstance(found, str):
            self._finish(Catalog(failures=(PluginFailure(self.name, found),)))
        else:
            self._describe(found)

    def _describe(self, plugin: Plugin) -> None:
        from workbench.registry.discovery import described, describing

        def end(outcome: Catalog | Exception) -> None:
            self._finish(described(plugin, outcome))

        self.is_loading = True
        self._lateness.start()
        self._tasks.start(describing(plugin), key=self, pool=self._pool).then(end, end)

    def _finish(self, catalog: Catalog) -> None:
        self._lateness.stop()
        self.is_loading = False
        self._set(catalog)

    def _set(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._on_changed()

"""A `LiveModel` and a worker for every ticked model, and the catalog that they fit from."""

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.gui.state.live import LiveModel
from workbench.gui.state.session import Session
from workbench.gui.state.spares import SpareWorker
from workbench.gui.state.tasks import Jobs
from workbench.jobs.pool import Job
from workbench.registry.catalog import Catalog, PluginFailure, find_builtins

_MOST_IDLE_WORKERS = 2
_SPARE_AFTER_MS = 1500


class LiveModels(QObject):
    """With a worker each, one slow model never holds up the others."""

    changed = Signal()

    def __init__(self, session: Session, spares: SpareWorker) -> None:
        super().__init__()
        self._session, self._spares = session, spares
        self.models: dict[str, LiveModel] = {}
        self._idle: list[Jobs] = []
        self._searches = 0
        self._builtins: Catalog | None = None
        # Starting a spare takes a core for a second or two, so it waits for a quiet moment.
        self._quiet = QTimer(self, singleShot=True, interval=_SPARE_AFTER_MS)
        self._quiet.timeout.connect(spares.replenish)
        session.changed.connect(self._follow_document)
        session.reload_requested.connect(self._reload)
        self._find_builtins()

    @property
    def steps(self) -> dict[str, int | None]:
        return {key: live.step for key, live in self.models.items()}

    def close(self) -> None:
        self._session.changed.disconnect(self._follow_document)
        self._quiet.stop()
        for live in self.models.values():
            live.stop()
        for jobs in self._all_jobs():
            jobs.close()
        self._spares.discard()

    def _all_jobs(self) -> list[Jobs]:
        return [*self._idle, *(live.jobs for live in self.models.values())]

    def _take_jobs(self) -> Jobs:
        return self._idle.pop() if self._idle else Jobs(self._session.courier, 1, self._spares.take)

    def _retire(self, keys: set[str]) -> None:
        for key in keys:
            live = self.models.pop(key)
            live.stop()
            self._idle.append(live.jobs)

    def _follow_document(self) -> None:
        self._quiet.start()
        keys = [entry.key for entry in self._session.document.models if entry.shown]
        if keys == list(self.models) or not self._session.catalog.algorithms:
            return
        self._retire(set(self.models) - set(keys))
        self.models = {
            key: self.models.get(key) or LiveModel(self._session, key, self._take_jobs())
            for key in keys
        }
        while len(self._idle) > _MOST_IDLE_WORKERS:
            self._idle.pop().close()
        self.changed.emit()

    def _find_builtins(self) -> None:
        """The worker that imports them goes on to serve the first pane."""

        def found(catalog: Catalog) -> None:
            self._builtins = catalog
            self._session.set_catalog(catalog, complete=not self._session.third_party)
            self._follow_document()
            self._find_third_parties()

        def ended(error: Exception | None) -> None:
            if error:
                found(Catalog({}, (PluginFailure("The built-in algorithms", str(error)),)))

        self._idle.append(self._take_jobs())
        self._idle[-1].submit(Job(find_builtins, (), found, ended))

    def _find_third_parties(self, announce: bool = False) -> None:
        session, builtins = self._session, self._builtins
        self._searches += 1
        search = self._searches

        def find() -> Catalog:
            from workbench.registry.discovery import discover

            return discover(builtins)

        def found(catalog: Catalog | Exception) -> None:
            if isinstance(catalog, Exception):
                raise catalog
            if search != self._searches:
                return
            old = session.catalog
            # A new catalog makes every model refit, and usually there are no third parties.
            is_same = vars(catalog) | {"revision": old.revision} == vars(old)
            session.set_catalog(old if is_same else catalog, complete=True)
            if announce and not catalog.failures:
                session.say(f"Plugins reloaded: {len(catalog.algorithms)} algorithms.")

        if session.third_party:
            session.courier.in_background(find, found)

    def _reload(self) -> None:
        """Workers and plugins' panels hold the old code, so all are replaced."""
        if not self._builtins:
            return
        self._retire(set(self.models))
        for jobs in [self._session.jobs, *self._all_jobs()]:
            jobs.restart()
        catalog = Catalog(self._builtins.algorithms, self._builtins.failures)
        self._session.set_catalog(catalog, complete=not self._session.third_party)
        self._follow_document()
        self._find_third_parties(announce=True)

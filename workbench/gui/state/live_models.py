"""A `LiveModel` and a worker for every ticked model."""

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.gui.state.live import LiveModel
from workbench.gui.state.session import Session
from workbench.gui.state.spares import SpareWorker
from workbench.jobs.pool import WorkerPool

_MOST_IDLE_WORKERS = 2
_SPARE_AFTER_MS = 1500


class LiveModels(QObject):
    """The models that have panes. With a worker each, a slow one never holds up the others.

    `test_errors` has each classifier's current test error by model key, for the panes' titles.
    `shown` has the key of every pane. That of a hidden model is not among the `models`.
    """

    changed = Signal()
    test_errors_changed = Signal()

    def __init__(self, session: Session, spare: SpareWorker) -> None:
        super().__init__()
        self._session, self._spare = session, spare
        self.models: dict[str, LiveModel] = {}
        self.shown: list[str] = []
        self.test_errors: dict[str, float] = {}
        self._idle = [WorkerPool(1, spare.take)]
        self._is_closed = False
        # Starting a spare takes a core for a second or two, so it waits for a quiet moment.
        self._quiet = QTimer(self, singleShot=True, interval=_SPARE_AFTER_MS)
        self._quiet.timeout.connect(spare.replenish)
        for signal in (session.editor.changed, session.plugins.changed):
            signal.connect(self._follow_document)
        session.plugins.reloading.connect(self._renew)
        session.viewer.keepers.append(lambda: {"timeline": self._steps()})
        session.plugins.load(self._idle[0])

    def _steps(self) -> dict[str, int]:
        return {key: live.step for key, live in self.models.items() if live.step is not None}

    def set_test_errors(self, errors: dict[str, float]) -> None:
        if errors != self.test_errors:
            self.test_errors = errors
            self.test_errors_changed.emit()

    def close(self) -> None:
        self._is_closed = True
        self._quiet.stop()
        self._retire(set(self.models))
        for pool in self._idle:
            pool.close()
        self._spare.discard()

    def _retire(self, keys: set[str]) -> None:
        for live in map(self.models.pop, keys):
            live.stop()
            self._idle.append(live.pool)

    def _renew(self) -> None:
        """Workers and plugins' panels hold the old code, so all are replaced."""
        self._retire(set(self.models))
        for pool in self._idle:
            pool.cancel()
            pool.renew()

    def _follow_document(self) -> None:
        if self._is_closed or not self._session.plugins.catalog.algorithms:
            return
        self._quiet.start()
        shown = [entry.key for entry in self._session.editor.document.models if entry.shown]
        if self._session.editor.dataset.answered_by:  # No model learns from another's answers.
            shown = []
        keys = [key for key in shown if key in self._session.requests]
        if (shown, keys) == (self.shown, list(self.models)):
            return
        self.shown = shown
        self._retire(set(self.models) - set(keys))
        for key in set(keys) - set(self.models):
            pool = self._idle.pop() if self._idle else WorkerPool(1, self._spare.take)
            self.models[key] = LiveModel(self._session, key, pool)
        self.models = {key: self.models[key] for key in keys}
        while len(self._idle) > _MOST_IDLE_WORKERS:
            self._idle.pop().close()
        self.changed.emit()

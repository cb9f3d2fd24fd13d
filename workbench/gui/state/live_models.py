"""A `LiveModel` for every ticked model."""

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.gui.state.live import LiveModel
from workbench.gui.state.session import Session

_QUIET_AFTER_MS = 1500


class LiveModels(QObject):
    """The models that have panes.

    `test_errors` has each classifier's current test error by model key, for the panes' titles.
    `shown` has the key of every pane. That of a hidden model is not among the `models`.
    """

    changed = Signal()
    test_errors_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.models: dict[str, LiveModel] = {}
        self.shown: list[str] = []
        self.test_errors: dict[str, float] = {}
        self._is_closed = False
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_AFTER_MS)
        self._quiet.timeout.connect(self._tidy_workers)
        for signal in (session.editor.changed, session.plugins.changed):
            signal.connect(self._follow_document)
        session.viewer.released.connect(self._end_drag)
        session.plugins.reloading.connect(self._renew)
        session.viewer.keepers.append(lambda: {"timeline": self._steps()})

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

    def _end_drag(self) -> None:
        for live in self.models.values():
            live.end_drag()

    def _tidy_workers(self) -> None:
        self._session.workers.keep_only({live.plugins for live in self.models.values()})
        self._session.workers.warm_up()

    def _retire(self, keys: set[str]) -> None:
        for live in map(self.models.pop, keys):
            live.stop()

    def _renew(self) -> None:
        """Workers and plugins' panels hold the old code, so all are replaced."""
        for live in self.models.values():
            live.client.cancel()
        self._retire(set(self.models))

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
            self.models[key] = LiveModel(self._session, key)
        self.models = {key: self.models[key] for key in keys}
        self.changed.emit()

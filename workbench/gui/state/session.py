"""A session: the parts that one window's panels share."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtCore import Signal as QtSignal

from workbench.gui.state.in_use import ValuesInUse
from workbench.gui.state.newcomers import NewFiles
from workbench.gui.state.plugins import Plugins
from workbench.gui.state.workers import Workers
from workbench.jobs.process import WorkerProcess
from workbench.jobs.scheduler import Scheduler
from workbench.jobs.sharing import Client
from workbench.jobs.signals import Signal
from workbench.models.request import FitRequest
from workbench.project.editor import Editor
from workbench.project.viewer import Viewer

_SETTLE_MS = 150


class Session(QObject):
    """The editor, viewer, plugins and tasks of a window. A part that needs only one takes that one.

    Attributes:
        requests, titles: Each model's, by key. They are current before any other listener is told.
        settled: The document or the catalog changed, and has now been still for a moment.
    """

    _posted = QtSignal(object)

    def __init__(self, third_party: bool = True, first: WorkerProcess | None = None) -> None:
        super().__init__()
        self._is_open, self.settled = True, Signal()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self.settled.emit)
        self.workers = workers = Workers(first)
        self.tasks, self.editor = Scheduler(workers.scoring, self._post), Editor()
        self.in_use = ValuesInUse(self.tasks)
        self.plugins = Plugins(self.tasks, self.editor.say, third_party)
        for signal in (self.editor.changed, self.plugins.changed):
            signal.connect(self._follow)
        self.plugins.reloading.connect(workers.renew)
        self.viewer = Viewer(self.editor, self.tasks, Client(workers.pictures, keeps=False))
        self.new_files = NewFiles(self.viewer, self.tasks)
        self.settled.connect(self.new_files.ask)
        self.plugins.changed.connect(self._offer_views)
        self._offer_views()
        self._follow()

    @property
    def is_settled(self) -> bool:
        return not self._settling.isActive()

    @property
    def is_idle(self) -> bool:
        return self.is_settled and self.plugins.is_complete and not self.tasks.running

    @property
    def current_request(self) -> FitRequest | None:
        return self.requests.get(self.viewer.state.current_model or "")

    def _follow(self) -> None:
        document, catalog = self.editor.document, self.plugins.catalog
        self.plugins.sklearn.load_for(each.spec for each in document.models)
        self.requests, self.titles = document.requests(catalog), document.titles(catalog)
        self.new_files.follow(self.requests)
        self._settling.start()

    def _offer_views(self) -> None:
        self.viewer.use_catalog(self.plugins.catalog, not self.plugins.is_complete)

    def _post(self, call: Callable[[], object]) -> None:
        if self._is_open:
            self._posted.emit(call)

    def _deliver(self, call: Callable[[], object]) -> None:
        if self._is_open:
            call()

    def close(self) -> None:
        """An install or an export is given a moment to clear up after itself."""
        self._is_open = False
        self._settling.stop()
        self.plugins.close()
        visible = [task for task in self.tasks.running.values() if task.label]
        self.tasks.cancel_all()
        for task in visible:
            task.join(2)
        self.workers.close()

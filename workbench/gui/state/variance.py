"""The panes' boundaries from other samples, kept up to date while their layer is on."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.api.arrays import Floats
from workbench.gui.state.session import Session
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import FOR_CURVES
from workbench.jobs.task import Task
from workbench.models.request import FitRequest
from workbench.pictures.variance import Boundaries, boundaries_work, serves, with_margin
from workbench.pictures.viewport import Viewport

_STILL_MS, _SHOW_EVERY_MS = 300, 150


class LiveVariance(QObject):
    """One model's `boundaries`. Their fits wait for a pause, and use the workers that score."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.boundaries: Boundaries | None = None
        self._wanted: tuple[FitRequest, object, Viewport] | None = None
        self._task: Task[list[Floats]] | None = None
        self._still = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._start)
        self._soon = QTimer(self, singleShot=True, interval=_SHOW_EVERY_MS)
        self._soon.timeout.connect(self.changed)

    def follow(self, request: FitRequest | None, viewport: Viewport | None) -> None:
        """With no request, it stops and forgets."""
        viewer = self._session.viewer
        is_on = viewer.state.layers.variance and viewer.scatter.view
        wanted, before = None, self._wanted
        if is_on and request and viewport and not request.is_clusterer:
            is_served = before and before[0] == request and serves(before[2], viewport)
            traced = before[2] if before and is_served else with_margin(viewport)
            wanted = request, viewer.scatter.frame, traced
        if wanted == before:
            return
        self._wanted, task, self._task = wanted, self._task, None
        if task:
            task.abandon()
        if not wanted or not before or wanted[1] != before[1]:
            self.boundaries = None
        elif self.boundaries and wanted[0] != before[0]:
            self.boundaries = self.boundaries.faded()
        if wanted:
            self._still.start()

    def _start(self) -> None:
        session, view = self._session, self._session.viewer.scatter.view
        if not self._wanted or not view:
            return
        request, _, viewport = self._wanted
        work, label = attempt(boundaries_work, request, view, viewport), "Fitting other samples"
        task = self._task = session.tasks.start(work, label, priority=FOR_CURVES)
        show = partial(self._show, request, task)
        task.progressed.connect(show)
        task.on_end(show)

    def _show(self, request: FitRequest, task: Task[list[Floats]]) -> None:
        if task is not self._task:
            return
        if task.state == "cancelled":
            viewer = self._session.viewer
            viewer.set(layers=replace(viewer.state.layers, variance=False))
            return
        old = self.boundaries
        # After a pan, the old lines are still true, so they stay until the new ones outnumber them.
        if task.is_running and old and not old.is_stale and len(old.lines) > len(task.parts):
            return
        self.boundaries = Boundaries.of(request, task)
        if not task.is_running:
            self.changed.emit()
        elif not self._soon.isActive():
            self._soon.start()

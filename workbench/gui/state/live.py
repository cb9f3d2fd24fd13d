"""Keeping one model's picture, explanation and timeline up to date, in a worker of its own."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.data.errors import InputError
from workbench.gui.state.session import Session
from workbench.gui.state.tasks import Jobs
from workbench.jobs.errors import ModelError, NeedsData
from workbench.jobs.pool import STALE_GRACE_S, Job, default_time_limit
from workbench.models.readiness import training_rows
from workbench.pictures.picture import Picture, picture_job
from workbench.pictures.probe import ProbeResult, probe_job
from workbench.pictures.replay import Timeline
from workbench.pictures.scatter import Scatter
from workbench.pictures.shown import Subject, timeline_job
from workbench.pictures.viewport import Viewport
from workbench.registry.catalog import AlgorithmInfo

# A picture that is replaced sooner than this is not worth marking as out of date.
_LATE_AFTER_MS = 200
QUICK_S = 0.025
_PRIORITIES = {"picture": 0, "probe": 1, "timeline": 2}


class Cancelled(ModelError):
    pass


@dataclass(frozen=True)
class _Fit:
    """Everything that decides the fitted model."""

    revision: str
    catalog: str
    subject: Subject


class LiveModel(QObject):
    """
    Attributes:
        picture: The latest to arrive, which shows `picture_scatter`.
        failure: Why there is no picture.
        is_late: Whether `picture` has been out of date for long enough to notice.
        is_quick: Whether the last picture came so soon that the next is worth waiting for.
        step: The kept step of the timeline that is shown, or None for the fitted model.
    """

    picture_changed = Signal()
    finished = Signal()
    reasoning_changed = Signal()
    timeline_changed = Signal()

    def __init__(self, session: Session, key: str, jobs: Jobs) -> None:
        super().__init__()
        self.key, self.jobs, self._session = key, jobs, session
        self.picture: Picture | None = None
        self.picture_scatter: Scatter | None = None
        self.failure: Exception | None = None
        self.reasoning: ProbeResult | Exception | None = None
        self.timeline: Timeline | Exception | None = None
        self.step: int | None = None
        self.is_late, self.is_busy, self.is_explained = False, False, False
        self.is_quick, self._asked_at = False, 0.0
        self._view: Viewport | None = None
        self._fit: _Fit | None = None
        self._given_up = self._is_stopped = False
        self._asked: dict[str, object] = {}
        self._latest: dict[str, Job] = {}
        self._lateness = QTimer(self, singleShot=True, interval=_LATE_AFTER_MS)
        self._lateness.timeout.connect(self._become_late)

    @property
    def info(self) -> AlgorithmInfo | None:
        entry = self._session.document.find_model(self.key)
        return self._session.catalog.algorithms.get(entry.spec.algorithm) if entry else None

    def look_through(self, view: Viewport) -> None:
        """The pane calls this after every change. Only what is out of date is asked for."""
        self._view = None if self._is_stopped else view
        self.refresh()

    def show_step(self, step: int | None) -> None:
        self.step = step
        self.refresh()
        self.timeline_changed.emit()

    def refresh(self) -> None:
        session, scatter = self._session, self._session.scatter
        entry = session.document.find_model(self.key)
        if not entry or not self._view:
            return
        subject = scatter.subject(session.document, entry.spec)
        fit = _Fit(scatter.training_data.revision, session.catalog.revision, subject)
        if fit != self._fit:
            self._begin(fit)
        if self.picture_scatter and self.picture_scatter.frame != scatter.frame:
            self.picture = self.picture_scatter = None
        # A model that failed would only fail again for a new view, perhaps after hanging again.
        if self._given_up or not self._can_fit(entry.spec.algorithm):
            return
        common = (replace(subject, step=self.step), scatter.plane, self._view)
        layers = replace(session.view.layers, mistakes=True, disagreement=False)
        if self._ask("picture", picture_job, (*common, layers), lambda p: self._take(p, scatter)):
            self._asked_at = self._asked_at or time.monotonic()
            self._set_busy(True)
        if self.is_explained or session.view.probe:
            self._ask("probe", probe_job, (*common, session.view.probe), self._take_reasoning)
        elif self._asked.pop("probe", None):
            self.jobs.cancel([self._latest["probe"]], STALE_GRACE_S)
            self._take_reasoning(None)

    def want_timeline(self) -> None:
        if self._fit and self.info and self.picture and self.picture.has_steps and not self.is_busy:
            self._ask("timeline", timeline_job, (self._fit.subject,), self._take_timeline)

    def cancel(self) -> None:
        self._fail(Cancelled("Cancelled."), grace=0)

    def retry(self) -> None:
        self._fit = self.failure = None
        self.refresh()
        self.picture_changed.emit()

    def stop(self) -> None:
        self._view, self._is_stopped = None, True
        self._silence(STALE_GRACE_S)
        self._set_busy(False)

    def _begin(self, fit: _Fit) -> None:
        self._fit, self._asked, self._given_up = fit, {}, False
        if "timeline" in self._latest:
            self.jobs.cancel([self._latest.pop("timeline")], STALE_GRACE_S)
        if self.timeline or self.step is not None:
            self.timeline = self.step = None
            self.timeline_changed.emit()

    def _can_fit(self, algorithm: str) -> bool:
        session = self._session
        if algorithm not in session.catalog.algorithms and not session.catalog_complete:
            return False
        try:
            if not session.scatter.plane:
                raise NeedsData(session.scatter.problem)
            training_rows(session.catalog[algorithm], session.training_data)
        except (InputError, ModelError) as error:
            if str(error) != str(self.failure):
                self._fail(error, STALE_GRACE_S)
            return False
        return True

    def _ask(
        self,
        lane: str,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        on_result: Callable[[Any], None],
    ) -> bool:
        if self._asked.get(lane) == arguments:
            return False
        data, info = self._session.training_data, self.info
        assert info

        def on_end(error: Exception | None) -> None:
            if self._latest.get(lane) is not job:
                return
            if error and lane != "picture":
                on_result(error)
            elif error:
                self._fail(error, grace=0)
            elif lane == "picture":
                was_late = self.is_late
                self._set_busy(False)
                if was_late:
                    self.picture_changed.emit()
                self.finished.emit()

        # Results may be one edit behind, as during a drag, but never from before a reset.
        latest = self._latest
        job = Job(
            function,
            (data, self._session.catalog, *arguments),
            lambda result: on_result(result) if latest is self._latest else None,
            on_end,
            lane=lane,
            priority=_PRIORITIES[lane],
            time_limit=default_time_limit(data),
            culprit=info.blame,
        )
        self._asked[lane], self._latest[lane] = arguments, self.jobs.submit(job)
        return True

    def _take(self, picture: Picture, scatter: Scatter) -> None:
        if scatter.frame == self._session.scatter.frame:
            self.picture, self.picture_scatter, self.failure = picture, scatter, None
            if self._asked_at:
                self.is_quick, self._asked_at = time.monotonic() - self._asked_at < QUICK_S, 0.0
            self.is_late = self.is_late and scatter is not self._session.scatter
            if self.is_busy and not self.is_late:
                self._lateness.start()
            self.picture_changed.emit()

    def _take_reasoning(self, reasoning: ProbeResult | Exception | None) -> None:
        self.reasoning = reasoning
        self.reasoning_changed.emit()

    def _take_timeline(self, timeline: Timeline | Exception | None) -> None:
        if timeline:
            self.timeline = timeline
            self.timeline_changed.emit()

    def _silence(self, grace: float) -> None:
        self.jobs.cancel(grace=grace)
        self._latest = {}

    def _fail(self, error: Exception, grace: float) -> None:
        self._silence(grace)
        self.failure, self._given_up = error, True
        self.picture = self.picture_scatter = self.timeline = self.step = None
        self._set_busy(False)
        self._take_reasoning(None)
        self.picture_changed.emit()
        self.timeline_changed.emit()

    def _set_busy(self, busy: bool) -> None:
        if busy and not self.is_busy:
            self._lateness.start()
        self.is_busy = busy
        if not busy:
            self._lateness.stop()
            self.is_late = False
            self._session.activity.clear(self)

    def _become_late(self) -> None:
        self.is_late, self.failure = True, None
        title = self._session.titles().get(self.key, "")
        self._session.activity.show(self, f"Fitting {title}", None, self.cancel)
        self.picture_changed.emit()

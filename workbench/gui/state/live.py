"""A live model: one that is kept up to date for its pane."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.data.describing.names import name_column
from workbench.data.errors import InputError
from workbench.gui.state.session import Session
from workbench.gui.state.variance import LiveVariance
from workbench.jobs.errors import ModelError
from workbench.jobs.task import GRACE_S, Task
from workbench.models.request import FitRequest
from workbench.pictures.drawings import Drawing
from workbench.pictures.picture import Picture, draw_picture
from workbench.pictures.probe import ProbeResult, explain_probe, probe_shares
from workbench.pictures.replay import Timeline
from workbench.pictures.scatter import Scatter
from workbench.pictures.shares import Shares
from workbench.pictures.shown import pictured, replay_timeline
from workbench.pictures.viewport import Viewport
from workbench.registry.catalog import AlgorithmInfo

if TYPE_CHECKING:
    from workbench.pictures.summary.pages import Page

# A picture that is replaced sooner than this is not worth marking as out of date.
_LATE_AFTER_MS = 200
# In a drag, panes take turns at the workers, and would blink between their turns.
_LATE_IN_DRAG_MS = 1000
QUICK_S = 0.025
_PRIORITIES = {"picture": 0, "probe": 1, "summary": 2, "shares": 3, "timeline": 4}
# These may be one edit behind, as during a drag.
_FOLLOWING = "picture", "probe", "summary"


class LiveModel(QObject):
    """One model's picture, explanation, summary and timeline.

    Attributes:
        plugins: The third parties whose code it runs, which decide its `client`'s pool.
        picture: The latest to arrive, which shows `picture_scatter`.
        shares: Those at the probe, or None until they are worked out.
        section: The title of the section of its summary to keep up to date, if any.
        summary: The latest page to arrive.
        lit: What the summary's chosen node shows on the canvas.
        failure: Why there is no picture.
        is_drafting: Whether its fits go on from the last one, as they may in a drag.
        is_late: Whether `picture` has been out of date for long enough to notice.
        is_quick: Whether the last picture came so soon that the next is worth waiting for.
        step: The kept step of the timeline that is shown, or None for the fitted model.
    """

    picture_changed = Signal()
    finished = Signal()
    explanation_changed = Signal()
    summary_changed = Signal()
    timeline_changed = Signal()

    def __init__(self, session: Session, key: str) -> None:
        super().__init__()
        self.key, self._session = key, session
        self.plugins = frozenset[str]()
        self.client = session.workers.client(self.plugins)
        self.picture: Picture | None = None
        self.picture_scatter: Scatter | None = None
        self.failure: Exception | None = None
        self.explanation: ProbeResult | Exception | None = None
        self.shares: Shares | Exception | None = None
        self.section: str | None = None
        self.summary: Page | Exception | None = None
        self.lit: tuple[Drawing, ...] = ()
        self.timeline: Timeline | Exception | None = None
        self.step: int | None = None
        self.is_late, self.is_busy, self.is_explained = False, False, False
        self.is_quick, self._asked_at = False, 0.0
        self.variance = LiveVariance(session)
        self._viewport: Viewport | None = None
        self._fits_key: Hashable = None
        self._pure_key: Hashable = None
        self.is_drafting = False
        self._arrival: Hashable = None
        self._given_up = self._is_stopped = False
        self._asked: dict[str, tuple[Any, ...]] = {}
        self._latest: dict[str, Task[Any]] = {}
        self._lateness = QTimer(self, singleShot=True)
        self._lateness.timeout.connect(self._become_late)
        self.picture_changed.connect(self._report_values)

    @property
    def info(self) -> AlgorithmInfo | None:
        request = self._session.requests.get(self.key)
        return request.catalog.algorithms.get(request.spec.algorithm) if request else None

    @property
    def has_plugin(self) -> bool:
        """Whether it or a member is a third party's, which a reload may mend."""
        request = self._session.requests.get(self.key)
        return bool(request and request.catalog.revision_for(request.spec))

    @property
    def is_summarising(self) -> bool:
        """Whether a summary is wanted that is newer than the one at hand."""
        task = self._latest.get("summary") if "summary" in self._asked else None
        return self.section is not None and not self._given_up and (not task or task.is_running)

    def look_through(self, viewport: Viewport) -> None:
        """The pane calls this after every change. Only what is out of date is asked for."""
        self._viewport = None if self._is_stopped else viewport
        self.refresh()

    def show_step(self, step: int | None) -> None:
        self.step = step
        self.refresh()
        self.timeline_changed.emit()

    def refresh(self) -> None:
        scatter, state = self._session.viewer.scatter, self._session.viewer.state
        if self.key not in self._session.requests or not self._viewport:
            return
        self.variance.follow(self._session.requests[self.key], self._viewport)
        request = pictured(self._session.requests[self.key])
        if request.fits_key != self._pure_key:
            self._pure_key = request.fits_key
            self.is_drafting = bool(self.picture and self.picture.has_drafts)
        self.is_drafting &= self._session.viewer.is_held
        request = replace(request, is_draft=True) if self.is_drafting else request
        if request.fits_key != self._fits_key:
            self._begin(request)
        # A project may open before the plugins have all loaded, which begins the fit afresh.
        if (arrival := (self._session.viewer.arrivals, request.catalog.revision)) != self._arrival:
            self._arrival, self.step = arrival, state.timeline.get(self.key)
            self.timeline_changed.emit()
        if self.picture_scatter and self.picture_scatter.frame != scatter.frame:
            self.picture = self.picture_scatter = self.summary = None
        # A model that failed would only fail again for a new view, perhaps after hanging again.
        if self._given_up or not scatter.view:
            return
        if self._session.plugins.awaits(request.spec):
            self._silence(GRACE_S)
            self._asked = {}
            self._set_busy(True)
            return
        try:
            request.training_rows()
        except (InputError, ModelError) as error:
            self._fail(error, GRACE_S)
            return
        common = request, self.step, scatter.view, self._viewport
        layers = replace(
            state.layers, mistakes=True, disagreement=False, variance=False, thumbnails=False
        )
        drawn = *common, layers, scatter.sliced_row(state.probe)
        if self._ask("picture", draw_picture, drawn, partial(self._take, scatter)):
            self._asked_at = self._asked_at or time.monotonic()
            self._set_busy(True)
        elif self.picture and not self.is_busy:
            self.picture_scatter = scatter
        if self.is_explained or state.probe:
            probed = *common, state.probe, self.is_explained
            self._ask("probe", explain_probe, probed, self._take_explanation)
        # A new fit forgets what was asked, but the old answer is still there.
        elif self._asked.pop("probe", None) or "probe" in self._latest:
            self._drop("probe")
            self._take_explanation(None)
        if self.is_explained and state.probe:
            if self._ask("shares", probe_shares, (*common[:3], state.probe), self._take_shares):
                self.shares = None
        elif self._asked.pop("shares", None) or "shares" in self._latest:
            self._drop("shares")
            self.shares = None
        if self.section is not None:
            from workbench.pictures.summary.pages import summary_page

            asked = *common, state.probe, self.section, name_column(request.data)
            if self._ask("summary", summary_page, asked, self._take_summary):
                self.summary_changed.emit()
        elif self._asked.pop("summary", None):
            self._drop("summary")

    def end_drag(self) -> None:
        if self._lateness.remainingTime() > _LATE_AFTER_MS:
            self._time_lateness()
        if self.is_drafting:
            self.refresh()

    def show_section(self, title: str | None) -> None:
        self.section = title
        if title is None:
            self.summary = None
            self.light(())
        self.refresh()

    def light(self, drawings: tuple[Drawing, ...]) -> None:
        if drawings != self.lit:
            self.lit = drawings
            self.explanation_changed.emit()

    def want_timeline(self) -> None:
        asked = None if self.is_drafting else self._asked.get("picture")
        if asked and self.picture and self.picture.has_steps and not self.is_busy:
            self._ask("timeline", replay_timeline, asked[:1], self._take_timeline)

    def retry(self) -> None:
        self._fits_key = self.failure = None
        self.refresh()
        self.picture_changed.emit()

    def stop(self) -> None:
        self._viewport, self._is_stopped = None, True
        self.variance.follow(None, None)
        self._silence(GRACE_S)
        self.client.close()
        self._set_busy(False)

    def _begin(self, request: FitRequest) -> None:
        self._fits_key, self._asked, self._given_up = request.fits_key, {}, False
        if (plugins := request.catalog.plugins_of(request.spec)) != self.plugins:
            self._silence(GRACE_S)
            self.client.close()
            self.plugins, self.client = plugins, self._session.workers.client(plugins)
        self.client.start_afresh()
        self._drop("timeline")
        if self.timeline or self.step is not None:
            self.timeline = self.step = None
            self.timeline_changed.emit()

    def _drop(self, lane: str) -> None:
        if task := self._latest.pop(lane, None):
            task.abandon()

    def _ask(
        self,
        lane: str,
        function: Callable[..., Any],
        asked: tuple[Any, ...],
        take: Callable[[Any], None],
    ) -> bool:
        """`asked` is a request, and the function's other arguments."""
        if self._asked.get(lane) == asked:
            return False
        self._drop(lane)
        latest = self._latest

        def on_part(part: Any) -> None:
            # Nothing from before a failure is wanted.
            is_wanted = lane in latest if lane in _FOLLOWING else latest.get(lane) is task
            if latest is self._latest and is_wanted:
                take(part)

        def on_end() -> None:
            if self._latest.get(lane) is not task:
                return
            if task.error and lane != "picture":
                take(task.error)
            elif task.error:
                self._fail(task.error, grace=0)
            elif lane == "picture":
                was_late = self.is_late
                self._set_busy(False)
                if was_late:
                    self.picture_changed.emit()
                self.finished.emit()
            elif lane == "summary":
                self.summary_changed.emit()

        label = f"Fitting {self._session.titles[self.key]}" if lane == "picture" else ""
        work = asked[0].work(function, *asked[1:])
        task = self._session.tasks.start(work, label, None, _PRIORITIES[lane], self.client, on_part)
        self._asked[lane], latest[lane] = asked, task.on_end(on_end)
        return True

    def _take(self, scatter: Scatter, picture: Picture) -> None:
        if scatter.frame == self._session.viewer.scatter.frame:
            self.picture, self.picture_scatter, self.failure = picture, scatter, None
            if self._asked_at:
                self.is_quick, self._asked_at = time.monotonic() - self._asked_at < QUICK_S, 0.0
            self.is_late = self.is_late and scatter.view is not self._session.viewer.scatter.view
            if self.is_busy and not self.is_late:
                self._time_lateness()
            self.picture_changed.emit()

    def _report_values(self) -> None:
        values = self.picture.in_use if self.picture and not self.is_late else {}
        self._session.in_use.report(self.key, values)

    def _take_explanation(self, explanation: ProbeResult | Exception | None) -> None:
        self.explanation = explanation
        self.explanation_changed.emit()

    def _take_shares(self, shares: Shares | Exception | None) -> None:
        if shares:
            self.shares = shares
            self.explanation_changed.emit()

    def _take_summary(self, summary: "Page | Exception | None") -> None:
        self.summary = summary
        self.summary_changed.emit()

    def _take_timeline(self, timeline: Timeline | Exception | None) -> None:
        if timeline:
            self.timeline = timeline
            self.timeline_changed.emit()

    def _silence(self, grace: float) -> None:
        tasks, self._latest = self._latest, {}
        for task in tasks.values():
            task.abandon()
        self.client.cancel(grace=grace)

    def _fail(self, error: Exception, grace: float) -> None:
        self._silence(grace)
        self.failure, self._given_up = error, True
        self.picture = self.picture_scatter = self.timeline = self.step = None
        self._set_busy(False)
        self._take_explanation(None)
        self._take_summary(None)
        self.picture_changed.emit()
        self.timeline_changed.emit()

    def _set_busy(self, busy: bool) -> None:
        if busy and not self.is_busy:
            self._time_lateness()
        self.is_busy = busy
        if not busy:
            self._lateness.stop()
            self.is_late = False

    def _time_lateness(self) -> None:
        self._lateness.start(_LATE_IN_DRAG_MS if self._session.viewer.is_held else _LATE_AFTER_MS)

    def _become_late(self) -> None:
        self.is_late, self.failure = True, None
        self.picture_changed.emit()

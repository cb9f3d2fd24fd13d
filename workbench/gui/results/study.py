"""The fits behind a sweep or a learning curve. They run only while the curve is looked at."""

from collections.abc import Callable, Sequence

from workbench.data.errors import InputError
from workbench.evaluation.sweeps import Point, points_in
from workbench.gui.results.runs import SLOWEST_PRIORITY, Run, share_done
from workbench.gui.state.session import Session
from workbench.jobs.work import Work


class Study:
    def __init__(self, session: Session, on_change: Callable[[], object]) -> None:
        self._session, self._on_change = session, on_change
        self._runs: list[Run] = []
        self._subject: object = None
        self._ended = 0

    @property
    def points(self) -> list[Point]:
        outcomes = [run.outcome for run in self._runs if isinstance(run.outcome, list)]
        return [point for outcome in outcomes for point in points_in(outcome)]

    @property
    def failure(self) -> str:
        return next((str(r.outcome) for r in self._runs if isinstance(r.outcome, Exception)), "")

    @property
    def is_running(self) -> bool:
        return any(run.outcome is None for run in self._runs)

    @property
    def was_stopped(self) -> bool:
        return any(run.was_stopped for run in self._runs)

    def ask(self, subject: object, works: Callable[[], Sequence[Work]]) -> None:
        """`subject` is all that decides the points. Asking about the same one again is free."""
        if subject == self._subject:
            return
        self.drop()
        try:
            planned: Sequence[Work | Exception] = works()
        except InputError as error:
            planned = [error]
        jobs, behind_scores = self._session.jobs, 2 * SLOWEST_PRIORITY
        self._runs = [Run(jobs, work, self._progressed, behind_scores) for work in planned]
        self._subject = subject
        self._show_progress()

    def drop(self) -> None:
        for run in self._runs:
            run.abandon()
        self._runs, self._subject, self._ended = [], None, 0
        self._session.activity.clear(self)

    def pause(self) -> None:
        """Free the workers, but keep a curve that is whole."""
        if self.is_running:
            self.drop()

    def _stop(self) -> None:
        for run in self._runs:
            run.stop()

    def _show_progress(self) -> None:
        if self.is_running:
            self._session.activity.show(
                self, "Drawing the curve", share_done(self._runs), self._stop
            )
        else:
            self._session.activity.clear(self)

    def _progressed(self) -> None:
        self._show_progress()
        ended = sum(run.outcome is not None for run in self._runs)
        if ended != self._ended:
            self._ended = ended
            self._on_change()

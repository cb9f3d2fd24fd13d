"""One piece of work that the user asked for, with its progress and Cancel in the status bar."""

from collections.abc import Callable
from threading import Event
from typing import Any

from workbench.data.errors import InputError
from workbench.data.reading.sources import Progress
from workbench.gui.results.runs import Stopped
from workbench.gui.state.session import Session
from workbench.jobs.pool import STALE_GRACE_S
from workbench.jobs.work import Outcome, Work, submit

_LONGEST_PAUSE_S = 0.25
_AHEAD_OF_SCORES = -1


class _Cancelled(Exception):
    """Unwinds the thread of an errand that is no longer wanted."""


class Errand:
    """Runs `work(progress)` on a thread. `on_done` gets its result or its `InputError`."""

    def __init__(
        self,
        session: Session,
        text: str,
        work: Callable[[Progress], Any],
        on_done: Callable[[Any], object],
    ) -> None:
        self._session, self._text, self._on_done = session, text, on_done
        self.is_running = True
        self._show(0)
        session.courier.in_background(lambda: work(self._report), self._end)

    def cancel(self) -> None:
        self.is_running = False
        self._session.activity.clear(self)

    def _report(self, share: float) -> None:
        """Waits for the window to catch up, which would otherwise fight this thread for the GIL."""
        if not self.is_running:
            raise _Cancelled
        shown = Event()
        self._session.courier.post(lambda: self._show(share))
        self._session.courier.post(shown.set)
        shown.wait(_LONGEST_PAUSE_S)

    def _show(self, share: float) -> None:
        if self.is_running:
            self._session.activity.show(self, self._text, share or None, self.cancel)

    def _end(self, outcome: Any) -> None:
        if not self.is_running:
            return
        self.cancel()
        if isinstance(outcome, Exception) and not isinstance(outcome, InputError):
            raise outcome
        self._on_done(outcome)


class WorkerErrand:
    """Runs a `Work` of one part in a worker. `on_done` gets that part, or why there is none."""

    def __init__(
        self, session: Session, text: str, work: Work, on_done: Callable[[Any], object]
    ) -> None:
        self._session, self._on_done = session, on_done
        self._jobs = submit(work, session.jobs, lambda _: None, self._end, _AHEAD_OF_SCORES)
        session.activity.show(self, text, None, self._cancel)
        session.reload_requested.connect(self._cancel)

    def abandon(self) -> None:
        """The answer is no longer wanted, and `on_done` is not called."""
        self._release(STALE_GRACE_S)

    def _cancel(self) -> None:
        self._end(Stopped("Cancelled."))

    def _release(self, grace: float) -> None:
        if self._jobs:
            self._session.jobs.cancel(self._jobs, grace)
            self._jobs = []
            self._session.reload_requested.disconnect(self._cancel)
            self._session.activity.clear(self)

    def _end(self, outcome: Outcome) -> None:
        self._release(0)
        self._on_done(outcome if isinstance(outcome, Exception) else outcome[0])

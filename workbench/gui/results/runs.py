"""One `Work` under way in the window's workers."""

from collections.abc import Callable
from typing import Any

from workbench.gui.state.tasks import Jobs
from workbench.jobs.errors import ModelError
from workbench.jobs.pool import STALE_GRACE_S, Job
from workbench.jobs.work import Outcome, Work, submit

SLOWEST_PRIORITY = 10_000


class Stopped(ModelError):
    """The user cancelled it."""


class Run:
    """`outcome` is None until the work ends. A run made from an exception has already ended."""

    def __init__(
        self, jobs: Jobs, work: Work | Exception, on_change: Callable[[], object], priority: int = 0
    ) -> None:
        self._workers, self._on_change = jobs, on_change
        self._jobs: list[Job] = []
        self.parts_done, self.parts = 0, 0
        self.outcome: Outcome | None = None
        if isinstance(work, Exception):
            self.outcome = work
        else:
            self.parts = work.parts
            self._jobs = submit(work, jobs, self._take, self._end, priority, scout=True)

    @property
    def was_stopped(self) -> bool:
        return isinstance(self.outcome, Stopped)

    def abandon(self) -> None:
        self._workers.cancel(self._jobs, STALE_GRACE_S)
        self._jobs.clear()

    def stop(self) -> None:
        if self.outcome is None:
            self._workers.cancel(self._jobs)
            self._end(Stopped("Cancelled."))

    def _take(self, part: Any) -> None:
        self.parts_done += 1
        # A comparison's trial tells how long a fit takes. Quick models go ahead of slow ones.
        if self.parts_done == 1:
            for job in self._jobs[1:]:
                job.priority += min(int(100 * getattr(part, "seconds", 0)), SLOWEST_PRIORITY)
        self._on_change()

    def _end(self, outcome: Outcome) -> None:
        self.outcome, self.parts_done = outcome, self.parts
        # The jobs and their callbacks hold each other, and with them a whole dataset.
        self._jobs.clear()
        self._on_change()


def share_done(runs: list[Run]) -> float:
    return sum(run.parts_done for run in runs) / max(1, sum(run.parts for run in runs))

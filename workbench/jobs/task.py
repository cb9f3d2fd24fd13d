"""A task: the one handle on background work, in the window, the commands and Python."""

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Generic, Literal, Self, TypeVar

from workbench.data.errors import InputError
from workbench.jobs.errors import Cancelled, ModelError
from workbench.jobs.signals import Signal

T = TypeVar("T")

# An outdated call that is nearly done is cheaper to wait for than a new process is to start.
GRACE_S = 3.0


@dataclass(frozen=True, eq=False)
class Work(Generic[T]):
    """Calls for worker processes, which stand or fall together.

    Attributes:
        calls: Partials of module-level functions. Each returns a part, or yields several.
        parts: How many there will be in all, for the progress. A part that knows better has a
            `progress` of its own.
        time_limit: Seconds without a part, imports aside, after which a call counts as hung.
        culprit: Who to name if a call crashes or hangs.
        collect: Makes the result of the parts. By default it is the last one.
    """

    calls: Sequence[Callable[[], Any]]
    parts: int = 1
    time_limit: float | None = None
    culprit: str = "The work"
    collect: Callable[[list[Any]], T] = itemgetter(-1)


class Task(Generic[T]):
    """Work that a `Scheduler` has started. It always ends: done, failed or cancelled.

    It changes, and calls its listeners, only on the thread that started it.

    Attributes:
        label: What the status bar calls it. With none, users cannot see or cancel it.
        progress: The share done, or None if there is no telling.
        parts: What the calls of a `Work` have given so far.
        error: Why there is no `result`, once it has failed or been cancelled.
    """

    result: T

    def __init__(self, label: str = "") -> None:
        self.label, self.started = label, time.monotonic()
        self.state: Literal["running", "done", "failed", "cancelled"] = "running"
        self.progress: float | None = None
        self.parts: list[Any] = []
        self.error: Exception | None = None
        self.progressed, self._ended = Signal(), Signal()
        # The scheduler sets these two, which take the seconds to wait.
        self.stop: Callable[[float], None] = lambda _: None
        self.join: Callable[[float | None], None] = lambda _: None

    @property
    def is_running(self) -> bool:
        return self.state == "running"

    @property
    def outcome(self) -> T | Exception | None:
        return self.result if self.state == "done" else self.error

    def on_end(self, listener: Callable[[], object]) -> Self:
        if self.is_running:
            self._ended.connect(listener)
        else:
            listener()
        return self

    def then(
        self, on_done: Callable[[T], object], on_failed: Callable[[Exception], object] | None = None
    ) -> Self:
        """`on_failed` gets bad input or a model's failure. Any other is a fault, and is raised."""

        def end() -> None:
            if self.state == "done":
                on_done(self.result)
            elif self.state == "failed" and self.error:
                if not on_failed or not isinstance(self.error, InputError | ModelError):
                    raise self.error
                on_failed(self.error)

        return self.on_end(end)

    def cancel(self) -> None:
        """Stop it for the user. A thread may be past stopping, and then its task ends as done."""
        if self.is_running:
            self.stop(0)

    def abandon(self) -> None:
        """End it at once, as its result is no longer wanted."""
        if self.is_running:
            self.stop(GRACE_S)
            self.end(Cancelled())

    def report(self, progress: float | None) -> None:
        self.progress = progress
        self.progressed.emit()

    def end(self, outcome: T | Exception) -> Self:
        if self.is_running:
            if isinstance(outcome, Exception):
                self.error = outcome
                self.state = "cancelled" if isinstance(outcome, Cancelled) else "failed"
            else:
                self.result, self.state = outcome, "done"
            self._ended.emit()
            # Listeners and calls hold whole datasets, and a task may be kept for its result.
            self._ended.clear()
            self.progressed.clear()
            self.stop = lambda _: None
        return self


def chained(steps: Generator[Task[Any], None, T]) -> Task[T]:
    """A task that waits for each that `steps` yields, and ends with what it returns or raises.

    If one of them fails or is cancelled, so is the whole.
    """
    whole = Task[T]()

    def advance(last: Task[Any] | None) -> None:
        if not whole.is_running:
            return
        if last and last.error:
            whole.end(last.error)
            return
        try:
            task = next(steps)
        except StopIteration as stop:
            whole.end(stop.value)
        except Exception as error:
            whole.end(error)
        else:
            whole.stop = lambda grace: task.stop(grace)
            task.on_end(lambda: advance(task))

    whole.on_end(steps.close)
    advance(None)
    return whole

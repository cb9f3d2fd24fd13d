"""Workers as the window uses them: results arrive on its own thread, and progress is shown."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from workbench.jobs.pool import Job, WorkerPool
from workbench.jobs.process import WorkerProcess


class Courier(QObject):
    """Carries calls from other threads to the window's."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._open = True
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        if self._open:
            self._posted.emit(call)

    def _deliver(self, call: Callable[[], object]) -> None:
        if self._open:
            call()

    def in_background(self, work: Callable[[], Any], on_done: Callable[[Any], object]) -> Thread:
        """For waiting on disks and processes. `on_done` gets the result, or the exception."""

        def run() -> None:
            try:
                outcome = work()
            except Exception as error:
                outcome = error
            self.post(lambda: on_done(outcome))

        thread = Thread(target=run, daemon=True)
        thread.start()
        return thread

    def close(self) -> None:
        self._open = False


class Jobs:
    """A `WorkerPool` whose callbacks run on the window's thread, and never after a cancel."""

    def __init__(
        self, courier: Courier, size: int, new_process: Callable[[], WorkerProcess]
    ) -> None:
        self._courier, self._size, self._new_process = courier, size, new_process
        self._pool = WorkerPool(size, new_process)

    def submit(self, job: Job) -> Job:
        def on_our_thread(callback: Callable[[Any], None]) -> Callable[[Any], None]:
            return lambda value: self._courier.post(
                lambda: None if job.cancelled else callback(value)
            )

        job.on_result, job.on_end = on_our_thread(job.on_result), on_our_thread(job.on_end)
        return self._pool.submit(job)

    def cancel(self, jobs: Iterable[Job] | None = None, grace: float = 0.0) -> None:
        """A job that is merely out of date should get a `grace`, to save starting a new worker."""
        self._pool.cancel(jobs, grace)

    def restart(self) -> None:
        self._pool.close()
        self._pool = WorkerPool(self._size, self._new_process)

    def close(self) -> None:
        self._pool.close()


@dataclass(frozen=True)
class Task:
    """`fraction` is None when there is no telling."""

    text: str
    fraction: float | None
    cancel: Callable[[], object]


class Activity(QObject):
    """What is being worked on, for the status bar's progress and its Cancel button."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tasks: dict[Hashable, Task] = {}

    def show(
        self, owner: Hashable, text: str, fraction: float | None, cancel: Callable[[], object]
    ) -> None:
        self.tasks[owner] = Task(text, fraction, cancel)
        self.changed.emit()

    def clear(self, owner: Hashable) -> None:
        if self.tasks.pop(owner, None):
            self.changed.emit()

    def cancel_all(self) -> None:
        for owner, task in list(self.tasks.items()):
            task.cancel()
            self.clear(owner)

"""The scheduler, which starts tasks in worker processes, on threads, or in this very thread."""

import inspect
import threading
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from workbench.data.progress import Progress
from workbench.jobs.errors import Cancelled
from workbench.jobs.pool import Job, Pool
from workbench.jobs.running import CURRENT, WAIT_S, Runner
from workbench.jobs.signals import Signal
from workbench.jobs.task import Task, Work

T = TypeVar("T")
Call = Callable[[], object]

FOR_THE_USER, FOR_SCORES, FOR_CURVES = -1.0, 0.0, 1e6  # priorities: lower goes first

_LONGEST_PAUSE_S = 0.25
_SIBLING_GRACE_S = 0.5


class Scheduler:
    """A source of tasks. Of those that are started with the same `key`, the newest wins.

    Args:
        pool: The workers for `start`. With none, the work is done inside `wait`.
        post: Has a call made on the owner's thread. By default, `wait` makes it.
        time_limit: Takes the place of each work's own.
    """

    def __init__(
        self,
        pool: Pool | None = None,
        post: Callable[[Call], None] | None = None,
        time_limit: float | None = None,
    ) -> None:
        self._inbox: SimpleQueue[Call] = SimpleQueue()
        self.pool, self.post, self._time_limit = pool, post or self._inbox.put, time_limit
        self.running: dict[Hashable, Task[Any]] = {}
        self.started = Signal()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for task in list(self.running.values()):
            task.abandon()
        if self.pool:
            self.pool.close()

    def _new_task(self, label: str, key: Hashable) -> Task[Any]:
        task: Task[Any] = Task(label)
        key = task if key is None else key
        self.abandon(key)
        self.running[key] = task.on_end(lambda: self.running.pop(key))
        self.started.emit(task)
        return task

    def abandon(self, key: Hashable) -> None:
        while key in self.running:
            self.running[key].abandon()

    def cancel_all(self) -> None:
        for task in [each for each in self.running.values() if each.label]:
            task.cancel()

    def start(
        self,
        work: Work[T] | Exception,
        label: str = "",
        key: Hashable = None,
        priority: float = FOR_THE_USER,
        pool: Pool | None = None,
        on_part: Callable[[Any], object] | None = None,
    ) -> Task[T]:
        """`on_part` also gets the part that was under way when the task was abandoned.

        An error in place of the work, as `attempt` may give, makes a task that has failed.
        The first call goes alone until it gives a part, so that a model that hangs holds up one
        worker, and the rest then queue by how long that took, so that quick models go first.
        """
        task = self._new_task(label, key)
        if isinstance(work, Exception):
            return task.end(work)
        workers, left = pool or self.pool, len(work.calls)

        def add(part: Any) -> None:
            if on_part:
                on_part(part)
            if task.is_running:
                task.parts.append(part)
                counted = len(task.parts) / work.parts if work.parts > 1 else None
                task.report(getattr(part, "progress", counted))
                release(getattr(part, "seconds", 0))

        def release(seconds: float) -> None:
            while held and task.is_running:
                held[0].priority += 0.01 + seconds
                submit(held.pop(0))

        def end(error: Exception | None) -> None:
            nonlocal left
            left -= 1
            try:
                if not error and not left and task.is_running:
                    task.end(work.collect(task.parts))
            except Exception as fault:
                error = fault
            if error:
                # A short grace spares the processes of calls that are about to fail alike.
                stop(_SIBLING_GRACE_S, error)
            release(0)

        def stop(grace: float, error: Exception | None = None) -> None:
            if workers:
                workers.cancel(jobs, grace)
            task.end(error or Cancelled())

        def submit(job: Job) -> None:
            if workers:
                workers.submit(job)
            else:
                self.post(lambda: _run_here(job) if task.is_running else None)

        def posted(listener: Callable[[Any], None]) -> Callable[[Any], None]:
            return lambda value: self.post(partial(listener, value))

        limit = self._time_limit or work.time_limit
        jobs = [Job(c, posted(add), posted(end), priority, limit, work.culprit) for c in work.calls]
        task.stop, held = stop, jobs[1:]
        # The jobs and their listeners hold each other, and with them a whole dataset.
        task.on_end(lambda: self.post(jobs.clear)).on_end(held.clear)
        submit(jobs[0])
        return task

    def in_thread(
        self, function: Callable[[Progress], T], label: str = "", key: Hashable = None
    ) -> Task[T]:
        """For work that waits on disks and processes. The progress raises once it is cancelled."""
        task, stopped = self._new_task(label, key), threading.Event()

        def report(share: float) -> None:
            """Waits for the window to catch up, which would otherwise fight for the GIL."""
            if stopped.is_set():
                raise Cancelled
            shown = threading.Event()
            self.post(partial(task.report, share or None))
            self.post(shown.set)
            shown.wait(_LONGEST_PAUSE_S)

        def run() -> None:
            try:
                self.post(partial(task.end, function(report)))
            except Exception as error:
                self.post(partial(task.end, error))

        thread = threading.Thread(target=run, daemon=True)
        task.stop, task.join = lambda _: stopped.set(), thread.join
        thread.start()
        return task

    def gather(
        self, tasks: Sequence[Task[T]], label: str = "", key: Hashable = None
    ) -> Task[Sequence[Task[T]]]:
        """A task that is done once all of these have ended, and stops them if it is stopped."""
        whole = self._new_task(label, key)

        def follow() -> None:
            shares = [each.progress or 0 if each.is_running else 1 for each in tasks]
            whole.report(sum(shares) / max(len(shares), 1) or None)
            if not any(each.is_running for each in tasks):
                whole.end(tasks)

        def stop(grace: float) -> None:
            whole.end(Cancelled())
            for each in tasks:
                each.stop(grace)

        whole.stop = stop
        for each in tasks:
            each.progressed.connect(follow)
            each.on_end(follow)
        follow()
        return whole

    def wait(self, task: Task[T]) -> T:
        """Block until it ends, and give its result or raise its error."""
        while task.is_running:
            try:
                call = self._inbox.get(timeout=WAIT_S)
            except Empty:
                continue
            call()
        if task.error:
            raise task.error
        return task.result

    def run(self, works: Sequence[Work[T] | Exception], label: str = "") -> Sequence[Task[T]]:
        """Block until each has ended."""
        return self.wait(self.gather([self.start(work) for work in works], label))


def _run_here(job: Job) -> None:
    token = CURRENT.set(Runner(job.on_part))
    try:
        result = job.call()
        for part in result if inspect.isgenerator(result) else [result]:
            job.on_part(part)
        job.on_end(None)
    except Exception as error:
        job.on_end(error)
    finally:
        CURRENT.reset(token)

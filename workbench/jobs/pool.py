"""A queue of jobs and the workers that serve it."""

import os
import threading
import time
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from workbench.data.dataset import Dataset
from workbench.jobs.errors import ModelError, cause
from workbench.jobs.process import WorkerProcess

# A stale job that is nearly done is cheaper to wait for than a new process is to start.
STALE_GRACE_S = 3.0
_WATCH_INTERVAL_S = 0.25
_INTERRUPT_INTERVAL_S = 0.1

T = TypeVar("T")


def default_time_limit(data: Dataset) -> float:
    """How long one fit may take before it counts as hung: 60 s, or 1 s per 1,000 cells."""
    return max(60.0, len(data) * len(data.features) / 1000)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def next_from(queue: SimpleQueue[T]) -> T:
    """`queue.get()` in short waits, because on Windows Ctrl+C cannot interrupt one."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=_INTERRUPT_INTERVAL_S)


def _ignore(_: Any) -> None:
    pass


@dataclass(eq=False)
class Job:
    """A call to a module-level function. The callbacks run on one of the pool's threads.

    Attributes:
        on_result: Gets the return value, or each value that a generator yields.
        on_end: Called once unless cancelled, with an `InputError`, a `ModelError` or None.
        lane: A new job replaces the one waiting in its lane. One running there stops at its next
            `yield`.
        priority: Lower goes first.
        time_limit: Seconds without a result, after which it counts as hung. The worker's start-up
            and the job's imports are not counted.
        culprit: Who to name if the process crashes or hangs.
    """

    function: Callable[..., Any]
    arguments: Sequence[Any] = ()
    on_result: Callable[[Any], None] = _ignore
    on_end: Callable[[Exception | None], None] = _ignore
    lane: Hashable = None
    priority: int = 0
    time_limit: float | None = None
    culprit: str = "The work"
    cancelled: bool = field(default=False, init=False)


@dataclass(eq=False)
class _Slot:
    process: WorkerProcess | None = None
    job: Job | None = None
    hung_at: float = float("inf")
    stale_at: float = float("inf")
    killed_for: str | None = None


class WorkerPool:
    def __init__(self, size: int, new_process: Callable[[], WorkerProcess] = WorkerProcess) -> None:
        """Processes start when there is work for them, and again after a crash or a kill."""
        self._new_process = new_process
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._slots = [_Slot() for _ in range(size)]
        self._closed = threading.Event()
        self._threads = [threading.Thread(target=self._watch, daemon=True)] + [
            threading.Thread(target=self._serve, args=(slot,), daemon=True) for slot in self._slots
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, job: Job) -> Job:
        with self._changed:
            if job.lane is not None:
                self._waiting = [each for each in self._waiting if each.lane != job.lane]
                self._make_stale(lambda running: running.lane == job.lane, STALE_GRACE_S)
            self._waiting.append(job)
            # Waking a thread for nothing makes it fight the window's for the GIL.
            if not all(slot.job for slot in self._slots):
                self._changed.notify()
        return job

    def cancel(self, jobs: Iterable[Job] | None = None, grace: float = 0.0) -> None:
        """Silence these jobs, or all. Any that still runs after `grace` seconds is killed."""
        with self._changed:
            running = [slot.job for slot in self._slots if slot.job]
            for job in [*self._waiting, *running] if jobs is None else jobs:
                job.cancelled = True
            self._waiting = [job for job in self._waiting if not job.cancelled]
            self._make_stale(lambda job: job.cancelled, grace)
            self._kill_overdue()

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Any]]:
        """Yield each job with its result, or with its exception, as they finish."""
        outcomes: SimpleQueue[tuple[Job, Any]] = SimpleQueue()

        def watched(job: Job) -> Job:
            results: list[Any] = [None]
            job.on_result = results.append
            job.on_end = lambda error: outcomes.put((job, error or results[-1]))
            return job

        pending = {self.submit(watched(job)) for job in jobs}
        while pending:
            job, outcome = next_from(outcomes)
            pending.discard(job)
            yield job, outcome
            pending = {each for each in pending if not each.cancelled}

    def close(self) -> None:
        self.cancel()
        with self._changed:
            self._closed.set()
            for slot in self._slots:
                if slot.process:
                    slot.process.kill()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _make_stale(self, is_stale: Callable[[Job], bool], grace: float) -> None:
        for slot in self._slots:
            if slot.job and is_stale(slot.job):
                slot.stale_at = min(slot.stale_at, time.monotonic() + grace)

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_INTERVAL_S):
            with self._changed:
                self._kill_overdue()

    def _kill_overdue(self) -> None:
        now = time.monotonic()
        for slot in self._slots:
            if slot.job and slot.process and now >= min(slot.stale_at, slot.hung_at):
                slot.killed_for = "stale" if now >= slot.stale_at else "hung"
                slot.process.kill()

    def _serve(self, slot: _Slot) -> None:
        while job := self._take(slot):
            error = self._execute(slot, job)
            with self._changed:
                slot.job = None
            if slot.killed_for:
                self._discard_process(slot)
            if not job.cancelled and slot.killed_for != "stale":
                job.on_end(error)
            del job, error
        self._discard_process(slot)

    def _take(self, slot: _Slot) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed.is_set())
            if self._closed.is_set():
                return None
            slot.job = min(self._waiting, key=lambda job: job.priority)
            self._waiting.remove(slot.job)
            slot.stale_at = slot.hung_at = float("inf")
            slot.killed_for = None
            if slot.process and not slot.process.is_alive:
                self._discard_process(slot)
            slot.process = slot.process or self._new_process()
            return slot.job

    def _execute(self, slot: _Slot, job: Job) -> Exception | None:
        process = slot.process
        assert process
        limit = job.time_limit
        try:
            process.start(job.function, job.arguments, job.time_limit)
            while True:
                kind, value = process.next_message()
                if kind == "clock":
                    left, limit = value
                    slot.hung_at = time.monotonic() + left
                    continue
                slot.hung_at = float("inf")
                if kind == "part":
                    process.answer(slot.stale_at == float("inf"))
                if kind in ("part", "result") and not job.cancelled:
                    job.on_result(value)
                if kind != "part":
                    return value if kind == "error" else None
        except (EOFError, OSError):
            ending = self._discard_process(slot)
            if slot.killed_for == "hung":
                ending = f"gave no answer in {limit:g} s, and was stopped"
            return ModelError(f"{job.culprit} {ending}.")
        except Exception as error:
            # The pipe may hold half a message, so the process cannot be used again.
            self._discard_process(slot)
            return ModelError(f"{job.culprit} failed: {cause(error)}", traceback.format_exc())

    def _discard_process(self, slot: _Slot) -> str:
        with self._changed:
            process, slot.process = slot.process, None
        return process.close() if process else ""

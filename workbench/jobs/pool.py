"""A queue of jobs and the workers that serve it."""

import os
import threading
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from workbench.jobs.errors import ModelError, cause
from workbench.jobs.memo import MEMO
from workbench.jobs.process import WorkerProcess

_WATCH_INTERVAL_S = 0.1


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class Job:
    """One call of a `Work`. Its listeners run on one of the pool's threads."""

    call: Callable[[], Any]
    on_part: Callable[[Any], None]
    on_end: Callable[[Exception | None], None]
    priority: float
    time_limit: float | None
    culprit: str


class Pool(Protocol):
    """Whatever runs a scheduler's jobs."""

    def submit(self, job: Job) -> None: ...

    def cancel(self, jobs: Collection[Job] | None = None, grace: float = 0.0) -> None: ...

    def close(self) -> None: ...


@dataclass(eq=False)
class Slot:
    """A place for one worker. `worked` is the seconds that its job has taken, imports aside."""

    process: WorkerProcess | None = None
    job: Job | None = None
    hung_at: float = float("inf")
    stale_at: float = float("inf")
    killed_for: str | None = None
    is_outdated: bool = False
    since: float = field(default_factory=time.monotonic)  # when its job began, or else ended
    worked: float = 0.0


class WorkerPool:
    """Worker processes, and the jobs that wait for them."""

    def __init__(self, size: int, new_process: Callable[[], WorkerProcess] = WorkerProcess) -> None:
        """Processes start when there is work for them, and again after a crash or a kill."""
        self._new_process = new_process
        self._changed = threading.Condition()
        self._waiting: list[Job] = []
        self._slots: list[Slot] = []
        self._closed = threading.Event()
        self._threads = [threading.Thread(target=self._watch, daemon=True)]
        for _ in range(size):
            self._add_slot()
        self._threads[0].start()

    def _add_slot(self) -> Slot:
        self._slots.append(slot := Slot())
        self._threads.append(threading.Thread(target=self._serve, args=(slot,), daemon=True))
        self._threads[-1].start()
        return slot

    def submit(self, job: Job) -> None:
        with self._changed:
            self._waiting.append(job)
            # Waking a thread for nothing makes it fight the window's for the GIL.
            if not all(slot.job for slot in self._slots):
                self._changed.notify_all()

    def cancel(self, jobs: Collection[Job] | None = None, grace: float = 0.0) -> None:
        """Drop these jobs, or all. One that runs stops at its next part, or in `grace` s."""
        with self._changed:
            self._waiting = [job for job in self._waiting if jobs is not None and job not in jobs]
            for slot in self._slots:
                if slot.job and (jobs is None or slot.job in jobs):
                    slot.stale_at = min(slot.stale_at, time.monotonic() + grace)
            self._kill_overdue()

    def renew(self) -> None:
        """Give later jobs fresh processes, which import plugins anew."""
        with self._changed:
            for slot in self._slots:
                slot.is_outdated = True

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

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_INTERVAL_S):
            with self._changed:
                if not self._closed.is_set():
                    self._tend()

    def _tend(self) -> None:
        self._kill_overdue()

    def _kill_overdue(self) -> None:
        now = time.monotonic()
        for slot in self._slots:
            if slot.job and slot.process and now >= min(slot.stale_at, slot.hung_at):
                slot.killed_for = "stale" if now >= slot.stale_at else "hung"
                slot.process.kill()

    def _serve(self, slot: Slot) -> None:
        while job := self._take(slot):
            error = self._execute(slot, job)
            MEMO.release(slot)
            with self._changed:
                self._end(slot)
            if slot.killed_for:
                self._discard_process(slot)
            if slot.killed_for != "stale":
                job.on_end(error)
            del job, error
        self._discard_process(slot)

    def _choose(self, slot: Slot) -> Job | None:
        """The job that this free worker is to take now, if any."""
        return min(self._waiting, key=lambda job: job.priority, default=None)

    def _begin(self, slot: Slot, job: Job) -> None:
        self._waiting.remove(job)
        slot.job, slot.since, slot.worked = job, time.monotonic(), 0.0

    def _end(self, slot: Slot) -> None:
        slot.job, slot.since = None, time.monotonic()

    def _send(self, slot: Slot, process: WorkerProcess, job: Job) -> None:
        process.start(job.call, job.time_limit)

    def _take(self, slot: Slot) -> Job | None:
        with self._changed:
            job = self._changed.wait_for(lambda: self._closed.is_set() or self._choose(slot))
            if not isinstance(job, Job):
                return None
            self._begin(slot, job)
            slot.stale_at = slot.hung_at = float("inf")
            slot.killed_for = None
            if slot.process and (slot.is_outdated or not slot.process.is_alive):
                self._discard_process(slot)
            slot.is_outdated = False
            with suppress(OSError):
                slot.process = slot.process or self._new_process()
            return slot.job

    def _execute(self, slot: Slot, job: Job) -> Exception | None:
        if not (process := slot.process):
            return ModelError(f"{job.culprit} could not run, because no process would start.")
        limit, process.culprit = job.time_limit, job.culprit
        try:
            self._send(slot, process, job)
            while True:
                kind, value = process.next_message()
                if kind == "clock":
                    # A dying worker may yet report an import, which has another limit.
                    if not slot.killed_for:
                        left, limit = value
                        slot.hung_at = time.monotonic() + left
                    continue
                if kind == "store":
                    MEMO.store(*value)
                    continue
                slot.worked += max((limit or 0) - (slot.hung_at - time.monotonic()), 0)
                slot.hung_at = float("inf")
                if kind == "claim":
                    process.answer(self._claim(slot, value))
                    continue
                if kind == "part":
                    process.answer(slot.stale_at == float("inf"))
                if kind in ("part", "result"):
                    job.on_part(value)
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

    def _claim(self, slot: Slot, keys: list[str]) -> tuple[str, bytes | None] | None:
        """None tells the worker that its job is no longer wanted."""
        while slot.stale_at == float("inf"):
            if claimed := MEMO.claim(keys, slot, _WATCH_INTERVAL_S):
                return claimed
        return None

    def _discard_process(self, slot: Slot) -> str:
        with self._changed:
            process, slot.process = slot.process, None
        return process.close() if process else ""

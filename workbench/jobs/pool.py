"""A queue of jobs and the workers that serve it."""

import os
import threading
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from workbench.jobs.errors import ModelError, cause
from workbench.jobs.memo import MEMO
from workbench.jobs.process import WorkerProcess

_WATCH_INTERVAL_S = 0.25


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


@dataclass(eq=False)
class _Slot:
    process: WorkerProcess | None = None
    job: Job | None = None
    hung_at: float = float("inf")
    stale_at: float = float("inf")
    killed_for: str | None = None
    is_outdated: bool = False


class WorkerPool:
    """Worker processes, and the jobs that wait for them."""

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

    def submit(self, job: Job) -> None:
        with self._changed:
            self._waiting.append(job)
            # Waking a thread for nothing makes it fight the window's for the GIL.
            if not all(slot.job for slot in self._slots):
                self._changed.notify()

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
            MEMO.release(slot)
            with self._changed:
                slot.job = None
            if slot.killed_for:
                self._discard_process(slot)
            if slot.killed_for != "stale":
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
            if slot.process and (slot.is_outdated or not slot.process.is_alive):
                self._discard_process(slot)
            slot.is_outdated = False
            with suppress(OSError):
                slot.process = slot.process or self._new_process()
            return slot.job

    def _execute(self, slot: _Slot, job: Job) -> Exception | None:
        if not (process := slot.process):
            return ModelError(f"{job.culprit} could not run, because no process would start.")
        limit, process.culprit = job.time_limit, job.culprit
        try:
            process.start(job.call, job.time_limit)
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

    def _claim(self, slot: _Slot, keys: list[str]) -> tuple[str, bytes | None] | None:
        """None tells the worker that its job is no longer wanted."""
        while slot.stale_at == float("inf"):
            if claimed := MEMO.claim(keys, slot, _WATCH_INTERVAL_S):
                return claimed
        return None

    def _discard_process(self, slot: _Slot) -> str:
        with self._changed:
            process, slot.process = slot.process, None
        return process.close() if process else ""

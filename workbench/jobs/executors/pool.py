"""A pool whose jobs run on an executor, which stays its owner's to shut down."""

import pickle
import traceback
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from workbench.data.dataset import new_key
from workbench.jobs.errors import ModelError, cause
from workbench.jobs.executors.orders import CALL, Order, Packer, Reply
from workbench.jobs.executors.serving import serve, stop
from workbench.jobs.executors.versions import own_versions
from workbench.jobs.pool import Job


@dataclass(eq=False)
class _Run:
    """A job under way.

    Attributes:
        given: How many of its parts have been passed on.
        awaited: The keys of the candidates whose results its search has yet to get.
    """

    job: Job
    order: Order
    parcels: dict[str, Any] = field(default_factory=dict)
    futures: list["Future[bytes]"] = field(default_factory=list)
    given: int = 0
    awaited: set[str] = field(default_factory=set)


class ExecutorPool:
    """It takes the place of a `WorkerPool`. Jobs start in the executor's order, not by priority.

    Unless it `is_timed`, it ignores their time limits.
    """

    def __init__(self, executor: Executor, is_timed: bool = False) -> None:
        self._executor, self._is_timed, self._name = executor, is_timed, new_key()
        self._runs: dict[Job, _Run] = {}
        self._parcels: dict[str, tuple[Any, Mapping[str, str]]] = {}
        self._has_cancelled = False
        # An executor's own threads must not wait while we submit more.
        self._follower = ThreadPoolExecutor(1)

    def submit(self, job: Job) -> None:
        limit = job.time_limit if self._is_timed else None
        run = self._runs[job] = _Run(job, Order(self._name, job.culprit, limit, {}))
        self._guarded(self._start, run)

    def cancel(self, jobs: Collection[Job] | None = None, grace: float = 0.0) -> None:
        """Drop these jobs, or all. One that has started runs on until the pool closes."""
        for job in list(self._runs if jobs is None else jobs):
            if run := self._runs.pop(job, None):
                self._drop(run)

    def close(self) -> None:
        self.cancel()
        self._follower.shutdown(wait=False, cancel_futures=True)
        self._parcels.clear()
        if self._has_cancelled:
            self._stop(self._name)

    def _share(self, content: bytes) -> Any:
        """What to give `_submit` in place of bytes that many orders need."""
        return content

    def _submit(self, order: bytes, parcels: Mapping[str, Any]) -> "Future[bytes]":
        return self._executor.submit(serve, order, parcels)

    def _stop(self, name: str) -> None:
        """It reaches only threads of ours. Ctrl+C reaches a process pool by itself."""
        stop(name)

    def _start(self, run: _Run) -> None:
        packer = Packer(lambda _: True)
        run.parcels[CALL] = packer.pack(run.job.call)
        versions = own_versions() | packer.versions
        for revision, part in packer.shared.items():
            if revision not in self._parcels:
                whole = Packer(lambda _: False)
                self._parcels[revision] = self._share(whole.pack(part)), whole.versions
            run.parcels[revision], needed = self._parcels[revision]
            versions |= needed
        run.order = replace(run.order, versions=versions)
        self._send(run, run.order, run.parcels)

    def _send(self, run: _Run, order: Order, parcels: Mapping[str, Any]) -> None:
        def follow(future: "Future[bytes]") -> None:
            with suppress(RuntimeError):  # The pool has closed.
                self._follower.submit(self._guarded, partial(self._take, order.key, future), run)

        run.futures.append(future := self._submit(pickle.dumps(order), parcels))
        future.add_done_callback(follow)
        if run.job not in self._runs:
            self._drop(run)

    def _take(self, key: str | None, future: "Future[bytes]", run: _Run) -> None:
        reply: Reply | Exception = pickle.loads(future.result())
        if isinstance(reply, Exception):
            self._end(run, reply)
        elif key is None:
            self._advance(run, reply)
        else:
            run.order = replace(run.order, known={**run.order.known, key: reply.parts[-1]})
            run.awaited.remove(key)
            if not run.awaited:
                self._send(run, run.order, run.parcels)

    def _advance(self, run: _Run, reply: Reply) -> None:
        # The last part is the result, even of a search that gave more parts the time before.
        first = run.given if reply.batch else min(run.given, len(reply.parts) - 1)
        for part in reply.parts[first:]:
            run.job.on_part(pickle.loads(part))
        if not (batch := reply.batch):
            self._end(run, None)
            return
        run.order = replace(run.order, batches=batch.number)
        run.given, run.awaited, run.futures = len(reply.parts), set(batch.keys), []
        parcels = run.parcels | {CALL: self._share(batch.calls)}
        for key in batch.keys:
            self._send(run, replace(run.order, key=key, known={}), parcels)

    def _guarded(self, step: Callable[[_Run], None], run: _Run) -> None:
        """Whatever goes wrong ends the job, for which its task would otherwise wait for ever."""
        try:
            if run.job in self._runs:
                step(run)
        except BaseException as error:
            self._fail(run, error)
            if isinstance(error, KeyboardInterrupt):
                raise

    def _fail(self, run: _Run, error: BaseException) -> None:
        text = f"{run.job.culprit} could not run on the executor: {_reason(error)}."
        self._end(run, ModelError(text, "".join(traceback.format_exception(error))))

    def _end(self, run: _Run, error: Exception | None) -> None:
        if self._runs.pop(run.job, None):
            run.job.on_end(error)
            self._drop(run)

    def _drop(self, run: _Run) -> None:
        # A future's callback holds the run, and a cluster keeps its parcels for as long as that.
        futures, run.futures, run.parcels = run.futures, [], {}
        for future in [each for each in futures if not each.done()]:
            self._has_cancelled = True
            future.cancel()


def _reason(error: BaseException) -> str:
    if isinstance(error, BrokenExecutor):
        return "it is broken, as when one of its processes dies. Make a new one"
    if isinstance(error, CancelledError):
        return "it cancelled the work, or the connection to it was lost"
    if isinstance(error, ImportError):
        return f"{cause(error)}. Each of its machines needs this same pattern-workbench"
    return cause(error).rstrip(".")

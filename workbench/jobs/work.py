"""One model's share of a long computation, and the two places where it can run."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Protocol

from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.jobs.pool import Job, WorkerPool, next_from

# A module-level generator function and its arguments. It yields a part after each fit.
Task = tuple[Callable[..., Iterator[Any]], tuple[Any, ...]]
# Every part, in no particular order, or else why there are none.
Outcome = list[Any] | Exception


@dataclass(frozen=True, eq=False)
class Work:
    """Tasks that stand or fall together. `time_limit` is for each of their `parts`."""

    tasks: tuple[Task, ...]
    parts: int
    time_limit: float
    culprit: str


Runner = Callable[[Sequence[Work]], list[Outcome]]


def run_here(works: Sequence[Work]) -> list[Outcome]:
    """The `Runner` that uses this process. Bad input is raised; a model's failure is returned."""

    def run(work: Work) -> Outcome:
        try:
            return [part for function, arguments in work.tasks for part in function(*arguments)]
        except ModelError as error:
            return error

    return [run(work) for work in works]


class Workers(Protocol):
    """A `WorkerPool`, or the window's wrapper round one."""

    def submit(self, job: Job) -> Job: ...

    def cancel(self, jobs: Iterable[Job] | None = None, grace: float = 0.0) -> None: ...


def submit(
    work: Work,
    workers: Workers,
    on_part: Callable[[Any], None],
    on_end: Callable[[Outcome], None],
    priority: int = 0,
    scout: bool = False,
) -> list[Job]:
    """Start the work, and return its jobs at once, for cancelling.

    The first failure cancels the other tasks, so a model that hangs costs one time limit. Every
    work's first task goes ahead of the rest. As a `scout` it goes alone until it yields, so that a
    model that hangs also leaves the other workers free.
    """
    parts: list[Any] = []
    lock = threading.Lock()
    running = len(work.tasks)

    def add(part: Any) -> None:
        parts.append(part)
        on_part(part)
        if scout and len(parts) == 1:
            for job in jobs[1:]:
                workers.submit(job)

    def end(error: Exception | None) -> None:
        nonlocal running
        with lock:
            if not running:
                return
            running = 0 if error else running - 1
            if running:
                return
        if error:
            # A short grace spares the processes of tasks that are about to fail in the same way.
            workers.cancel(jobs, grace=0.5)
        on_end(error or parts)

    jobs = [
        Job(*task, add, end, None, priority + bool(index), work.time_limit, work.culprit)
        for index, task in enumerate(work.tasks)
    ]
    with lock:
        for job in jobs[:1] if scout else jobs:
            workers.submit(job)
    return jobs


def run_in_pool(
    pool: WorkerPool, works: Sequence[Work], advance: Callable[[], None] = lambda: None
) -> list[Outcome]:
    """As `run_here`, in workers. `advance` is called after each part."""
    ended: SimpleQueue[tuple[int, Outcome]] = SimpleQueue()

    def start(index: int) -> None:
        submit(works[index], pool, lambda _: advance(), lambda outcome: ended.put((index, outcome)))

    for index in range(len(works)):
        start(index)
    outcomes: list[Outcome] = [[] for _ in works]
    for _ in works:
        index, outcome = next_from(ended)
        if isinstance(outcome, InputError):
            raise outcome
        outcomes[index] = outcome
    return outcomes


def parts_of(work: Work, run: Runner) -> list[Any]:
    """Run one work, and raise if it fails."""
    (outcome,) = run([work])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome

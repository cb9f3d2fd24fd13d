"""A pool that keeps few workers: it adds one when jobs are held up, and lets it go at rest."""

import math
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from weakref import WeakKeyDictionary, WeakSet

from workbench.jobs.pool import Job, Slot, WorkerPool
from workbench.jobs.process import WorkerProcess

HELD_UP_S = 0.1
# A worker whose job has run this long no longer counts towards the size of the pool.
SLOW_S = 1.0
REST_S = 8.0
# A worker stays, even at rest, for fits that would take this long to make again.
DEAR_S = 1.0
_HANDING_OVER_S = 0.002


@dataclass(eq=False)
class Client:
    """One user of a `SharedPool`, such as a pane. Its jobs run one at a time.

    They go to the worker that has what the last one kept, unless waiting for that worker would take
    longer than starting again. With `keeps=False`, nothing of theirs is worth waiting for.

    Attributes:
        invested: The seconds of work that `home` has done for it since `start_afresh`.
        usual: The seconds that the first such job took.
        jobs: Whether each was submitted since then.
    """

    pool: "SharedPool"
    keeps: bool = True
    home: WorkerProcess | None = None
    invested: float = 0.0
    usual: float = 0.0
    jobs: WeakKeyDictionary[Job, bool] = field(default_factory=WeakKeyDictionary)

    def submit(self, job: Job) -> None:
        self.jobs[job] = True
        self.pool.submit(job, self)

    def cancel(self, jobs: Collection[Job] | None = None, grace: float = 0.0) -> None:
        self.pool.cancel(list(self.jobs) if jobs is None else jobs, grace)

    def start_afresh(self) -> None:
        """What its jobs have kept is of no more use."""
        self.invested, self.jobs = 0.0, WeakKeyDictionary(dict.fromkeys(self.jobs, False))

    def close(self) -> None:
        self.home, self.keeps = None, False


class SharedPool(WorkerPool):
    """Up to `size` workers, and more if slow jobs hold up a `Client`, or a priority below 0.

    An added worker takes no job until it has imported `modules`, so a job never waits for a cold
    worker while a warm one is free. The one that has imported most goes last, once it has
    rested for `last_rest` seconds.
    """

    def __init__(
        self,
        size: int,
        new_process: Callable[[], WorkerProcess],
        modules: Sequence[str],
        last_rest: float = math.inf,
    ) -> None:
        self._size, self._modules, self._last_rest = size, modules, last_rest
        self._clients: WeakKeyDictionary[Job, Client] = WeakKeyDictionary()
        self._residents: WeakSet[Client] = WeakSet()
        # A job that takes the place of an outdated one has waited as long as that one.
        self._waiting_since: dict[Client, float] = {}
        self._sent = threading.Event()
        self._warming: dict[Slot, Job] = {}
        self._warmth: WeakKeyDictionary[WorkerProcess, int] = WeakKeyDictionary()
        super().__init__(1, new_process)

    def submit(self, job: Job, client: Client | None = None) -> None:
        with self._changed:
            client = self._clients[job] = client or Client(self, keeps=False)
            self._waiting_since.setdefault(client, time.monotonic())
            super().submit(job)
            is_next = client.keeps and not any(slot.job for slot in self._slots)
            self._sent.clear()
        # Or else the caller would keep the GIL from the thread that is to send it.
        if is_next:
            self._sent.wait(_HANDING_OVER_S)

    def warm_up(self, modules: Sequence[str]) -> None:
        """See that some worker has imported this many modules, without holding up any job."""
        with self._changed:
            if not self._warming and max(map(self._warmth_of, self._slots)) < len(modules):
                self._add_worker(modules)

    def _warmth_of(self, slot: Slot) -> int:
        return self._warmth.get(slot.process, 0) if slot.process and not slot.is_outdated else 0

    def _add_worker(self, modules: Sequence[str]) -> None:
        def note(_: object) -> None:
            if slot.process:
                self._warmth[slot.process] = len(modules)

        empty = [each for each in self._slots if not (each.process or each.job)]
        # With no worker at all, one slot is left for a job that comes meanwhile.
        spare = empty[1:] if empty == self._slots else empty
        slot = spare[0] if spare else self._add_slot()
        job = Job(partial(_import_all, modules), note, lambda _: None, 0, None, "A worker")
        self._warming[slot] = job
        self._changed.notify_all()

    def _client_at(self, slot: Slot) -> Client | None:
        return self._clients.get(slot.job) if slot.job else None

    def _unbound(self, taker: Slot | None) -> list[Job]:
        """The waiting jobs that this worker may take, or with None, that a new one could."""
        now, running = time.monotonic(), set(map(self._client_at, self._slots))
        slots = {slot.process: slot for slot in self._slots if slot.process}

        def is_free(client: Client) -> bool:
            home = slots.get(client.home) if client.home else None
            if not home or home is taker:
                return True
            return bool(home.job) and now - self._waiting_since[client] >= client.invested

        clients = ((job, self._clients[job]) for job in self._waiting)
        return [job for job, client in clients if client not in running and is_free(client)]

    def _choose(self, slot: Slot) -> Job | None:
        def turn(job: Job) -> tuple[float, float]:
            """Quick clients go first, but none waits much longer than its own job takes."""
            client = self._clients[job]
            return job.priority, self._waiting_since[client] + client.usual

        if slot in self._warming:
            return self._warming[slot]
        others = (each for each in self._slots if each not in self._warming)
        if not slot.process and any(each.process for each in others):
            return None
        return min(self._unbound(slot), key=turn, default=None)

    def _begin(self, slot: Slot, job: Job) -> None:
        if slot in self._warming:
            self._waiting.append(job)
        super()._begin(slot, job)
        # The rest of those who live here may now go elsewhere.
        if self._waiting:
            self._changed.notify_all()

    def _send(self, slot: Slot, process: WorkerProcess, job: Job) -> None:
        with self._changed:
            if (client := self._clients.get(job)) and client.keeps:
                if client.home is not process:
                    client.home, client.invested = process, 0.0
                self._residents.add(client)
            residents = [id(each) for each in self._residents if each.home is process]
        process.start(job.call, job.time_limit, id(client), residents)
        self._sent.set()

    def _end(self, slot: Slot) -> None:
        self._warming.pop(slot, None)
        if slot.job and (client := self._client_at(slot)):
            client.usual = client.usual if client.invested else slot.worked
            if client.keeps and client.jobs.get(slot.job):
                client.invested += slot.worked
            self._waiting_since.pop(client, None)
            if any(self._clients[job] is client for job in self._waiting):
                self._waiting_since[client] = time.monotonic()
        super()._end(slot)

    def _tend(self) -> None:
        super()._tend()
        clients = map(self._clients.__getitem__, self._waiting)
        self._waiting_since = {client: self._waiting_since[client] for client in clients}
        if self._waiting:
            self._changed.notify_all()
            if not self._warming and self._is_held_up():
                self._add_worker(self._modules)
        elif not self._warming:
            self._rest()

    def _is_held_up(self) -> bool:
        now, workers = time.monotonic(), [slot for slot in self._slots if slot.process]
        clients = ((job, self._clients[job]) for job in self._unbound(None))
        late = [j for j, c in clients if now - self._waiting_since[c] > max(HELD_UP_S, c.usual)]
        if not late or not all(slot.job for slot in workers):
            return False
        is_stuck = all(now - slot.since > SLOW_S for slot in workers)
        is_awaited = any(job.priority < 0 or self._clients[job].jobs for job in late)
        return len(workers) < self._size or (is_stuck and is_awaited)

    def _rest(self) -> None:
        workers = [slot for slot in self._slots if slot.process]
        for place, slot in enumerate(sorted(workers, key=self._warmth_of, reverse=True)):
            is_rested = time.monotonic() > slot.since + (REST_S if place else self._last_rest)
            is_dear = any(c.invested > DEAR_S for c in self._residents if c.home is slot.process)
            if not slot.job and is_rested and not is_dear:
                self._discard_process(slot)


def _import_all(modules: Sequence[str]) -> None:
    for name in modules:
        import_module(name)

"""The executor's end. Each of its threads hands its order to a worker process, and waits.

Warning filters, NumPy's global seed and the number of BLAS threads belong to a whole process, so
fits on the executor's own threads would change each other's results. A worker can be killed, too.
"""

import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue

from workbench.jobs.errors import Cancelled
from workbench.jobs.executors.orders import CALL, Order
from workbench.jobs.executors.performing import Parcel, Unsuitable, perform
from workbench.jobs.pool import Job, WorkerPool
from workbench.jobs.running import WAIT_S

_IDLE_S = 10.0

# Pools of one worker, each with the timer that will close it.
_idle: list[tuple[WorkerPool, threading.Timer]] = []
_stopped: deque[str] = deque(maxlen=100)

if sys.platform != "win32":
    # A process pool's fork has none of the threads that serve these.
    os.register_at_fork(after_in_child=_idle.clear)


def serve(pickled: bytes, parcels: Mapping[str, bytes]) -> bytes:
    """An order's `Reply`, or its error, pickled. What this raises is the executor's own fault."""
    order: Order = pickle.loads(pickled)
    shared = [Parcel(revision, each) for revision, each in parcels.items() if revision != CALL]
    call = partial(perform, order, parcels[CALL], shared, sys.path)
    replies: list[bytes] = []
    ends: SimpleQueue[Exception | None] = SimpleQueue()
    with _borrowed_pool() as pool:
        pool.submit(Job(call, replies.append, ends.put, 0, order.time_limit, order.culprit))
        while order.owner not in _stopped:
            with suppress(Empty):
                error = ends.get(timeout=WAIT_S)
                if isinstance(error, Unsuitable):
                    pool.renew()  # It is about to be installed.
                return pickle.dumps(error) if error else replies[0]
    return pickle.dumps(Cancelled())


def stop(owner: str) -> None:
    """End the orders of this owner that are under way in this process."""
    _stopped.append(owner)


@contextmanager
def _borrowed_pool() -> Iterator[WorkerPool]:
    try:
        pool, timer = _idle.pop()
        timer.cancel()
    except IndexError:
        pool = WorkerPool(1)
    try:
        yield pool
    finally:
        pool.cancel()
        timer = threading.Timer(_IDLE_S, lambda: _retire(pool, timer))
        timer.daemon = True
        _idle.append((pool, timer))
        timer.start()


def _retire(pool: WorkerPool, timer: threading.Timer) -> None:
    with suppress(ValueError):  # It was borrowed at the last moment.
        _idle.remove((pool, timer))
        pool.close()

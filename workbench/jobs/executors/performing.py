"""Carrying out an order, in a worker process on the executor's machine.

A search that waited there for its candidates would hold the very worker that they need. So it stops
at each batch of them, and is run again from its start once their results are known.
"""

import inspect
import pickle
import platform
import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from workbench.jobs.errors import ModelError, cause
from workbench.jobs.executors.orders import Batch, Order, Packer, Reply
from workbench.jobs.executors.versions import Mismatch, require_versions
from workbench.jobs.running import CURRENT, Runner, runner
from workbench.jobs.wire import unpack

T = TypeVar("T")

# Each stop repeats all that came before it, so later batches are fitted on the spot.
_MOST_STOPS = 40


class Unsuitable(ModelError):
    """The worker lacks the code that a call needs."""


class _Stop(BaseException):
    """No `Exception`, so that it passes through a plugin's own handlers."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch


@dataclass(frozen=True)
class Parcel:
    """A pickled dataset or catalog. For its `revision`, a worker keeps it from call to call."""

    revision: str
    content: bytes

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.content)


class _RemoteRunner(Runner):
    is_remote = True

    def __init__(self, order: Order, revisions: Container[str], worker: Runner) -> None:
        super().__init__()
        self._order, self._revisions, self._worker = order, revisions, worker
        self._batches = 0
        self.parts: list[bytes] = []
        self.may_stop = order.key is None

    def give(self, part: Any) -> None:
        self.parts.append(pickle.dumps(part, pickle.HIGHEST_PROTOCOL))
        self.renew()

    def renew(self) -> None:
        self._worker.renew()

    def shared(self, calls: Mapping[str, Callable[[], T]]) -> Iterator[tuple[str, T]]:
        known = self._order.known
        missing = {key: call for key, call in calls.items() if key not in known}
        self._batches += 1
        # Never twice for one batch, which has other keys if the search does not repeat itself.
        if (
            self.may_stop
            and len(missing) > 1
            and self._order.batches < self._batches <= _MOST_STOPS
        ):
            packed = Packer(self._revisions.__contains__).pack(missing)
            raise _Stop(Batch(self._batches, list(missing), packed))
        yield from ((key, pickle.loads(known[key])) for key in calls if key in known)
        yield from super().shared(missing)

    def _store(self, key: str, result: bytes | None) -> None:
        super()._store(key, result)
        self.renew()


def perform(order: Order, packed: bytes, parcels: Sequence[Parcel], path: Sequence[str]) -> bytes:
    """The pickled `Reply`. `path` is where the executor's own process finds its modules."""
    sys.path[:] = dict.fromkeys([*path, *sys.path])
    remote = _RemoteRunner(order, {each.revision for each in parcels}, runner())
    token = CURRENT.set(remote)
    try:
        require_versions(order.versions)
        call = _unpacked(packed, parcels)
        remote.renew()
        result = call() if order.key is None else call[order.key]()
        for part in result if inspect.isgenerator(result) else [result]:
            remote.give(part)
            remote.may_stop = False  # A whole fit would be made again.
        return pickle.dumps(Reply(remote.parts))
    except _Stop as stop:
        return pickle.dumps(Reply(remote.parts, stop.batch))
    except Mismatch as mismatch:
        raise Unsuitable(str(mismatch)) from None
    finally:
        CURRENT.reset(token)


def _unpacked(packed: bytes, parcels: Sequence[Parcel]) -> Any:
    try:
        return unpack(packed, {each.revision: each.value for each in parcels})
    except (ImportError, AttributeError) as error:
        where = f"The worker on {platform.node()}"
        raise Mismatch(f"{where} lacks code that the models need: {cause(error)}.") from None

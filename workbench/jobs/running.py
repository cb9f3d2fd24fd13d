"""What a call can ask of whatever runs it, from however deep inside."""

import pickle
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from workbench.jobs.memo import MEMO

T = TypeVar("T")

# On Windows, Ctrl+C cannot interrupt a wait.
WAIT_S = 0.1
COMMON_SHELF: dict[Hashable, Any] = {}


class Runner:
    """The runner of calls in the program's own process. A worker has another.

    `shelf` is where a call may leave things for the next one of the same client.
    """

    # Whether the call came through an executor, and so perhaps from another machine.
    is_remote = False

    def __init__(self, on_part: Callable[[Any], None] = lambda _: None) -> None:
        self._on_part, self.shelf = on_part, COMMON_SHELF

    def give(self, part: Any) -> None:
        """Hand over a part, as a call that yields does."""
        self._on_part(part)

    def renew(self) -> None:
        """Start the time limit afresh, because one of many fits has ended."""

    def shared(self, calls: Mapping[str, Callable[[], T]]) -> Iterator[tuple[str, T]]:
        """Each key with its call's result, in any order. A key must name all that decides it.

        A result that any worker has had is used again, and workers that want the same ones at the
        same time divide them up.
        """
        waiting = list(calls)
        while waiting:
            key, result = self._claim(waiting)
            if result is None:
                try:
                    result = pickle.dumps(calls[key](), pickle.HIGHEST_PROTOCOL)
                finally:
                    self._store(key, result)
            waiting.remove(key)
            yield key, pickle.loads(result)

    def _claim(self, keys: Sequence[str]) -> tuple[str, bytes | None]:
        while not (claimed := MEMO.claim(keys, self, WAIT_S)):
            pass
        return claimed

    def _store(self, key: str, result: bytes | None) -> None:
        MEMO.store(key, result)


CURRENT: ContextVar[Runner] = ContextVar("runner")


def runner() -> Runner:
    return CURRENT.get(None) or Runner()

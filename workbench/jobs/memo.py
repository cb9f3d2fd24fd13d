"""Results that workers share, so that no two work out the same one."""

import threading
from collections.abc import Sequence

_MOST_BYTES = 2**27


class Memo:
    """Pickled results by key, and who is working out each of those to come. The oldest go first."""

    def __init__(self, most_bytes: int = _MOST_BYTES) -> None:
        self._results: dict[str, bytes] = {}
        self._owners: dict[str, object] = {}
        self._room, self._changed = most_bytes, threading.Condition()

    def claim(
        self, keys: Sequence[str], owner: object, seconds: float
    ) -> tuple[str, bytes | None] | None:
        """One of the keys with its result, or else with None, and then it is the owner's to store.

        If others are working out every one, it waits this long before it gives up.
        """

        def first() -> str | None:
            known = (key for key in keys if key in self._results)
            return next(known, None) or next((k for k in keys if k not in self._owners), None)

        with self._changed:
            if not (key := self._changed.wait_for(first, seconds)):
                return None
            if key in self._results:
                self._results[key] = self._results.pop(key)
            else:
                self._owners[key] = owner
            return key, self._results.get(key)

    def store(self, key: str, result: bytes | None) -> None:
        """None gives up the claim, with no result."""
        with self._changed:
            self._owners.pop(key, None)
            if result is not None:
                self._room -= len(result)
                self._results[key] = result
            while self._room < 0:
                self._room += len(self._results.pop(next(iter(self._results))))
            self._changed.notify_all()

    def release(self, owner: object) -> None:
        """Let others take over whatever this owner has left undone."""
        with self._changed:
            self._owners = {key: each for key, each in self._owners.items() if each is not owner}
            self._changed.notify_all()


# One for the program: a pane's worker and those that score are in different pools.
MEMO = Memo()

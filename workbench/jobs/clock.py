"""A worker's time limit, which stands still while the job imports modules."""

import faulthandler
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workbench.data.errors import InputError

LOAD_LIMIT_VARIABLE = "PATTERN_WORKBENCH_LOAD_SECONDS"
_LOAD_LIMIT_S = 20.0
_NEWS_INTERVAL_S = 0.1


def load_limit() -> float:
    """How long an import may go without finishing a module before it counts as hung."""
    chosen = os.environ.get(LOAD_LIMIT_VARIABLE) or _LOAD_LIMIT_S
    with suppress(ValueError):
        if 0 < float(chosen) <= 3600:
            return float(chosen)
    raise InputError(f"{LOAD_LIMIT_VARIABLE} must be a number of seconds, up to 3600.")


class Clock:
    """The time that a job has left. `tell` gets those seconds, and the limit they are part of."""

    def __init__(self, tell: Callable[[float, float], None], null: int) -> None:
        self._tell, self._null = tell, null
        self._thread = threading.get_native_id()
        self._limit = self._import_limit = self._deadline = self._told_at = 0.0
        self._importing = False
        # Every kind of import passes through here, and no public hook sees one end.
        machinery: Any = sys.modules["_frozen_importlib"]
        self._load, machinery._find_and_load = machinery._find_and_load, self._import

    def start(self, limit: float | None) -> None:
        if limit:
            self._limit, self._import_limit = limit, max(limit, load_limit())
            self._deadline = time.monotonic() + limit
            self._allow(limit, limit)

    def stop(self) -> None:
        self._limit = 0.0
        faulthandler.cancel_dump_traceback_later()

    def _import(self, name: str, *rest: Any) -> Any:
        # Another thread, or a forked process, must not write into the job's replies.
        if not self._limit or name in sys.modules or threading.get_native_id() != self._thread:
            return self._load(name, *rest)
        if self._importing:
            module = self._load(name, *rest)
            if time.monotonic() > self._told_at + _NEWS_INTERVAL_S:
                self._allow(self._import_limit, self._import_limit)
            return module
        left, self._importing = self._deadline - time.monotonic(), True
        self._allow(self._import_limit, self._import_limit)
        try:
            return self._load(name, *rest)
        finally:
            self._deadline, self._importing = time.monotonic() + left, False
            self._allow(left, self._limit)

    def _allow(self, seconds: float, limit: float) -> None:
        self._told_at = time.monotonic()
        self._tell(seconds, limit)
        # If the parent has died, only a timer that needs no GIL can end code that holds it.
        faulthandler.dump_traceback_later(max(seconds, 0) + 10, exit=True, file=self._null)

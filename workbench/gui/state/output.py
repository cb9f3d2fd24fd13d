"""What plugins have printed and raised since they were last loaded."""

import threading
from collections import deque
from collections.abc import Callable

from workbench.jobs import output
from workbench.jobs.output import Once, Output
from workbench.jobs.signals import Signal

MOST_LINES = 1000
_LONGEST_LINE = 1000
_MOST_TRACEBACKS = 10


class OutputLog:
    """A listener that keeps only the end of a flood. Tracebacks are apart, so none is washed out.

    `changed` fires once, and then not again until `take` is called.
    """

    def __init__(self, post: Callable[[Callable[[], object]], None]) -> None:
        self._post, self._lock = post, threading.Lock()
        self.changed, self.raised, self.cleared = Signal(), Signal(), Signal()
        self._lines: deque[tuple[str, str]] = deque(maxlen=MOST_LINES)
        self._count = 0
        self.tracebacks: deque[Output] = deque(maxlen=_MOST_TRACEBACKS)
        self.has_any = False
        self._listener = Once(self._add)
        output.listeners.append(self._listener)

    def _add(self, new: Output) -> None:
        self.has_any = True
        if new.is_traceback:
            self._post(lambda: self._add_traceback(new))
            return
        text = new.text.removesuffix("\n")
        last = text.rsplit("\n", MOST_LINES)[-MOST_LINES:]
        with self._lock:
            if not self._count:
                self._post(self.changed.emit)
            self._count += text.count("\n") + 1
            self._lines.extend((new.source, line[:_LONGEST_LINE]) for line in last)

    def _add_traceback(self, new: Output) -> None:
        self.tracebacks.append(new)
        self.raised.emit()

    def take(self) -> tuple[int, list[tuple[str, str]]]:
        """How many lines were dropped since the last call, and the rest, each with its source."""
        with self._lock:
            lines, count, self._count = list(self._lines), self._count, 0
            self._lines.clear()
        return count - len(lines), lines

    def clear(self) -> None:
        self.take()
        self.tracebacks.clear()
        self._listener.seen.clear()
        self.cleared.emit()

    def close(self) -> None:
        if self._listener in output.listeners:
            output.listeners.remove(self._listener)

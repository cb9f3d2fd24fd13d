"""What plugins print, and their tracebacks, on the way to the window or to standard error."""

import codecs
import io
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

# In a worker's stream, a traceback is a line of JSON after this, and so keeps its place.
_MARK = "\x1etraceback "
_CHUNK_BYTES = 2**16
# A flood of prints then waits for us, and leaves the GIL to the window.
_PAUSE_S = 0.004
_MOST_REMEMBERED = 200


@dataclass(frozen=True)
class Output:
    """Some text. `source` is the model or the plugin that was running."""

    source: str
    text: str
    is_traceback: bool = False


Listener = Callable[[Output], object]
# They are called on any thread. With none, prints go to standard error.
listeners: list[Listener] = []


def emit(output: Output) -> None:
    for listener in tuple(listeners):
        listener(output)
    if not listeners and not output.is_traceback:
        to_stderr(output)


def to_stderr(output: Output) -> None:
    # Under pythonw there is no such stream.
    with suppress(AttributeError, OSError, ValueError):
        sys.stderr.write(output.text)
        sys.stderr.flush()


def to_parent(output: Output) -> None:
    """A worker's listener."""
    print(end="", flush=True)
    to_stderr(Output("", f"{_MARK}{json.dumps([output.source, output.text])}\n"))


class Once:
    """A listener that passes each traceback on once, though every fold may raise it."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.seen: dict[str, Output] = {}

    def __call__(self, output: Output) -> None:
        if len(self.seen) > _MOST_REMEMBERED:
            self.seen.clear()
        if not output.is_traceback or self.seen.setdefault(output.text, output) is output:
            self._listener(output)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    listeners.append(listener)
    try:
        yield
    finally:
        listeners.remove(listener)


@contextmanager
def printed_by(source: str) -> Iterator[None]:
    """Catch the prints of a plugin's code that runs briefly in this process."""
    caught = io.StringIO()
    try:
        with redirect_stdout(caught):
            yield
    finally:
        if caught.getvalue():
            emit(Output(source, caught.getvalue()))


def relay(pipe: Any, source: Callable[[], str]) -> None:
    """Emit all that a worker writes, until it ends."""
    decoder, held = codecs.getincrementaldecoder("utf-8")("replace"), ""
    with pipe:
        while chunk := pipe.read1(_CHUNK_BYTES):
            text, held = (held + decoder.decode(chunk)).replace("\r\n", "\n"), ""
            while text:
                printed, mark, rest = text.partition(_MARK)
                line, end, text = rest.partition("\n")
                if printed:
                    emit(Output(source(), printed))
                if end:
                    with suppress(ValueError, TypeError):
                        culprit, details = json.loads(line)
                        emit(Output(str(culprit), str(details), is_traceback=True))
                else:
                    held = mark + line
            time.sleep(_PAUSE_S)

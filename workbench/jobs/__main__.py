"""A worker: runs one job at a time until its parent goes away."""

import ctypes
import faulthandler
import gc
import inspect
import io
import os
import pickle
import pkgutil
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType
from typing import IO, Any

from workbench.data.errors import InputError
from workbench.jobs import output
from workbench.jobs.clock import Clock
from workbench.jobs.errors import Cancelled, ModelError, cause
from workbench.jobs.process import priority_class
from workbench.jobs.running import COMMON_SHELF, CURRENT, Runner
from workbench.jobs.wire import receive, send, unpack


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes however the parent ends, even by `kill -9`, and so ends us in mid-fit."""
    try:
        while True:
            inbox.put(receive(requests))
    finally:
        os._exit(0)


def _flush() -> None:
    """A print without a newline must not wait for the next job."""
    with suppress(AttributeError, OSError, ValueError):
        sys.stdout.flush()


def _skip_breakpoint(*_: object, **__: object) -> None:
    caller = sys._getframe(1)
    _say_skipped(caller.f_code, caller.f_lineno)


@cache
def _say_skipped(code: CodeType, line: int) -> None:
    print(
        f"breakpoint() in {Path(code.co_filename).name}, line {line}, was skipped: a worker "
        "has no terminal. To stop there, add --debug to a command such as compare."
    )


@dataclass
class _WorkerRunner(Runner):
    replies: IO[bytes]
    inbox: "queue.SimpleQueue[bytes]"
    clock: Clock
    time_limit: float | None
    shelf: dict[Hashable, Any]

    def ask(self, kind: str, value: Any) -> Any:
        """The parent's answer. Waiting for it does not count against the job."""
        self.clock.stop()
        _flush()
        send(self.replies, (kind, value))
        answer = pickle.loads(self.inbox.get())
        self.renew()
        return answer

    def give(self, part: Any) -> None:
        if not self.ask("part", part):
            raise Cancelled

    def renew(self) -> None:
        self.clock.start(self.time_limit)

    def _claim(self, keys: Sequence[str]) -> tuple[str, bytes | None]:
        claimed: tuple[str, bytes | None] | None = self.ask("claim", keys)
        if not claimed:
            raise Cancelled
        return claimed

    def _store(self, key: str, result: bytes | None) -> None:
        send(self.replies, ("store", (key, result)))


def main(niceness: int, preloads: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:
        # Wine ignores the creation flag. The handle -1 is this process.
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), priority_class(niceness))
    # Move the pipes out of the way of a plugin that prints or asks for input.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Whole lines, whatever PYTHONUNBUFFERED says, so that two workers' do not mix.
            stream.reconfigure(line_buffering=True, write_through=False)
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    output.listeners.append(output.to_parent)
    faulthandler.enable(all_threads=False)  # A crash then says which line it was on.
    sys.breakpointhook = _skip_breakpoint
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    held: dict[str, Any] = {}
    shelves: dict[int, dict[Hashable, Any]] = {}
    gc.disable()
    while preloads and inbox.empty():
        if callable(loaded := pkgutil.resolve_name(preloads.pop(0))):
            loaded()
    gc.freeze()
    gc.enable()
    clock = Clock(lambda left, limit: send(replies, ("clock", (left, limit))), null)
    while True:
        request = inbox.get()
        try:
            packed, unsent, time_limit, client, residents = pickle.loads(request)
            del request
            held = {key: held[key] if each is None else each for key, each in unsent.items()}
            call = unpack(packed, held)
            shelves = {each: shelves.get(each, {}) for each in residents}
            shelf = shelves.get(client, COMMON_SHELF)
            CURRENT.set(runner := _WorkerRunner(replies, inbox, clock, time_limit, shelf))
            runner.renew()
            result = call()
            if not inspect.isgenerator(result):
                _flush()
                send(replies, ("result", result))
                continue
            for part in result:
                if not runner.ask("part", part):
                    result.close()
            send(replies, ("end", None))
        except (InputError, ModelError) as error:
            send(replies, ("error", error))
        except (Exception, SystemExit) as error:
            send(replies, ("error", ModelError(cause(error), traceback.format_exc())))
        finally:
            clock.stop()


if __name__ == "__main__":
    try:
        main(int(sys.argv[1]), sys.argv[2:])
    except BrokenPipeError:
        os._exit(0)

"""The program's end of one worker process."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from workbench.jobs.output import relay
from workbench.jobs.wire import pack, receive, send

# Workers run side by side, so threads inside them would only compete.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# joblib's count of cores decides what n_jobs=-1 means, and how many threads LightGBM starts.
ONE_THREAD["LOKY_MAX_CPU_COUNT"] = "1"

# glibc hands large arrays back to the system at once, and faulting them in again for each picture
# takes longer than filling them. Other allocators ignore these.
_KEEP_MEMORY = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**25))

# Where the system allows it, a picture then crosses without either side waiting.
_PIPE_BYTES = 2**18
_LAST_WORDS_S = 0.5

# With a hidden console of its own, neither a child nor its children open one on Windows.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def priority_class(niceness: int) -> int:
    """The nearest of Windows' classes: idle, below normal, or the parent's own."""
    return 0x40 if niceness >= 10 else 0x4000 if niceness else 0


def creation_flags(niceness: int) -> int:
    """Windows' way to lower a worker's priority, shield it from Ctrl+C and hide its console."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        flags |= priority_class(niceness)
    return flags


class WorkerProcess:
    """A worker, whose prints are output in the name of its `culprit`."""

    def __init__(self, niceness: int = 0, preloads: Sequence[str] = ()) -> None:
        """`preloads` are modules to import, or `module:function`s to call, until a job arrives."""
        # Under pythonw, each program that a plugin runs would open a console.
        python = sys.executable.replace("pythonw.exe", "python.exe")
        # -P keeps the current folder off the path: a user's "random.py" there must not be run.
        command = [python, "-P", "-m", __package__, str(niceness), *preloads]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            creationflags=creation_flags(niceness),
            pipesize=_PIPE_BYTES,
            env=os.environ | ONE_THREAD | _KEEP_MEMORY,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._held: set[str] = set()
        self.culprit = "A worker"
        printed = self._process.stderr, lambda: self.culprit
        self._relay = threading.Thread(target=relay, args=printed, daemon=True)
        self._relay.start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def start(
        self,
        call: Callable[[], Any],
        time_limit: float | None,
        client: int = 0,
        residents: Sequence[int] = (),
    ) -> None:
        """A dataset, view or catalog crosses only if the previous call did not use it too.

        The call gets the `client`'s shelf. Only the shelves of the `residents` are kept.
        """
        packed, shared = pack(call)
        held, self._held = self._held, set(shared)
        unsent = {revision: None if revision in held else each for revision, each in shared.items()}
        send(self._requests, (packed, unsent, time_limit, client, residents))

    def next_message(self) -> tuple[str, Any]:
        message: tuple[str, Any] = pickle.loads(receive(self._replies))
        if message[0] == "error":  # It may not have got as far as keeping them.
            self._held = set()
        return message

    def answer(self, reply: object) -> None:
        send(self._requests, reply)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> str:
        """End the process, and say how it ended."""
        self._process.kill()
        status = self._process.wait()
        # A process that the plugin started may keep the pipe open.
        self._relay.join(_LAST_WORDS_S)
        self._replies.close()
        with suppress(OSError):
            self._requests.close()
        if status < 0:
            return f"crashed ({signal.strsignal(-status)})"
        return f"exited with status {status}"

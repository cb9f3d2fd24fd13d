"""Renderers that have hung or crashed the program, which stay off until they are asked for.

    renderers/running/   a locked note for each plugin whose renderer is at work
    renderers/off/       the notes that outlived their program

A folder that cannot be written only means that nobody is named.
"""

import atexit
import hashlib
import math
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from workbench.registry.folders import user_folder


def _folder(state: str) -> Path:
    return user_folder() / "renderers" / state


def _off_note(name: str) -> Path:
    return _folder("off") / f"{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}.txt"


class Suspicion:
    """A note that this plugin's renderer is running. Whoever finds it unlocked knows of a crash.

    One that is older than `patience` seconds stays even after an orderly exit.
    """

    def __init__(self, name: str, patience: float = math.inf) -> None:
        from filelock import FileLock

        self._note = _folder("running") / f"{uuid4().hex}.txt"
        self._lock = FileLock(self._note.with_suffix(".lock"), thread_local=False)
        self._hung_at = time.monotonic() + patience
        with suppress(OSError):
            self._note.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._note.write_text(name, "utf-8", "replace")
        atexit.register(self._at_exit)

    def lift(self) -> None:
        atexit.unregister(self._at_exit)
        with suppress(OSError):
            self._note.unlink()
            self._lock.release()
            self._note.with_suffix(".lock").unlink()

    def _at_exit(self) -> None:
        if time.monotonic() < self._hung_at:
            self.lift()


def turn_off_culprits() -> list[str]:
    """Returns the plugins whose renderers were running when a program stopped."""
    names = []
    for note in sorted(_folder("running").glob("*.txt")):
        from filelock import FileLock

        # A lock that is held raises a kind of OSError: that program is still running.
        with suppress(OSError):
            with FileLock(note.with_suffix(".lock"), timeout=0):
                name = note.read_text("utf-8", "replace")
                _folder("off").mkdir(exist_ok=True)
                note.replace(_off_note(name))
                names.append(name)
            note.with_suffix(".lock").unlink()
    return list(dict.fromkeys(filter(None, names)))


def is_off(name: str) -> bool:
    return _off_note(name).exists()


def turn_on(name: str) -> None:
    with suppress(OSError):
        _off_note(name).unlink()

"""The window, opened from a script or a notebook as a process of its own."""

import os
import subprocess
import sys
import threading
from dataclasses import dataclass, replace
from typing import Any

from workbench.data import dataset as plain
from workbench.data.edits import choose_class
from workbench.data.errors import InputError
from workbench.jobs.process import ONE_THREAD, creation_flags
from workbench.jobs.wire import READY, send
from workbench.scripting.datasets import Rows, load
from workbench.scripting.display import recast

_PROGRAM = "workbench.gui.app.shown"


@dataclass(frozen=True)
class Window:
    """An open window. It stays when the script or the notebook ends."""

    name: str
    process: "subprocess.Popen[bytes]"

    def __repr__(self) -> str:
        state = "is open in" if self.process.poll() is None else "was shown in"
        return f"<{self.name} {state} Pattern Workbench>"


def show(data: Rows, **choices: Any) -> Window:
    """Open the window on a DataFrame, a `Dataset` or a file, and return as soon as it has started.

    `choices` are the keywords of `load`. The rows cross in a pipe, and are not written to disk.
    """
    if not isinstance(data, plain.Dataset):
        data = load(data, **choices)
    elif choices:
        raise InputError(f"A Dataset has been read already. Give {', '.join(choices)} to load.")
    if data.class_candidates and not data.target:
        # The window can ask, and shows the likeliest meanwhile.
        doubts = data.class_candidates
        data = replace(choose_class(data, doubts[0]), class_candidates=doubts)
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | ONE_THREAD | {"PYTHONIOENCODING": "utf-8"},
        # Interrupting or restarting the kernel must not reach it.
        start_new_session=True,
        creationflags=creation_flags(0),
    )
    assert process.stdin and process.stdout
    said = []
    with process.stdout:
        for line in process.stdout:
            if line.endswith(READY):
                break
            said.append(line)
        else:
            process.communicate()
            reason = b"".join(said).decode(errors="replace").strip()
            raise InputError(reason or f"The window could not start (status {process.returncode}).")
    with process.stdin:
        # Without the caller's own objects, which that process may be unable to import.
        send(process.stdin, recast(data, plain.Dataset, label_values={}, rereadings={}))
    threading.Thread(target=process.wait, daemon=True).start()
    return Window(data.name, process)

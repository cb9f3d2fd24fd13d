"""The program behind `workbench.show`: the window, on a dataset that comes by standard input."""

import os
import pickle
import sys

from workbench.data.errors import InputError
from workbench.gui.app.application import start_application
from workbench.gui.app.launch import run
from workbench.jobs.wire import READY, receive


def main() -> int:
    """The script reads its output up to `READY`, and raises whatever comes in place of that."""
    try:
        start_application()
    except InputError as error:
        print(error)
        return 2
    os.write(1, READY)
    # Nobody reads the pipe from here on, and a plugin's print must not fail for that.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)
    return run([], plugins=True, shown=pickle.loads(receive(sys.stdin.buffer)))


if __name__ == "__main__":
    sys.exit(main())

"""The files that a command is given, of which `-` is standard input or standard output."""

import os
import stat
import sys
from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from workbench.data.errors import InputError
from workbench.data.reading.files import STANDARD
from workbench.project.opening import is_project
from workbench.project.storage import linked_tables

_OUTPUTS = {"output": "-o", "report": "--report"}


def check_files(arguments: Mapping[str, object]) -> None:
    """Refuse outputs that would replace an input or each other. Any other path is an input."""
    paths = {name: path for name, path in arguments.items() if isinstance(path, Path)}
    inputs = [path for name, path in paths.items() if name not in _OUTPUTS]
    if inputs.count(STANDARD) > 1:
        raise InputError("Only one file can be “-”, since standard input can be read only once.")
    if arguments.get("as_json") and paths.get("report") == STANDARD and "output" not in paths:
        raise InputError("--json and --report cannot share standard output. Add -o FILE.")
    taken = {_identity(STANDARD, sys.stdin): "the file on standard input"}
    taken |= {_identity(path, sys.stdin): f"the input “{path}”" for path in {*inputs} - {STANDARD}}
    for project in (p for p in inputs if paths.keys() & _OUTPUTS and is_project(p) and p.is_file()):
        taken |= {_identity(p, None): f"a table of “{project}”" for p in linked_tables(project)}
    for name, flag in _OUTPUTS.items():
        if name in paths:
            if (file := _identity(paths[name], sys.stdout)) in taken:
                raise InputError(
                    f"{flag} “{paths[name]}” would write over {taken[file]}. Name another file."
                )
            taken[file] = f"the output of {flag}"


def _identity(path: Path, stream: TextIO | None) -> Hashable:
    """A value that is equal for all the paths and links that lead to one file."""
    real = os.path.realpath(path)
    with suppress(OSError):
        found = os.fstat(stream.fileno()) if stream and path == STANDARD else Path(real).stat()
        # One terminal can be both input and output, and some network drives number no files.
        if stat.S_ISREG(found.st_mode) and found.st_ino:
            return found.st_dev, found.st_ino
    return stream if path == STANDARD else os.path.normcase(real)

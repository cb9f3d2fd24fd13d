"""Writing a file so that it is either whole or not there."""

import os
import re
import socket
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from workbench.data.errors import InputError
from workbench.data.reading.files import why_refused

# A folder can be shared, and a process id says nothing about another computer's processes.
_COMPUTER = f"{zlib.crc32(os.fsencode(socket.gethostname() + sys.platform)):08x}"
_TEMPORARY = re.compile(rf"\..+\.{_COMPUTER}-(\d{{1,9}})-[0-9a-f]{{8}}\.workbench-tmp", re.DOTALL)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole. Any failure leaves the old one."""
    target = Path(os.path.realpath(path))
    writer = f"{_COMPUTER}-{os.getpid()}-{uuid4().hex[:8]}"
    # Forty characters leave the name within 255 bytes.
    temporary = target.parent / f".{target.name[:40]}.{writer}.workbench-tmp"
    _remove_abandoned(target.parent)
    try:
        mode = _permissions(target, path)
        # Never more open than the old file, even while it is being written.
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with os.fdopen(os.open(temporary, flags, 0o666 if mode is None else mode), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            temporary.chmod(mode)
        try:
            temporary.replace(target)
        except PermissionError as error:
            raise InputError(f"“{path}” cannot be written: {why_refused(error)}") from None
    except OSError as error:
        raise InputError(f"“{path}” cannot be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _remove_abandoned(folder: Path) -> None:
    """Remove the temporary files of saves that were killed."""
    with suppress(OSError):
        for file in folder.glob(".*.workbench-tmp"):
            if (ours := _TEMPORARY.fullmatch(file.name)) and _has_ended(int(ours[1])):
                with suppress(OSError):
                    file.unlink()


def _has_ended(process: int) -> bool:
    try:
        if sys.platform == "win32":  # where signal 0 is Ctrl+C
            import _winapi

            # A process that has ended can be opened for as long as anything has a handle to it.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_OBJECT_0
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False


def _permissions(target: Path, shown: str | os.PathLike[str]) -> int | None:
    """Those of the file to be replaced, or None if there is none."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise InputError(f"“{shown}” cannot be written: it is a folder, pipe or device.")
    if not os.access(target, os.W_OK):
        raise InputError(f"“{shown}” cannot be written: the file is read-only.")
    return stat.S_IMODE(mode)

"""What a table is read from: a file, or the content of a pipe."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Self

from workbench.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from workbench.data.reading.options import TableError, quoted

# For choosing files and for the desktop. The reader itself goes by content.
SUFFIXES = ("csv", "tsv", "tab", "arff", "xlsx", "xls", "ods", "parquet")
ALL_SUFFIXES = (*SUFFIXES, "txt", "data", "dat", "gz")


@dataclass(frozen=True)
class Piped:
    """The content of a pipe, kept in memory because the reader goes through it several times."""

    name: str
    content: bytes

    @classmethod
    def read(cls, name: str, stream: IO[bytes]) -> Self:
        content = io.BytesIO()
        while content.write(stream.read(1 << 20)):
            check_size(name, content.tell())
        return cls(name, content.getvalue())

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        return io.BytesIO(self.content)


File = Path | Piped
STANDARD = Path("-")  # standard input or output


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TableError(
            f"{quoted(name)} holds more than the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise TableError(f"The table has more than the limit of {limit:,} {what}.")


@contextmanager
def refusing_failures(message: Callable[[BaseException], str]) -> Iterator[None]:
    """A panic in a Rust library is a `BaseException` whose class cannot be imported."""
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        raise TableError(message(error)) from None


def why_refused(error: OSError) -> str:
    """The system's reason for refusing a file. Windows calls one that is in use forbidden."""
    reason = f"{error.strerror or error}."
    if sys.platform == "win32" and isinstance(error, PermissionError):
        reason += " Another program, such as Excel, probably has it open. Close it and try again."
    return reason


@contextmanager
def refusing_unreadable(path: File) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise TableError(f"{quoted(path.name)} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise TableError(f"“{path}” cannot be read: {why_refused(error)}") from None


def input_file(path: Path) -> File:
    """The content of standard input or a pipe, or else the path as it is."""
    if path == STANDARD and not sys.stdin:
        raise TableError("Standard input is closed.")
    with refusing_unreadable(path):
        if path == STANDARD:
            return Piped.read("standard input", sys.stdin.buffer)
        if path.is_fifo():
            with path.open("rb") as pipe:
                return Piped.read(str(path), pipe)
    return path

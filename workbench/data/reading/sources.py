"""Files and pasted text, opened as numbered rows of text cells."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, TextIO, cast

from workbench.data.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_ROWS
from workbench.data.progress import Progress
from workbench.data.reading.files import STANDARD, File, Piped, check_size, why_refused
from workbench.data.reading.options import ReadOptions, TableError, quoted
from workbench.data.reading.separators import (
    Block,
    NumberedRows,
    choose_separator,
    in_blocks,
    split_blocks,
)
from workbench.data.reading.workbooks import open_sheet

# Offered every encoding, chardet garbles short files.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BEST_GZIP_RATIO = 1032
_BATCH_CHARACTERS = 2**15


@dataclass(frozen=True)
class RawTable:
    """A table that can be gone through any number of times.

    Attributes:
        blocks: Starts a pass over the rows, a few hundred at a time.
        lines: About how many there are.
        options: As given, with the encoding, separator and sheet filled in.
    """

    blocks: Callable[[], Iterator[Block]]
    lines: int
    options: ReadOptions
    sheets: tuple[str, ...] = ()

    def rows(self) -> NumberedRows:
        return chain.from_iterable(self.blocks())


@contextmanager
def refusing_unreadable(path: File) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise TableError(f"{quoted(path.name)} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise TableError(f"“{path}” cannot be read: {why_refused(error)}") from None


def open_file(path: File, options: ReadOptions, progress: Progress) -> RawTable:
    with refusing_unreadable(path):
        if isinstance(path, Path) and path.exists() and not path.is_file():
            raise TableError(f"“{path}” is a folder, pipe or device, not a file.")
        with path.open("rb") as file:
            magic = file.read(4)
            check_size(path.name, file.seek(0, io.SEEK_END))
        if magic == b"\xd0\xcf\x11\xe0":
            raise TableError(
                f"{quoted(path.name)} is an old-style or password-protected Office file. "
                "Save it as xlsx or CSV, with no password."
            )
        if magic == b"PK\x03\x04":
            rows, count, given, sheets = open_sheet(path, options, partial(progress, 0.0))
            return RawTable(lambda: in_blocks(rows()), count, given, sheets)

        if packed := magic.startswith(b"\x1f\x8b"):
            _check_declared_size(path)

        @contextmanager
        def open_bytes() -> Iterator[IO[bytes]]:
            with path.open("rb") as file, gzip.open(file) if packed else file as stream:
                yield cast(IO[bytes], stream)

        with open_bytes() as stream:
            lines, sample = _survey(path, stream, progress)
    encoding = options.encoding or _encoding_of(path, sample)

    @contextmanager
    def open_text() -> Iterator[TextIO]:
        with refusing_unreadable(path), open_bytes() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding, newline="")
            except UnicodeError:
                raise TableError(
                    f"{quoted(path.name)} is not {encoding} text throughout. Choose its encoding."
                ) from None

    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise TableError(f"{quoted(encoding)} is not a known text encoding.") from None

    def batches() -> Iterator[list[str]]:
        with open_text() as text:
            yield [text.readline().removeprefix("\ufeff")]
            yield from iter(partial(text.readlines, _BATCH_CHARACTERS), [])

    given = replace(options, encoding=encoding)
    return _delimited(lambda: chain.from_iterable(batches()), lines, given)


def open_pasted(text: str, options: ReadOptions) -> RawTable:
    text = text.removeprefix("\ufeff")
    return _delimited(partial(io.StringIO, text, newline=""), text.count("\n") + 1, options)


def _delimited(text: Callable[[], Iterator[str]], lines: int, options: ReadOptions) -> RawTable:
    separator = choose_separator(list(islice(text(), 100)), options.separator)
    return RawTable(
        lambda: split_blocks(text(), separator), lines, replace(options, separator=separator)
    )


def _check_declared_size(path: File) -> None:
    """A gzip file ends with its unpacked size. That can be false, so `_survey` counts as well."""
    with path.open("rb") as file:
        packed = file.seek(0, io.SEEK_END)
        file.seek(max(0, packed - 4))
        declared = int.from_bytes(file.read(), "little")
    if MAX_FILE_BYTES < declared <= packed * _BEST_GZIP_RATIO:
        raise TableError(
            f"{quoted(path.name)} unpacks to more than the limit of "
            f"{MAX_FILE_BYTES / 1e6:,.0f} MB, or is incomplete."
        )


def _survey(path: File, stream: IO[bytes], progress: Progress) -> tuple[int, bytes]:
    """Check the limits before any parsing. Gives the line count and the first telling bytes."""
    size, lines, sample = 0, 0, b""
    while block := stream.read(MAX_LINE_BYTES):
        progress(0.0)
        breaks = block.count(b"\n") or block.count(b"\r")
        if not breaks and len(block) == MAX_LINE_BYTES:
            raise TableError(
                f"{quoted(path.name)} has a line longer than the limit of {MAX_LINE_BYTES:,} bytes."
            )
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block
        size, lines = size + len(block), lines + breaks
        check_size(path.name, size)
        if lines > MAX_ROWS + 1:
            raise TableError(f"{quoted(path.name)} has more than the limit of {MAX_ROWS:,} rows.")
    return lines + 1, sample


def _encoding_of(path: File, sample: bytes) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=MAX_LINE_BYTES, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise TableError(f"{quoted(path.name)} is not a table: it is neither text nor a workbook.")
    return found["encoding"].lower()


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

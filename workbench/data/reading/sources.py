"""Files and pasted text, opened as numbered rows of text cells."""

import codecs
import gzip
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, TextIO, cast

import numpy as np

from workbench.data.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_ROWS
from workbench.data.progress import Progress
from workbench.data.reading.blocks import Splitter, lines_in, split_blocks
from workbench.data.reading.files import File, check_size, refusing_unreadable
from workbench.data.reading.formats.arff import is_arff, open_arff
from workbench.data.reading.formats.columns import Columns
from workbench.data.reading.formats.frames import Frame
from workbench.data.reading.formats.parquet import open_parquet
from workbench.data.reading.formats.workbooks import is_workbook, open_sheet
from workbench.data.reading.options import ENCODINGS, Fix, Note, ReadOptions, TableError, quoted
from workbench.data.reading.raw import RawTable
from workbench.data.reading.separators import choose_separator

Held = Frame | Columns  # a table that is in memory already

# Offered every encoding, chardet garbles short files.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OFFERED = ("cp1250", "cp1251", "cp1253", "cp932", "gb18030")
# With the byte that follows, since PAR1 is also the name of a gene and of a light sensor.
_PARQUET_STARTS = b"PAR1\x15", b"PAR1\x19"
_BEST_GZIP_RATIO = 1032
_SURVEY_BYTES = 1_000_000
_PIECE_CHARACTERS = 2**15


def open_file(path: File | Held, options: ReadOptions, progress: Progress) -> RawTable:
    if isinstance(path, Held):
        return path.open(options)
    with refusing_unreadable(path):
        if isinstance(path, Path) and path.exists() and not path.is_file():
            raise TableError(f"“{path}” is a folder, pipe or device, not a file.")
        with path.open("rb") as file:
            magic = file.read(5)
            check_size(path.name, file.seek(0, io.SEEK_END))
        if is_workbook(path):
            return open_sheet(path, options, partial(progress, 0.0))
        if magic.startswith(_PARQUET_STARTS):
            return open_parquet(path, options, partial(progress, 0.0))

        if packed := magic.startswith(b"\x1f\x8b"):
            _check_declared_size(path)

        @contextmanager
        def open_bytes() -> Iterator[IO[bytes]]:
            with path.open("rb") as file, gzip.open(file) if packed else file as stream:
                yield cast(IO[bytes], stream)

        with open_bytes() as stream:
            lines, sample = _survey(path, stream, progress)
    encoding = options.encoding or _encoding_of(path, sample, options)

    @contextmanager
    def open_text() -> Iterator[TextIO]:
        with refusing_unreadable(path), open_bytes() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding, newline="")
            except UnicodeError:
                raise TableError(
                    f"{quoted(path.name)} is not {encoding} text throughout. Choose its encoding.",
                    _other_encodings(options),
                ) from None

    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise TableError(f"{quoted(encoding)} is not a known text encoding.") from None

    def pieces() -> Iterator[str]:
        with open_text() as text:
            yield text.readline().removeprefix("\ufeff")
            yield from _pieces(text)

    given = replace(options, encoding=encoding)
    table = _from_text(pieces, lines, given)
    if options.encoding or encoding.startswith("utf") or sample.isascii():
        return table
    return replace(table, notes=(_assumed(encoding, sample, options),))


def open_pasted(text: str, options: ReadOptions) -> RawTable:
    text = text.removeprefix("\ufeff")
    lines = text.count("\n") + 1
    return _from_text(lambda: _pieces(io.StringIO(text, newline="")), lines, options)


def _pieces(text: TextIO) -> Iterator[str]:
    """Many whole lines each, since a string for every line would slow a load by a sixth."""
    return iter(lambda: text.read(_PIECE_CHARACTERS) + text.readline(), "")


def _from_text(pieces: Callable[[], Iterator[str]], lines: int, options: ReadOptions) -> RawTable:
    if is_arff(lines_in(pieces())):
        return open_arff(lambda: lines_in(pieces()), lines, options)
    separator = choose_separator(lines_in(pieces()), options.separator)
    return RawTable(
        lambda: split_blocks(pieces(), separator),
        lines,
        replace(options, separator=separator),
        splitter=lambda: Splitter(pieces(), separator),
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
    size, lines, unbroken, sample = 0, 0, 0, b""
    while block := stream.read(_SURVEY_BYTES):
        progress(0.0)
        feeds = np.frombuffer(block, np.uint8) == ord("\n")  # six times as quick as `bytes.count`
        breaks = int(np.count_nonzero(feeds)) or block.count(b"\r")
        unbroken = 0 if breaks else unbroken + len(block)
        if unbroken >= MAX_LINE_BYTES:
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


def _encoding_of(path: File, sample: bytes, options: ReadOptions) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=_SURVEY_BYTES, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise TableError(
            f"{quoted(path.name)} is not a table, or is text whose encoding has to be chosen.",
            _other_encodings(options),
        )
    return codecs.lookup(found["encoding"]).name


def _other_encodings(options: ReadOptions) -> tuple[Fix, ...]:
    return tuple(Fix.encoding(options, name) for name in _OFFERED if name != options.encoding)


def _assumed(encoding: str, sample: bytes, options: ReadOptions) -> Note:
    """It quotes a word, which shows at a glance whether the assumption is right."""
    words = re.findall(rb"[A-Za-z\x80-\xff]+", sample)
    word = next(word for word in words if not word.isascii()).decode(encoding, "replace")
    others = ", ".join(f"{name} ({ENCODINGS[name]})" for name in _OFFERED)
    return Note(
        f"The file is not Unicode, so a Western encoding ({encoding}) is assumed, which gives "
        f"{quoted(word)}.",
        Fix("Choose the encoding", options, f"--encoding with {others} or another"),
    )

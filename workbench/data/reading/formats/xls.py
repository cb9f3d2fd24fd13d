"""The size of an xls workbook, from its records."""

import struct
from collections import Counter
from collections.abc import Iterator
from typing import IO

from workbench.data.reading.formats.extents import check_extent, check_text
from workbench.data.reading.options import TableError

_SHEET, _EXTENT, _PASSWORD, _TEXTS, _MORE, _TEXT_CELL = 0x809, 0x200, 0x2F, 0xFC, 0x3C, 0xFD
# The records that start with a cell's row and column.
_CELLS = {_TEXT_CELL, 0x06, 0xBD, 0xD6, 0x203, 0x204, 0x205, 0x27E}
_PROTECTED = "The workbook is password-protected. Save it with no password."


def survey_xls(file: IO[bytes]) -> None:
    """Check the limits."""
    import olefile

    with olefile.OleFileIO(file) as storage:
        if storage.exists("EncryptedPackage"):
            raise TableError(_PROTECTED)
        if not (name := next(filter(storage.exists, ("Workbook", "Book")), None)):
            raise TableError("This is an Office file, but not a workbook.")
        stream = storage.openstream(name).read()
    height = width = earlier_cells = previous = 0
    parts: list[bytes] = []
    shown: Counter[int] = Counter()
    for kind, body in _records(stream):
        previous = previous if kind == _MORE else kind
        if kind in _CELLS:
            row, column = struct.unpack_from("<HH", body)
            column += (len(body) - 12) // 6 if kind == 0xBD else 0  # a run of numbers
            height, width = max(height, row + 1), max(width, column + 1)
            check_extent(height, width, earlier_cells)
            if kind == _TEXT_CELL:
                shown[int.from_bytes(body[6:10], "little")] += 1
        elif previous == _TEXTS:
            parts.append(body)
        elif kind == _EXTENT and len(body) == 14:
            check_extent(*struct.unpack("<4xI2xH2x", body))
        elif kind == _SHEET:
            earlier_cells, height, width = earlier_cells + height * width, 0, 0
        elif kind == _PASSWORD:
            raise TableError(_PROTECTED)
    check_text(sum(shown[index] * size for index, size in enumerate(_text_sizes(parts))))


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        yield kind, stream[at - size : at]


def _text_sizes(parts: list[bytes]) -> Iterator[int]:
    """The letters in each shared text. One that runs into the next part restates their width."""
    rest = iter(parts)
    part, at = next(rest, b""), 8
    while True:
        while at >= len(part):
            at, part = at - len(part), next(rest, b"")
            if not part:
                return
        letters, flags = struct.unpack_from("<HB", part, at)
        yield letters
        runs, phonetic = at + 3, at + 3 + 2 * bool(flags & 8)
        at = phonetic + 4 * bool(flags & 4)
        extras = 4 * int.from_bytes(part[runs:phonetic], "little")
        extras += int.from_bytes(part[phonetic:at], "little")
        while (room := max(0, len(part) - at) >> (flags & 1)) < letters:
            if not (part := next(rest, b"")):
                return
            letters, flags, at = letters - room, part[0], 1
        at += (letters << (flags & 1)) + extras

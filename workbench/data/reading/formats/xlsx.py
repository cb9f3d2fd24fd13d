"""The size of an xlsx workbook, from its XML."""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise
from typing import IO

from workbench.data.reading.formats.extents import check_extent, check_text

# The addresses of rows and cells that have content. Those that are only formatted close at once.
_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{0,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b|\Z")
# A cell that shows a shared text, with that text's index if it is written in the usual way.
_TEXT_CELL = re.compile(
    rb"""t\s*=\s*["']s["'](?:[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})</(?:\w+:)?v>\s*</)?"""
)


def survey_xlsx(archive: zipfile.ZipFile, tick: Callable[[], None]) -> None:
    """Check the limits."""
    sizes, text_bytes = _shared_text_sizes(archive), 0
    longest = max(sizes, default=0)
    # Reading each member to its end also exposes a size that was declared falsely.
    for member in archive.infolist():
        with archive.open(member) as stream:
            for block in _blocks_within_extent(stream):
                tick()
                for index, count in Counter(_TEXT_CELL.findall(block)).items():
                    known = index and int(index) < len(sizes)
                    text_bytes += count * (sizes[int(index)] if known else longest)
                check_text(text_bytes)


def _shared_text_sizes(archive: zipfile.ZipFile) -> list[int]:
    """The bytes of each shared text. The markup of rich text counts too."""
    sizes: list[int] = []
    for member in archive.infolist():
        if member.filename.lower().endswith("sharedstrings.xml"):
            check_text(member.file_size)
            with archive.open(member) as stream:
                starts = map(re.Match.start, _SHARED_TEXT.finditer(stream.read(member.file_size)))
            sizes = [max(0, end - at - len("<si><t></t></si>")) for at, end in pairwise(starts)]
    return sizes


def _blocks_within_extent(stream: IO[bytes]) -> Iterator[bytes]:
    """A member's XML, in blocks that overlap so that no tag is missed."""
    rows, columns, block = 0, 0, b""
    while fresh := stream.read(1 << 20):
        block = block[-200:] + fresh
        if addresses := _ADDRESS.findall(block):
            letters, digits = map(set, zip(*addresses, strict=True))
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, letters))
        check_extent(rows, columns)
        yield block


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters.upper(), 0)

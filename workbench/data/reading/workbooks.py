"""A sheet of an xlsx workbook, as rows of text cells."""

import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import IO, TYPE_CHECKING

from workbench.data.column import number_text
from workbench.data.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS, MAX_WORKBOOK_TEXT_BYTES
from workbench.data.reading.files import File
from workbench.data.reading.options import Fix, ReadOptions, TableError, quoted
from workbench.data.reading.separators import NumberedRows

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# The addresses of rows and cells that have content. Those that are only formatted close at once.
_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{0,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b|\Z")
# A cell that shows a shared text, with that text's index if it is written in the usual way.
_TEXT_CELL = re.compile(
    rb"""t\s*=\s*["']s["'](?:[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})</(?:\w+:)?v>\s*</)?"""
)
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError,
    OverflowError,
)  # fmt: skip


@contextmanager
def _refusing_failures(message: Callable[[BaseException], str]) -> Iterator[None]:
    """A panic in calamine is a `BaseException` whose class cannot be imported."""
    try:
        yield
    except (TableError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        raise TableError(message(error)) from None


def open_sheet(
    path: File, options: ReadOptions, tick: Callable[[], None]
) -> tuple[Callable[[], NumberedRows], int, ReadOptions, tuple[str, ...]]:
    """The fields of a `RawTable`."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def unreadable(error: BaseException) -> str:
        return f"{quoted(path.name)} is not a readable xlsx workbook: {error}."

    try:
        _check_limits(path, tick)
    except _DAMAGE as error:
        raise TableError(unreadable(error)) from None
    with (
        path.open("rb") as file,
        _refusing_failures(unreadable),
        CalamineWorkbook.from_filelike(file) as book,
    ):
        found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        found.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        names = tuple(sheet.name for sheet in found)
        sheet = _choose(partial(book.get_sheet_by_name, load_merged_cells=False), names, options)

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return number_text(cell).replace(".", options.decimal or ".")
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    def rows() -> NumberedRows:
        line = 0
        with _refusing_failures(
            lambda error: (
                f"Row {line + 1} of the sheet {quoted(sheet.name)} cannot be read: {error}. "
                "If a date, time or duration there is out of range, format it as a number."
            )
        ):
            for line, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
                yield line, list(map(text, cells))

    return rows, sheet.height, replace(options, sheet=sheet.name, separator=None), names


def _choose(
    load: Callable[[str], "CalamineSheet"], names: tuple[str, ...], options: ReadOptions
) -> "CalamineSheet":
    """The sheet that was asked for, or else the first that is more than a cover note."""
    if not names:
        raise TableError("The workbook has no sheet of cells.")
    if options.sheet is None:
        tables = (sheet for sheet in map(load, names) if sheet.width > 1 and sheet.height > 2)
        return next(tables, None) or max(map(load, names), key=lambda sheet: sheet.height)
    if options.sheet not in names:
        raise TableError(
            f"The workbook has no sheet {quoted(options.sheet)}. "
            f"It has {', '.join(map(quoted, names))}.",
            tuple(Fix.sheet(options, name) for name in names[:5]),
        )
    return load(options.sheet)


def _check_limits(path: File, tick: Callable[[], None]) -> None:
    """Calamine allocates a sheet's whole rectangle, with a copy of a shared text for each cell
    that shows it, and ends the process if it cannot."""
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
            raise TableError(
                f"{quoted(path.name)} is a zip archive but not an xlsx workbook. "
                "Unpack it, or save it as xlsx or CSV."
            )
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise TableError(
                f"{quoted(path.name)} unpacks to more than the limit of "
                f"{MAX_FILE_BYTES / 1e6:,.0f} MB."
            )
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
                    _check_text(text_bytes)


def _shared_text_sizes(archive: zipfile.ZipFile) -> list[int]:
    """The bytes of each shared text. The markup of rich text counts too."""
    sizes: list[int] = []
    for member in archive.infolist():
        if member.filename.lower().endswith("sharedstrings.xml"):
            _check_text(member.file_size)
            with archive.open(member) as stream:
                starts = map(re.Match.start, _SHARED_TEXT.finditer(stream.read(member.file_size)))
            sizes = [max(0, end - at - len("<si><t></t></si>")) for at, end in pairwise(starts)]
    return sizes


def _check_text(size: int) -> None:
    if size > MAX_WORKBOOK_TEXT_BYTES:
        raise TableError(
            f"The workbook's cells hold more than the limit of {MAX_WORKBOOK_TEXT_BYTES / 1e6:,.0f}"
            " MB of text. Delete any long text that is repeated, or save the sheet as CSV."
        )


def _blocks_within_extent(stream: IO[bytes]) -> Iterator[bytes]:
    """A member's XML, in blocks that overlap so that no tag is missed."""
    rows, columns, block = 0, 0, b""
    while fresh := stream.read(1 << 20):
        block = block[-200:] + fresh
        if addresses := _ADDRESS.findall(block):
            letters, digits = map(set, zip(*addresses, strict=True))
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, letters))
        if rows * columns > MAX_SHEET_CELLS:
            raise TableError(
                f"A sheet reaches row {rows:,} and column {columns:,}, which is past the limit of "
                f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells, or save the sheet as CSV."
            )
        yield block


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters.upper(), 0)

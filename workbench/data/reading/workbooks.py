"""A sheet of an xlsx workbook, as rows of text cells."""

import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import IO, TYPE_CHECKING

from workbench.data.column import number_text
from workbench.data.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS
from workbench.data.reading.options import Fix, ReadOptions, TableError, quoted
from workbench.data.reading.separators import Rows

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# The addresses of rows and cells that have content. Those that are only formatted close at once.
_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{0,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, OverflowError)


def open_sheet(
    path: Path, options: ReadOptions, tick: Callable[[], None]
) -> tuple[Callable[[], Rows], int, ReadOptions, tuple[str, ...]]:
    """The fields of a `Source`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_limits(path, tick)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            found.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            names = tuple(sheet.name for sheet in found)
            sheet = _choose(
                partial(book.get_sheet_by_name, load_merged_cells=False), names, options
            )
    except (CalamineError, *_DAMAGE) as error:
        raise TableError(f"{quoted(path.name)} is not a readable xlsx workbook: {error}.") from None

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return number_text(cell).replace(".", options.decimal or ".")
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    def rows() -> Rows:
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


def _check_limits(path: Path, tick: Callable[[], None]) -> None:
    """Calamine allocates a sheet's whole rectangle, and ends the process if it cannot."""
    with zipfile.ZipFile(path) as archive:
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
        # Reading each member to its end also exposes a size that was declared falsely.
        for member in archive.infolist():
            with archive.open(member) as stream:
                _check_extent(stream, tick)


def _check_extent(stream: IO[bytes], tick: Callable[[], None]) -> None:
    rows, columns, block = 0, 0, b""
    while fresh := stream.read(1 << 20):
        tick()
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


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters.upper(), 0)

"""A sheet of an xlsx, xls or ods workbook, as rows of text cells."""

import lzma
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from xml.parsers.expat import ExpatError

from workbench.data.column import number_text
from workbench.data.limits import MAX_FILE_BYTES
from workbench.data.reading.blocks import NumberedRows, in_blocks
from workbench.data.reading.files import File, refusing_failures
from workbench.data.reading.formats.extents import Merge
from workbench.data.reading.formats.ods import survey_ods
from workbench.data.reading.formats.xls import survey_xls
from workbench.data.reading.formats.xlsx import survey_xlsx
from workbench.data.reading.options import Fix, Note, ReadOptions, TableError, quoted
from workbench.data.reading.raw import RawTable

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError,
    OverflowError, ExpatError, struct.error, OSError, LookupError,
)  # fmt: skip


def is_workbook(path: File) -> bool:
    if isinstance(path, Path) and not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) in (_ZIP, _OFFICE)
    return False


def open_sheet(path: File, options: ReadOptions, tick: Callable[[], None]) -> RawTable:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def unreadable(error: BaseException) -> str:
        return f"{quoted(path.name)} is not a readable workbook: {error}."

    try:
        ods_merges = _survey(path, tick)
    except TableError:
        raise
    except _DAMAGE as error:
        raise TableError(unreadable(error)) from None
    with (
        path.open("rb") as file,
        refusing_failures(unreadable),
        CalamineWorkbook.from_filelike(file) as book,
    ):
        found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        found.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        names = tuple(sheet.name for sheet in found)
        load = partial(book.get_sheet_by_name, load_merged_cells=ods_merges is None)
        sheet = _choose(load, names, options)
        merges = sheet.merged_cell_ranges if ods_merges is None else ods_merges[sheet.name]

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return number_text(cell).replace(".", options.decimal or ".")
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    def rows() -> NumberedRows:
        line = 0
        with refusing_failures(
            lambda error: (
                f"Row {line + 1} of the sheet {quoted(sheet.name)} cannot be read: {error}. "
                "If a date, time or duration there is out of range, format it as a number."
            )
        ):
            for line, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
                yield line, list(map(text, cells))

    notes = []
    if len(names) > 1 and options.sheet is None:
        chosen = quoted(sheet.name)
        notes.append(f"This is the sheet {chosen}, one of {len(names)} in the workbook.")
    if any(first[0] < last[0] for first, last in merges):
        notes.append("A merged cell counts for each of the rows that it covers.")
    margin = sheet.start[1] if sheet.start else 0
    return RawTable(
        lambda: in_blocks(_unmerged(rows(), merges, margin), sheet.width),
        sheet.height,
        replace(options, sheet=sheet.name, encoding=None, separator=None),
        names,
        notes=tuple(map(Note, notes)),
    )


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


def _survey(path: File, tick: Callable[[], None]) -> dict[str, list[Merge]] | None:
    """Check the limits. Gives the merged cells of an ods workbook, as calamine does not."""
    with path.open("rb") as file:
        if file.read(4) == _OFFICE:
            survey_xls(file)
            return None
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise TableError(
                    f"{quoted(path.name)} unpacks to more than the limit of "
                    f"{MAX_FILE_BYTES / 1e6:,.0f} MB."
                )
            if any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
                survey_xlsx(archive, tick)
                return None
            if "content.xml" in archive.namelist():
                return survey_ods(archive, tick)
    raise TableError(
        f"{quoted(path.name)} is a zip archive but not an xlsx or ods workbook. "
        "Unpack it, or save it as xlsx or CSV."
    )


def _unmerged(rows: NumberedRows, merges: Sequence[Merge], margin: int) -> NumberedRows:
    """With a merged cell's text in each cell that it covers. Rows start at column `margin`."""
    starting = defaultdict(list)
    for (top, left), (bottom, right) in merges:
        if left >= margin:
            starting[top + 1].append((left - margin, right - margin + 1, bottom + 1))
    running: dict[int, tuple[int, str]] = {}  # by column: the last line, and the text
    for line, cells in rows:
        for left, stop, last in starting.get(line, ()):
            covered = range(left, min(stop, len(cells)))
            # Alone on its row, a wide cell is a title or a footnote.
            if covered and (len(covered) == 1 or len(cells) - cells.count("") > 1):
                running |= dict.fromkeys(covered, (last, cells[left]))
        for column, (last, text) in list(running.items()):
            cells[column] = text
            if line >= last:
                del running[column]
        yield line, cells

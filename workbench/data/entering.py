"""Text that is typed or pasted into cells, read by the rules that files are read by."""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.data import edits
from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.reading.cells import GAPS_IN_NUMBERS, cell_text, gaps_among, parse_number
from workbench.data.reading.options import quoted
from workbench.data.spellings import respellings


def clipboard_cells(text: str) -> list[list[str]]:
    """Rows of cells as a spreadsheet copies them. An empty line is one blank cell."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:
        # Spreadsheets quote only cells with line breaks, so any other quote is part of the text.
        rows = [line.split("\t") for line in text.splitlines()]
    return [row or [""] for row in rows]


def set_cells(data: Dataset, rows: edits.RowIndexes, texts: Mapping[str, Sequence[str]]) -> Dataset:
    """Put one text for each row into the named columns. Rows past the end are added.

    Blank text makes a cell missing, and new text becomes a new level or class.
    """
    if (added := int(rows.max()) + 1 - len(data)) > 0:
        data = edits.append_rows(data, added, {})
    marks = _decimal_marks(
        [c for name in texts if data.column(name).is_number for c in texts[name]]
    )
    values = {}
    for name, cells in texts.items():
        if data.column(name).is_number:
            values[name] = Column.of_numbers(name, _numbers(name, cells, marks)).values
        else:
            data, values[name] = _codes(data, data.column(name), cells)
    return edits.set_values(data, rows, values)


def _decimal_marks(cells: Sequence[str]) -> set[str]:
    """Those that some cell can only be read with."""
    possible = ([mark for mark in ".," if parse_number(cell, mark)] for cell in cells)
    return {marks[0] for marks in possible if len(marks) == 1}


def _numbers(name: str, cells: Sequence[str], marks: set[str]) -> list[float]:
    numbers, units = [], set()
    for cell in cells:
        if cell.strip().casefold() in GAPS_IN_NUMBERS:
            numbers.append(np.nan)
            continue
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if not (number := (comma or point) if marks == {","} else (point or comma)):
            raise InputError(f"“{name}” holds numbers, and {quoted(cell)} is not one.")
        if point and comma and point != comma and len(marks) != 1 and (marks or "," in cell):
            raise InputError(
                f"{quoted(cell)} is ambiguous: it may be {min(point, comma)[0]:g} or "
                f"{max(point, comma)[0]:g}. Enter the one that you mean."
            )
        numbers.append(number[0])
        units |= {number[1]} if number[0] else set()
    if len(units - {""}) > 1 or units == {"", "%"}:
        raise InputError(f"These numbers for “{name}” do not all have the same unit.")
    return numbers


def _codes(data: Dataset, column: Column, cells: Sequence[str]) -> tuple[Dataset, edits.RowIndexes]:
    """The dataset with any new levels, and each cell's code."""
    known = column.levels or ()
    gaps = {""} | gaps_among({*known, *map(str.strip, cells)}).difference(known)
    texts = [None if cell.strip() in gaps else cell_text(cell) for cell in cells]
    usual = respellings(Counter(filter(None, texts)), known)
    texts = [text and usual.get(text, text) for text in texts]
    levels = tuple(dict.fromkeys([*known, *filter(None, texts)]))
    if column.role == "class":
        for level in levels[len(known) :]:
            data = edits.add_class(data, level)
    else:
        data = edits.with_column(data, replace(column, levels=levels))
    code_of = {None: MISSING} | {level: code for code, level in enumerate(levels)}
    return data, np.array([code_of[text] for text in texts])

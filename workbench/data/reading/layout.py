"""Where a table starts, what its columns are called, and how it writes numbers."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

from workbench.data.limits import MAX_CELLS, MAX_COLUMNS
from workbench.data.reading.cells import (
    cell_text,
    is_blank,
    is_code,
    is_word,
    parse_number,
)
from workbench.data.reading.headers import columns_of, find_header, mostly_numbers, usual_width
from workbench.data.reading.options import TableError, quoted
from workbench.data.reading.separators import NumberedRow
from workbench.data.reading.sources import RawTable

HEAD_ROWS, _HEAD_CELLS, _LEAST_HEAD_ROWS = 1000, 10_000, 30


@dataclass(frozen=True)
class Layout:
    """What the first rows say about a table.

    Attributes:
        header: The header's line and cells, if there is one.
        start: The first line that can hold data.
        names: One for each column, all different.
        unnamed: The columns that the header leaves blank.
        numeric: The columns that start with numbers, or with nothing.
        coded: Those of them with digits that a number would not keep.
        sure_of_decimal: False if no number shows which mark is the decimal one.
    """

    header: NumberedRow | None
    start: int
    names: tuple[str, ...]
    unnamed: frozenset[int]
    numeric: frozenset[int]
    coded: frozenset[int]
    decimal: str
    sure_of_decimal: bool
    notes: tuple[str, ...]


def find_layout(source: RawTable) -> Layout:
    given = source.options.header
    if given is not None and given < 0:
        raise TableError(f"The header is a line number, or 0 for none, so it cannot be {given}.")
    head = _head(source, given or 1)
    if given and (not head or head[0][0] != given):
        raise TableError(f"Line {given} cannot be the header: there is nothing on it.")
    if not head:
        raise TableError("The table is empty.")
    at, first = find_header(head, given)
    header, body = None if at is None else head[at], [cells for _, cells in head[first:]]
    titles = _titles(header[1], body) if header else [""] * usual_width(body)
    if source.lines * len(titles) > MAX_CELLS:
        raise TableError(f"The table has more than the limit of {MAX_CELLS:,} cells.")
    notes = [
        f"Line {line} is left out, as a title or a note: {quoted(' '.join(cells).strip())}."
        for index, (line, cells) in enumerate(head[:first])
        if index != at
    ]
    if len(notes) > 3:
        notes = [f"{len(notes)} lines above the data are left out, as titles or notes."]
    names, renamed = _unique(titles)
    if header is None and given is None:
        notes.append("No line holds column names, so the columns are called x1, x2 and so on.")
    columns = columns_of(body, len(names))
    numeric = frozenset(index for index, cells in enumerate(columns) if mostly_numbers(cells))
    return Layout(
        header,
        head[first - 1][0] + 1 if first else 1,
        names,
        frozenset(index for index, title in enumerate(titles) if not title),
        numeric,
        frozenset(index for index in numeric if any(map(is_code, columns[index]))),
        *_decimal_mark(source, [cell for index in numeric for cell in columns[index]]),
        (*notes, *renamed),
    )


def _head(source: RawTable, start: int) -> list[NumberedRow]:
    head: list[NumberedRow] = []
    filled = (row for row in source.rows() if row[0] >= start and not is_blank(row[1]))
    for line, cells in islice(filled, HEAD_ROWS):
        if len(cells) > MAX_COLUMNS:
            raise TableError(
                f"Line {line} has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}."
            )
        head.append((line, cells))
        if len(head) >= _LEAST_HEAD_ROWS and len(head) * len(cells) > _HEAD_CELLS:
            break
    return head


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes its header as a comment."""
    return [cells[0].removeprefix("# "), *cells[1:]]


def _titles(header: list[str], body: list[list[str]]) -> list[str]:
    width = usual_width(body)
    header = (
        header[1:] if header[0] == "#" and len(header) == width + 1 > 1 else _uncommented(header)
    )
    titles = list(map(cell_text, header))
    if width == len(titles) + 1 and any(cells[-1].strip() for cells in body):
        firsts = [cells[0] for cells in body]
        row_names = all(cell.isdecimal() or is_word(cell) for cell in firsts)
        if row_names and len(set(firsts)) == len(firsts):
            return ["", *titles]
    return titles


def _unique(titles: list[str]) -> tuple[tuple[str, ...], list[str]]:
    """Different names for all columns, and a note if a repeated one was changed."""
    taken, names, changed = set(titles), dict[str, None](), []
    for index, title in enumerate(titles):
        name = stem = title or ("row" if index == 0 and any(titles) else f"x{index + 1}")
        number = 1
        while name in names or (name != title and name in taken):
            number += 1
            name = f"{stem} {number}"
        names[name] = None
        if title and name != title:
            changed.append(quoted(name))
    note = f"Repeated column names are numbered: {', '.join(changed[:6])}."
    return tuple(names), [note] if changed else []


def _decimal_mark(source: RawTable, cells: list[str]) -> tuple[str, bool]:
    options = source.options
    if options.decimal is not None:
        if options.decimal not in (".", ","):
            raise TableError(f"The decimal mark is “.” or “,”, not {quoted(options.decimal)}.")
        return options.decimal, True
    if source.sheets:
        return ".", False
    votes: Counter[str] = Counter()
    for cell in cells:
        if len(marks := [mark for mark in ".," if parse_number(cell, mark)]) == 1:
            votes[marks[0]] += 1
    if votes:
        return votes.most_common(1)[0][0], True
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return "," if options.separator == ";" else ".", options.separator == ","

"""Where a table starts, what its columns are called, and how it writes numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from workbench.data.column import Role
from workbench.data.reading.blocks import NumberedRow
from workbench.data.reading.cells import (
    cell_text,
    is_blank,
    is_code,
    is_word,
    parse_number,
    split_quantity,
)
from workbench.data.reading.files import check_shape
from workbench.data.reading.formats.orange import orange_header
from workbench.data.reading.headers import (
    columns_of,
    find_header,
    joined_titles,
    mostly_numbers,
    usual_width,
)
from workbench.data.reading.options import TableError, quoted
from workbench.data.reading.raw import Declared, RawTable
from workbench.data.reading.roles import is_class_name

HEAD_ROWS, _HEAD_CELLS, _LEAST_HEAD_ROWS = 1000, 10_000, 30
_MOST_VOTES = 20_000
_FRACTION = re.compile(r"-?\d{1,99}([.,])(\d\d?|\d{4,99})", re.ASCII)  # 3 digits may be thousands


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
        texts: The columns that the file declares to be text, with any values that it lists.
        roles: Those that the file declares.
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
    texts: Mapping[str, Sequence[str]]
    roles: Mapping[str, Role]
    line_word: str


def find_layout(source: RawTable) -> Layout:
    given = None if source.declared else source.options.header
    if given is not None and given < 0:
        raise TableError(f"The header is a line number, or 0 for none, so it cannot be {given}.")
    head = _head(source, given or 1)
    if given and (not head or head[0][0] != given):
        raise TableError(f"Line {given} cannot be the header: there is nothing on it.", line=given)
    if not head:
        raise TableError("The table is empty.")
    header: NumberedRow | None = head[0]
    notes: list[str] = []
    declared = source.declared or (None if given == 0 else orange_header(head))
    if not declared:
        header, declared, notes = _guess_header(head, given)
    check_shape(source.lines - declared.start, len(declared.titles))
    titles = declared.titles
    names, renamed = _unique(titles)
    if header is None and given is None:
        notes.append("No line holds column names, so the columns are called x1, x2 and so on.")
    columns = columns_of([cells for line, cells in head if line >= declared.start], len(names))
    numeric = frozenset(
        index
        for index, cells in enumerate(columns)
        if index not in declared.texts and mostly_numbers(cells)
    )
    roles = {names[index]: role for index, role in declared.roles.items()}
    if (last := declared.likely_class) is not None and not any(map(is_class_name, names[:last])):
        roles[names[last]] = "class"
    return Layout(
        header,
        declared.start,
        names,
        frozenset(index for index, title in enumerate(titles) if not title),
        numeric,
        frozenset(index for index in numeric if any(map(is_code, columns[index]))),
        *_decimal_mark(source, columns, numeric),
        (*notes, *renamed),
        {names[index]: levels for index, levels in declared.texts.items()},
        roles,
        declared.line_word,
    )


def _guess_header(
    head: list[NumberedRow], given: int | None
) -> tuple[NumberedRow | None, Declared, list[str]]:
    """The header's first row, the titles and the start of the data, and notes on other rows."""
    at, first = find_header(head, given)
    body = [cells for _, cells in head[first:]]
    header, titles, used = None, [""] * usual_width(body), range(0)
    if at is not None:
        header, titles = head[at], _titles(head[at][1], body)
        joined = joined_titles(titles, [cells for _, cells in head[at + 1 : first]])
        titles, used = joined, range(at, at + 1 if joined == titles else first)
    notes = [
        f"Line {line} is left out, as a title or a note: {quoted(' '.join(cells).strip())}."
        for index, (line, cells) in enumerate(head[:first])
        if index not in used
    ]
    if len(notes) > 3:
        notes = [f"{len(notes)} lines above the data are left out, as titles or notes."]
    if len(used) > 1:
        notes.append(f"The columns' names are put together from {len(used)} header rows.")
    return header, Declared(titles, head[first - 1][0] + 1 if first else 1), notes


def _head(source: RawTable, start: int) -> list[NumberedRow]:
    head: list[NumberedRow] = []
    filled = (row for row in source.rows() if row[0] >= start and not is_blank(row[1]))
    for line, cells in islice(filled, HEAD_ROWS):
        check_shape(1, len(cells))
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


def _unique(titles: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """Different names for all columns, and a note if a repeated one was changed."""
    taken, names, changed = set(titles), dict[str, None](), []
    numbers: Counter[str] = Counter()
    for index, title in enumerate(titles):
        name = stem = title or ("row" if index == 0 and any(titles) else f"x{index + 1}")
        while name in names or (name != title and name in taken):
            numbers[stem] += 1
            name = f"{stem} {numbers[stem] + 1}"
        names[name] = None
        if title and name != title:
            changed.append(quoted(name))
    note = f"Repeated column names are numbered: {', '.join(changed[:6])}."
    return tuple(names), [note] if changed else []


def _decimal_mark(
    source: RawTable, columns: list[list[str]], numeric: frozenset[int]
) -> tuple[str, bool]:
    options = source.options
    if source.declared:
        return ".", True
    if options.decimal is not None:
        if options.decimal not in (".", ","):
            raise TableError(f"The decimal mark is “.” or “,”, not {quoted(options.decimal)}.")
        return options.decimal, True
    if source.sheets:
        return ".", False
    quantities = filter(None, map(split_quantity, chain.from_iterable(columns)))
    votes = _votes(cell for index in numeric for cell in columns[index])
    votes = votes or _votes(quantity.number for quantity in quantities)
    if votes:
        return votes.most_common(1)[0][0], True
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return "," if options.separator == ";" else ".", options.separator == ","


def _possible_marks(cell: str) -> list[str]:
    if plain := _FRACTION.fullmatch(cell):
        return [plain[1]]
    return [mark for mark in ".," if parse_number(cell, mark)]


def _votes(cells: Iterable[str]) -> Counter[str]:
    """For each decimal mark, how many numbers can only be read with it."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    possible = map(_possible_marks, marked)
    return Counter(islice((marks[0] for marks in possible if len(marks) == 1), _MOST_VOTES))

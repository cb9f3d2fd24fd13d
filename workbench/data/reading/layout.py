"""Where a table starts, what its columns are called, and how it writes numbers."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from workbench.data.limits import MAX_CELLS, MAX_COLUMNS
from workbench.data.reading.cells import cell_text, is_code, is_number, is_word, parse_number
from workbench.data.reading.options import TableError, quoted
from workbench.data.reading.roles import is_class_name
from workbench.data.reading.separators import Row
from workbench.data.reading.sources import Source

_HEAD_ROWS, _HEAD_CELLS, _LEAST_HEAD_ROWS = 1000, 10_000, 30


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

    header: Row | None
    start: int
    names: tuple[str, ...]
    unnamed: frozenset[int]
    numeric: frozenset[int]
    coded: frozenset[int]
    decimal: str
    sure_of_decimal: bool
    notes: tuple[str, ...]


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def find_layout(source: Source) -> Layout:
    given = source.options.header
    if given is not None and given < 0:
        raise TableError(f"The header is a line number, or 0 for none, so it cannot be {given}.")
    head = _head(source, given or 1)
    if given and (not head or head[0][0] != given):
        raise TableError(f"Line {given} cannot be the header: there is nothing on it.")
    if not head:
        raise TableError("The table is empty.")
    at, first = _find_header(head) if given is None else (0, 1) if given else (None, 0)
    header, body = None if at is None else head[at], [cells for _, cells in head[first:]]
    titles = _titles(header[1], body) if header else [""] * _usual_width(body)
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
    columns = _columns(body, len(names))
    numeric = frozenset(index for index, cells in enumerate(columns) if _mostly_numbers(cells))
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


def _head(source: Source, start: int) -> list[Row]:
    head: list[Row] = []
    filled = (row for row in source.rows() if row[0] >= start and not is_blank(row[1]))
    for line, cells in islice(filled, _HEAD_ROWS):
        if len(cells) > MAX_COLUMNS:
            raise TableError(
                f"Line {line} has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}."
            )
        head.append((line, cells))
        if len(head) >= _LEAST_HEAD_ROWS and len(head) * len(cells) > _HEAD_CELLS:
            break
    return head


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0


def _columns(rows: list[list[str]], width: int) -> list[list[str]]:
    return [[cells[index] for cells in rows if index < len(cells)] for index in range(width)]


def _mostly_numbers(cells: list[str]) -> bool:
    words = sum(map(is_word, cells))
    return not words or words <= sum(map(is_number, cells))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes its header as a comment."""
    return [cells[0].removeprefix("# "), *cells[1:]]


def _find_header(head: list[Row]) -> tuple[int | None, int]:
    """The indexes of the header, if there is one, and of the first row of data."""
    rows = [cells for _, cells in head]
    if len(rows) == 1:
        return (0, 1) if all(is_word(cell) for cell in rows[0] if cell.strip()) else (None, 0)
    lower = rows[len(rows) // 2 :][:100]
    width, usual = _usual_width(lower), sorted(map(_filled, lower))[len(lower) // 2]
    numeric = [
        index
        for index, cells in enumerate(_columns(lower, width))
        if any(map(is_number, cells)) and _mostly_numbers(cells)
    ]

    def is_title(cells: list[str]) -> bool:
        if cells[0].startswith("#") and len(cells) != width:
            return cells[0] != "#" or len(cells) != width + 1
        if _filled(cells) == 1 and usual > 1:
            return is_word("".join(cells)) and (width > 2 or bool(cells[0].strip()))
        return _filled(cells) * 2 <= usual and is_word(cells[0])

    def names_numbers(cells: list[str]) -> bool:
        """Whether the row has words where the rows below have numbers."""
        shift = len(cells) == width - 1  # R gives the column of row names no title
        above = [cells[index - shift] for index in numeric if 0 <= index - shift < len(cells)]
        words = sum(map(is_word, above))
        return words > 0 and (words > sum(map(is_number, above)) or not _recurring(cells, rows))

    top = next((index for index, cells in enumerate(rows) if not is_title(cells)), 0)
    wordy = []
    for index in range(top, len(rows)):
        if names_numbers(rows[index]):
            wordy.append(index)
        elif not is_title(rows[index]):
            break
    if not wordy:
        named = _is_header(rows[top], rows[top + 1 :], numeric)
        return (top, top + 1) if named else (None, top)

    def merit(index: int) -> tuple[bool, int, bool]:
        cells = rows[index]
        after_gap = index > 0 and head[index][0] > head[index - 1][0] + 1
        fits = len(cells) <= width + (cells[0] == "#") or is_blank(cells[width:])
        return fits, _filled(cells) - cells[0].startswith("#"), after_gap

    at = max(wordy, key=merit)
    below = rows[at + 1] if at + 2 < len(rows) else []
    # A row of units has no number in it, and no category of the rows below.
    has_units = at + 1 in wordy and not any(map(is_number, below)) and not _recurring(below, rows)
    return at, at + 1 + (has_units and len(numeric) > 1)


def _recurring(cells: list[str], rows: list[list[str]]) -> int:
    """How many of the row's words come again in their columns, in rows that differ from it."""
    return sum(
        any(index < len(row) and row[index] == cell and row != cells for row in rows)
        for index, cell in enumerate(cells)
        if is_word(cell)
    )


def _is_header(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row with no words above numbers is a header all the same, as of wavelengths."""
    if not any(map(is_number, cells)):
        return _recurring(cells, below) * 2 <= len(cells) and any(map(is_word, cells))
    if _recurring(cells, below):
        return False
    if any(map(is_class_name, cells)):
        return True
    above = [index for index in numeric if index < len(cells) and cells[index].strip()]
    if len(above) < 2 or not all(cells[index].strip().isdecimal() for index in above):
        return False
    steps = {float(cells[b]) - float(cells[a]) for a, b in pairwise(above)}
    under = [row[index] for row in below for index in above if index < len(row)]
    fractions = sum(is_number(cell) and not cell.strip(" -").isdecimal() for cell in under)
    counts_up = len(steps) == 1 and min(steps) > 0 and (len(above) > 2 or not cells[0].strip())
    return counts_up and len(below) >= 5 and fractions * 2 > len(under)


def _titles(header: list[str], body: list[list[str]]) -> list[str]:
    width = _usual_width(body)
    header = header[1:] if header[0] == "#" and len(header) == width + 1 else _uncommented(header)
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


def _decimal_mark(source: Source, cells: list[str]) -> tuple[str, bool]:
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

"""Telling the header from the titles above it and the data below."""

from collections import Counter
from itertools import pairwise

from workbench.data.reading.blocks import NumberedRow, follows_gap
from workbench.data.reading.cells import (
    are_plain_numbers,
    cell_text,
    is_blank,
    is_number,
    is_word,
    split_quantity,
)
from workbench.data.reading.roles import is_class_name

_MOST_HEADER_ROWS = 3
_ENOUGH_ROWS = 8  # to tell that a column holds categories


def usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0


def columns_of(rows: list[list[str]], width: int) -> list[list[str]]:
    return [[cells[index] for cells in rows if index < len(cells)] for index in range(width)]


def mostly_numbers(cells: list[str]) -> bool:
    if are_plain_numbers(cells):
        return True
    words = sum(map(is_word, cells))
    return not words or words <= sum(map(is_number, cells))


def find_header(head: list[NumberedRow], given: int | None) -> tuple[int | None, int]:
    """The indexes in `head` of the header, if there is one, and of the first row of data.

    If the header's line is given, `head` starts there.
    """
    if given == 0:
        return None, 0
    shape = _Shape(head)
    at, top = (0, 0) if given else shape.locate()
    if at is None:
        return None, top
    if not given and at > 0 and shape.is_upper_header(at - 1):
        at -= 1
    first, most = at + 1, min(at + _MOST_HEADER_ROWS, len(head) - 1)
    while first < most and shape.is_lower_header(at, first):
        first += 1
    return at, first


def joined_titles(titles: list[str], lower: list[list[str]]) -> list[str]:
    """A title that spans columns, by repeating or by leaving blanks, takes the words below it."""
    for cells in lower:
        below = [*map(cell_text, cells), *[""] * len(titles)]
        counts, joined, carried = Counter(titles), [], ""
        for index, title in enumerate(titles):
            carried = title or carried
            opens_span = titles[index + 1 : index + 2] == [""] and below[index + 1]
            if below[index] not in ("", title) and (not title or counts[title] > 1 or opens_span):
                title = f"{carried} {below[index]}".strip()
            joined.append(title)
        titles = joined
    return titles


def _is_bound(cell: str) -> bool:
    return bool((quantity := split_quantity(cell)) and quantity.bound)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


class _Shape:
    """The shape of the lower half of the first rows, which is taken to be data."""

    def __init__(self, head: list[NumberedRow]) -> None:
        self._head, self._rows = head, [cells for _, cells in head]
        lower = self._rows[len(head) // 2 :][:100]
        self._width = usual_width(lower)
        self._filled = sorted(map(_filled, lower))[len(lower) // 2]
        self._numeric = [
            index
            for index, cells in enumerate(columns_of(lower, self._width))
            if any(map(is_number, cells)) and mostly_numbers(cells)
        ]

    def locate(self) -> tuple[int | None, int]:
        """The header, if any, and the first row that is not a title."""
        rows = self._rows
        top = next((index for index, cells in enumerate(rows) if not self._is_title(cells)), 0)
        wordy = []
        for index in range(top, min(top + 30, len(rows))):
            if self._names_numbers(rows[index]):
                wordy.append(index)
            elif not self._is_title(rows[index]):
                break
        if wordy:
            return max(wordy, key=self._merit), top
        return top if self._is_header(rows[top], rows[top + 1 :]) else None, top

    def is_upper_header(self, index: int) -> bool:
        """Whether a row names columns that the next leaves blank, or groups its repeated names."""
        upper, lower = self._rows[index : index + 2]
        if len(upper) != len(lower) or follows_gap(self._head[index + 1], self._head[index]):
            return False
        if _filled(upper) < 2 or is_blank(upper[2:]) or any(map(is_number, upper)):
            return False
        names = [cell for cell in lower if cell.strip()]
        completes = any(a.strip() and not b.strip() for a, b in zip(upper, lower, strict=True))
        return completes or len(set(names)) < len(names)

    def is_lower_header(self, at: int, index: int) -> bool:
        """Whether a row under the header at `at` describes its columns, and is like no data."""
        cells, titles = self._rows[index], self._rows[at]
        numeric, signs = set(self._numeric), 0
        below = self._rows[index + 1 :]
        for column, (title, cell) in enumerate(zip(titles, cells, strict=False)):
            if not cell.strip():
                continue
            values = [row[column] for row in below if column < len(row) and row[column].strip()]
            # A box to tick is named by the answer that it holds.
            is_tick_box = set(values) == {cell} and len(values) < len(below)
            # The row below may be one more header, with the same word.
            recurs = cell != "-" and cell in values[1:]
            if is_tick_box:
                signs += not title.strip()
            elif recurs or (column in numeric and (is_number(cell) or _is_bound(cell))):
                return False
            elif is_word(cell):
                has_categories = len(values) >= max(_ENOUGH_ROWS, 4 * len(set(values)))
                signs += cell == title or column in numeric or has_categories
        return signs > 1 or (index == at + 1 and self._is_units(cells))

    def _is_units(self, cells: list[str]) -> bool:
        """Whether a row has no number and no category of the data, and units above numbers."""
        if any(map(is_number, cells)) or self._recurring(cells):
            return False
        units = [
            i for i in self._numeric if i < len(cells) and (is_word(cells[i]) or cells[i] == "-")
        ]
        return len(units) > 1 or (
            len(units) == 1 and (len(self._numeric) > 2 or _filled(cells) == 1 < len(cells) - 1)
        )

    def _is_title(self, cells: list[str]) -> bool:
        if cells[0].startswith("#") and len(cells) != self._width:
            return cells[0] != "#" or len(cells) != self._width + 1
        if _filled(cells) * 2 > self._filled or self._recurring(cells):
            return False
        # Alone over a second column, a word is the header of an index and one column.
        lone_word = _filled(cells) == 1 and self._width > 2 and is_word("".join(cells))
        return lone_word or is_word(cells[0])

    def _names_numbers(self, cells: list[str]) -> bool:
        """Whether the row has words where the data has numbers."""
        shift = len(cells) == self._width - 1  # R gives the column of row names no title
        above = [cells[index - shift] for index in self._numeric if 0 <= index - shift < len(cells)]
        words = sum(map(is_word, above))
        return words > 0 and (words > sum(map(is_number, above)) or not self._recurring(cells))

    def _merit(self, index: int) -> tuple[bool, int, bool]:
        cells = self._rows[index]
        fits = is_blank(cells[self._width + (cells[0] == "#") :])
        after_gap = index > 0 and follows_gap(self._head[index], self._head[index - 1])
        return fits, _filled(cells) - cells[0].startswith("# "), after_gap

    def _recurring(self, cells: list[str]) -> int:
        """How many of the row's words come again in their columns, in rows that differ from it."""
        others = [row for row in self._rows if row != cells]
        return sum(
            any(index < len(row) and row[index] == cell for row in others)
            for index, cell in enumerate(cells)
            if is_word(cell)
        )

    def _is_header(self, cells: list[str], below: list[list[str]]) -> bool:
        """Whether a row with no words above numbers is a header anyway, as of wavelengths."""
        if not any(map(is_number, cells)):
            words = sum(map(is_word, cells))
            return self._recurring(cells) * 2 < words + (not self._numeric and words > 0)
        if self._recurring(cells) or not below:
            return False
        if any(map(is_class_name, cells)):
            return True
        above = [index for index in self._numeric if index < len(cells) and cells[index].strip()]
        if len(above) < 2 or not all(cells[index].strip().isdecimal() for index in above):
            return False
        steps = {float(cells[b]) - float(cells[a]) for a, b in pairwise(above)}
        under = [row[index] for row in below for index in above if index < len(row)]
        fractions = sum(is_number(cell) and not cell.strip(" -").isdecimal() for cell in under)
        # Two whole numbers prove little, unless beside an index or above a column of categories.
        telling = len(above) > 2 or not cells[0].strip() or self._recurring(below[-1]) > 0
        regular = len(steps) == 1 and min(steps) > 0
        return regular and telling and len(below) >= 4 and fractions * 2 > len(under)

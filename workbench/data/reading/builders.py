"""Columns built a chunk at a time, so that no more than a chunk is ever held as text."""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import MISSING, Column, as_number, sorted_levels
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.reading.cells import (
    GAPS_IN_NUMBERS,
    OTHER_MARK,
    are_strays,
    cell_text,
    gaps_among,
    parse_number,
)
from workbench.data.reading.layout import Layout
from workbench.data.reading.options import Fix, ReadOptions, TableError, quoted

_REMEMBERED_WORDS = 6
_SWAP_MARKS = str.maketrans(OTHER_MARK)


class TextBuilder:
    """A column of text in the making. `known` levels are never taken for missing values."""

    def __init__(self, name: str, options: ReadOptions, known: Collection[str] = ()) -> None:
        self.name, self._known = name, known
        self._missing = {"", *(word.strip() for word in options.missing or ())}
        self._codes = array("i")
        self._code_of: dict[str, int] = defaultdict(count().__next__)
        self.notes: list[str] = []

    def add(self, cells: list[str], lines: Sequence[int]) -> None:
        self._codes.extend(map(self._code_of.__getitem__, cells))

    def column(self) -> Column:
        bare = [cell.strip() for cell in self._code_of]
        gaps = gaps_among(set(bare)).difference(self._known)
        texts = [
            None if plain in gaps or plain in self._missing else cell_text(cell)
            for cell, plain in zip(self._code_of, bare, strict=True)
        ]
        levels = sorted_levels({text for text in texts if text is not None})
        code_of: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
        recoded = np.array([code_of.get(text, MISSING) for text in texts], np.int32)
        name = quoted(self.name)
        if gaps:
            self.notes.append(f"{', '.join(map(quoted, sorted(gaps)))} in {name} means missing.")
        if "NA" in bare and "NA" in code_of:
            self.notes.append(f"“NA” in {name} is read as a name, not as a missing value.")
        if any("\n" in level for level in levels):
            self.notes.append(f"A quoted cell in {name} runs over several lines.")
        return Column(self.name, recoded[np.frombuffer(self._codes, np.intc)], tuple(levels))


def _plain_numbers(cells: list[str]) -> NDArray[np.float64]:
    """The cells that are bare numbers, and NaN for the rest. `float` alone would take 1_000."""
    if "_" not in "".join(cells):
        with suppress(ValueError):
            return np.fromiter(map(float, cells), np.float64, len(cells))
    return np.array([None if "_" in cell else as_number(cell) for cell in cells], np.float64)


class NumberBuilder:
    """A column of numbers in the making. Other cells become NaN, and are kept for `refusal`."""

    def __init__(self, name: str, options: ReadOptions, layout: Layout) -> None:
        self.name, self._options = name, options
        self._mark, self._sure = layout.decimal, layout.sure_of_decimal
        self._missing = {word.strip() for word in options.missing or ()}
        self._values = array("d")
        self._word_count = 0
        self._words: dict[str, int] = {}  # the first few, each with its first line
        self._units: dict[str, tuple[int, str]] = {}  # each with its first line and cell
        self._unit_count = 0
        self._grouped: tuple[int, str] | None = None
        self._other_mark: tuple[int, str] | None = None

    def add(self, cells: list[str], lines: Sequence[int]) -> None:
        plain = cells
        if self._mark == ",":
            plain = [cell.replace(".", "_").replace(",", ".") for cell in cells]
        values = _plain_numbers(plain)
        if not np.abs(values).max() <= MAX_MAGNITUDE:
            for row in np.flatnonzero(~(np.abs(values) <= MAX_MAGNITUDE)).tolist():
                values[row] = self._unusual(cells[row].strip(), lines[row])
        for word in self._missing:
            if number := parse_number(word, self._mark) or parse_number(word, "."):
                values[values == number[0]] = math.nan
        self._values.frombytes(values.tobytes())

    def _unusual(self, cell: str, line: int) -> float:
        if cell.casefold() in GAPS_IN_NUMBERS or cell in self._missing:
            return math.nan
        number = parse_number(cell, self._mark)
        if number and abs(number[0]) <= MAX_MAGNITUDE:
            value, unit = number
            if unit:
                self._units.setdefault(unit, (line, cell))
                self._unit_count += value != 0
            if OTHER_MARK[self._mark] in cell and self._mark not in cell:
                self._grouped = self._grouped or (line, cell)
            return value
        if not number and parse_number(cell, OTHER_MARK[self._mark]):
            self._other_mark = self._other_mark or (line, cell)
            return self._unusual(cell.translate(_SWAP_MARKS), line)
        self._word_count += 1
        if len(self._words) < _REMEMBERED_WORDS:
            self._words.setdefault(cell, line)
        return math.nan

    def column(self) -> Column:
        return Column(self.name, np.frombuffer(self._values, np.float64))

    @property
    def notes(self) -> list[str]:
        name = quoted(self.name)
        notes = [f"{name} is read as numbers, without the “{unit}”." for unit in self._units]
        if self._other_mark:
            notes.append(f"{name} is read with either decimal mark, as its numbers need.")
        if self._grouped:
            cell = quoted(self._grouped[1])
            notes.append(f"“{OTHER_MARK[self._mark]}” in {name}, as in {cell}, marks thousands.")
        return notes

    def holds_text(self) -> bool:
        """Whether there are too many words for them to be slips."""
        if not self._words or any(parse_number(word, self._mark) for word in self._words):
            return False
        values = self.column().values
        numbers = values[~np.isnan(values)]
        return not are_strays(
            self._word_count, len(self._words), len(numbers), len(np.unique(numbers))
        )

    def refusal(self, *, may_be_text: bool = True) -> TableError | None:
        """Why the column cannot be used as numbers, if it cannot."""
        if not (problem := self._problem()):
            return None
        line, cell, cause, fixes = problem
        if may_be_text:
            fixes.append(Fix.as_text(self._options, self.name))
        return TableError(f"Line {line}, {quoted(self.name)}: {quoted(cell)} {cause}.", (*fixes,))

    def _problem(self) -> tuple[int, str, str, list[Fix]] | None:
        options, mark, other = self._options, self._mark, OTHER_MARK[self._mark]
        # Once the mark is given, numbers that can only have the other one are safe to take too,
        # unless the column also has some that could have either.
        if self._other_mark and (options.decimal is None or self._grouped):
            cause = f"has “{other}” as its decimal mark, but the table is read with “{mark}”"
            meant = mark if self._sure and not self._grouped else other
            return *self._other_mark, cause, [Fix.decimal(options, meant)]
        if self._grouped and not self._sure:
            cause = f"is ambiguous, as “{other}” may be a decimal mark or may mark thousands"
            return *self._grouped, cause, [Fix.decimal(options, other), Fix.decimal(options, mark)]
        if self._words:
            word, line = next(iter(self._words.items()))
            too_large = parse_number(word, mark)
            cause = f"is beyond the limit of ±{MAX_MAGNITUDE:g}" if too_large else "is not a number"
            if self._word_count > 1:
                cause += f", and is the first of {self._word_count:,} such cells"
            few = len(self._words) < _REMEMBERED_WORDS
            fix = Fix.as_missing(options, list(self._words) if few else [word])
            return line, word, cause, [fix]
        # 12% beside 0.12, or $5 beside €5, would be read on different scales.
        if len(self._units) > 1 or ("%" in self._units and self._has_bare_numbers()):
            cause = "has a unit that other numbers in the column do not share"
            return *max(self._units.values()), cause, []
        return None

    def _has_bare_numbers(self) -> bool:
        return int((np.abs(self.column().values) > 0).sum()) > self._unit_count

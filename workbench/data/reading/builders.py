"""Columns built a chunk at a time, so that no more than a chunk is ever held as text."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import MISSING, Column, as_number, sorted_levels
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.reading.batches import Batch
from workbench.data.reading.cells import (
    GAPS_IN_NUMBERS,
    OTHER_MARK,
    are_strays,
    cell_text,
    gaps_among,
    parse_number,
    split_quantity,
)
from workbench.data.reading.layout import Layout
from workbench.data.reading.options import Fix, Note, ReadOptions, TableError, quoted
from workbench.data.spellings import MOST_SPELLINGS, look_alikes, respellings, unit_name

_REMEMBERED_WORDS = 6
_SWAP_MARKS = str.maketrans(OTHER_MARK)


class TextBuilder:
    """A column of text in the making. `known` levels are never respelled or taken for missing."""

    def __init__(self, name: str, options: ReadOptions, known: Collection[str] = ()) -> None:
        self.name, self._known, self._options = name, known, options
        self._missing = {"", *options.missing_words(name)}
        self._codes = array("i")
        self._code_of: dict[str, int] = defaultdict(count().__next__)
        self.notes: list[Note] = []

    def add(self, cells: list[str], lines: Sequence[int]) -> None:
        self._codes.extend(map(self._code_of.__getitem__, cells))

    def add_batch(self, batch: Batch, column: int, lines: Sequence[int]) -> None:
        cells, indexes = batch.texts(column, np.arange(len(lines)))
        codes = np.fromiter(map(self._code_of.__getitem__, cells), np.intc, len(cells))
        self._codes.frombytes(codes[indexes].tobytes())

    def _counts(self) -> list[int]:
        return list(np.bincount(np.frombuffer(self._codes, np.intc)).tolist())

    def cells(self) -> dict[str, int]:
        """How often each cell comes, as it is written, apart from those that mean missing."""
        counts = zip(self._code_of, self._counts(), strict=True)
        return {cell: count for cell, count in counts if cell.strip() not in self._missing}

    def column(self) -> Column:
        bare = [cell.strip() for cell in self._code_of]
        gaps = gaps_among(set(bare)).difference(self._known)
        texts = [
            None if plain in gaps or plain in self._missing else cell_text(cell)
            for cell, plain in zip(self._code_of, bare, strict=True)
        ]
        texts = self._respelled(texts)
        levels = sorted_levels({text for text in texts if text is not None})
        code_of: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
        recoded = np.array([code_of.get(text, MISSING) for text in texts], np.int32)
        name, notes = quoted(self.name), []
        if gaps:
            notes.append(f"{', '.join(map(quoted, sorted(gaps)))} in {name} means missing.")
        if "NA" in bare and "NA" in code_of:
            notes.append(f"“NA” in {name} is read as a name, not as a missing value.")
        if any("\n" in level for level in levels):
            notes.append(f"A quoted cell in {name} runs over several lines.")
        if twins := " and ".join(map(quoted, look_alikes(levels[:MOST_SPELLINGS]))):
            notes.append(f"{twins} in {name} look alike, but are kept apart.")
        self.notes += map(Note, notes)
        return Column(self.name, recoded[np.frombuffer(self._codes, np.intc)], tuple(levels))

    def _respelled(self, texts: list[str | None]) -> list[str | None]:
        if self.name in self._options.text_columns or len(texts) > MOST_SPELLINGS:
            return texts
        counts: Counter[str] = Counter()
        for text, number in zip(texts, self._counts(), strict=True):
            counts.update({text: number} if text else {})
        if usual := respellings(counts, self._known):
            odd = min(usual)
            note = (
                f"Spellings in {quoted(self.name)} that differ only in case or form are one value: "
                f"{quoted(odd)} is read as {quoted(usual[odd])}."
            )
            fix = replace(Fix.as_text(self._options, self.name), label="Keep them apart")
            self.notes.append(Note(note, fix))
        return [text and usual.get(text, text) for text in texts]


def _plain_numbers(cells: list[str], mark: str) -> NDArray[np.float64]:
    """The cells that are bare numbers, and NaN for the rest. `float` alone would take 1_000."""
    if mark == ",":
        cells = [cell.replace(".", "_").replace(",", ".") for cell in cells]
    if "_" not in "".join(cells):
        with suppress(ValueError):
            return np.fromiter(map(float, cells), np.float64, len(cells))
    return np.array([None if "_" in cell else as_number(cell) for cell in cells], np.float64)


def _unusual_rows(values: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.flatnonzero(~(np.abs(values) <= MAX_MAGNITUDE))


class NumberBuilder:
    """A column of numbers in the making. Other cells become NaN, and are kept for `refusal`.

    In a column of `measurements`, "1.4 cm" and "<0.5" are numbers too.
    """

    def __init__(
        self, name: str, options: ReadOptions, layout: Layout, rows: int, measurements: bool = False
    ) -> None:
        """Room is made at once for so many `rows`, since growing would take a fifth of a load."""
        self.name, self._options, self._measurements = name, options, measurements
        self._mark, self._sure = layout.decimal, layout.sure_of_decimal
        self._missing, self._line_word = options.missing_words(name), layout.line_word
        self._room, self._count = np.empty(rows), 0
        self._word_count = 0
        self._words: dict[str, int] = {}  # the first few, each with its first line
        self._units: dict[str, tuple[int, str]] = {}  # each with its first line and cell
        self._unit_rows = array("q")
        self._bound: tuple[str, str] | None = None  # the first such cell, and its number
        self.has_quantities = False
        self._grouped: tuple[int, str] | None = None
        self._other_mark: tuple[int, str] | None = None

    def add(self, cells: list[str], lines: Sequence[int]) -> None:
        values = _plain_numbers(cells, self._mark)
        for row in _unusual_rows(values).tolist():
            values[row] = self._unusual(cells[row].strip(), lines[row], len(self._values) + row)
        self.add_numbers(values)

    def add_batch(self, batch: Batch, column: int, lines: Sequence[int]) -> None:
        """Only the cells that arro3 makes no number of are looked at, and the gaps only once."""
        values = batch.numbers(column)[: len(lines)]
        if len(rows := _unusual_rows(values)):
            cells, indexes = batch.texts(column, rows)
            values[rows] = _plain_numbers(cells, self._mark)[indexes]
            is_gap = np.array([cell.strip().casefold() in GAPS_IN_NUMBERS for cell in cells])
            left = _unusual_rows(np.where(is_gap[indexes], 0, values[rows]))
            for row, index in zip(rows[left].tolist(), indexes[left].tolist(), strict=True):
                cell = cells[index].strip()
                values[row] = self._unusual(cell, lines[row], len(self._values) + row)
        self.add_numbers(values)

    def add_numbers(self, values: NDArray[np.float64]) -> None:
        for word in self._missing:
            if number := parse_number(word, self._mark) or parse_number(word, "."):
                values[values == number[0]] = math.nan
        if (end := self._count + len(values)) > len(self._room):
            self._room = np.resize(self._room, 2 * end)
        self._room[self._count : end], self._count = values, end

    @property
    def _values(self) -> NDArray[np.float64]:
        return self._room[: self._count]

    def _unusual(self, cell: str, line: int, row: int) -> float:
        if cell.casefold() in GAPS_IN_NUMBERS or cell in self._missing:
            return math.nan
        quantity = split_quantity(cell)
        self.has_quantities |= bool(quantity)
        bound, digits, unit = quantity if quantity and self._measurements else ("", cell, "")
        number = parse_number(digits, self._mark)
        if not number and parse_number(digits, OTHER_MARK[self._mark]):
            self._other_mark = self._other_mark or (line, cell)
            number = parse_number(digits := digits.translate(_SWAP_MARKS), self._mark)
        if number and abs(number[0]) <= MAX_MAGNITUDE:
            if unit := number[1] + unit.strip():
                self._units.setdefault(unit, (line, cell))
                self._unit_rows.append(row)
            if bound:
                self._bound = self._bound or (cell, digits)
            if OTHER_MARK[self._mark] in digits and self._mark not in digits:
                self._grouped = self._grouped or (line, cell)
            return number[0]
        self._word_count += 1
        if len(self._words) < _REMEMBERED_WORDS:
            self._words.setdefault(cell, line)
        return math.nan

    def column(self) -> Column:
        unit = next(iter(self._units), "")
        return Column(self.name, self._values, unit=unit)

    @property
    def notes(self) -> list[Note]:
        name = quoted(self.name)
        fixable = [f"{name} is read as numbers, without the “{unit}”." for unit in self._units][:1]
        if self._bound:
            cell, number = self._bound
            fixable.append(f"A bound in {name} is read as its limit: {quoted(cell)} is {number}.")
        notes = []
        if self._other_mark:
            notes.append(f"{name} is read with either decimal mark, as its numbers need.")
        if self._grouped:
            cell = quoted(self._grouped[1])
            notes.append(f"“{OTHER_MARK[self._mark]}” in {name}, as in {cell}, marks thousands.")
        return [Note(text, Fix.as_text(self._options, self.name)) for text in fixable] + list(
            map(Note, notes)
        )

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
        message = f"{self._line_word} {line}, {quoted(self.name)}: {quoted(cell)} {cause}."
        return TableError(message, tuple(fixes), line)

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
        if len(set(map(unit_name, self._units))) > 1 or self._bare_numbers_differ():
            cause = "has a unit that other numbers in the column do not share"
            return *max(self._units.values()), cause, []
        return None

    def _bare_numbers_differ(self) -> bool:
        """Whether numbers with no unit may be on another scale: 1200 beside 3k, 0.12 beside 12%."""
        if not self._units:
            return False
        values, rows = self.column().values, np.frombuffer(self._unit_rows, np.int64)
        bare = np.delete(values, rows)
        bare, marked = bare[np.abs(bare) > 0], values[rows][np.abs(values[rows]) > 0]
        if not len(bare) or not len(marked):
            return "%" in self._units and bool(len(bare))
        few, many = sorted((bare, marked), key=len)
        is_within = many.min() / 2 <= np.median(few) <= many.max() * 2 or many.min() < 0
        return "%" in self._units or (self.has_quantities and not is_within)

"""Lines of text, split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, repeat
from typing import TYPE_CHECKING

from workbench.data.reading.cells import is_number, split_quantity
from workbench.data.reading.options import TableError, quoted

if TYPE_CHECKING:
    from _csv import Reader

NumberedRow = tuple[int, list[str]]  # the line on which it starts, and its cells
NumberedRows = Iterator[NumberedRow]

_BLOCK_LINES, _LEAST_BLOCK_LINES, _BLOCK_CELLS = 500, 25, 1_000_000
_SAMPLE_LINES, _LEAST_SAMPLE_LINES, _SAMPLE_CHARACTERS = 100, 6, 500_000
_NAMED = {"\t": "tab", "\\t": "tab", " ": "space", "comma": ",", "semicolon": ";"}
_CHARACTERS = {"tab": "\t", "space": " "}
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*')  # Excel's first line
# A list of whole numbers, or text with no separator. A comma before a space is prose.
_WHOLE_CELL = re.compile(r"\d+([,;|]\d+)+|([^,;\t|]|, )*")
_COMMA_NUMBER = re.compile(r"[+-]?\d+(,\d+)?\s*")


@dataclass(frozen=True)
class PlainBlock:
    """Lines with no quotes, which `str.split` parts as `csv` would, and sooner."""

    lines: list[str]
    delimiter: str
    numbers: range

    def __iter__(self) -> NumberedRows:
        bare = map(str.rstrip, self.lines, repeat("\r\n"))
        return zip(self.numbers, map(str.split, bare, repeat(self.delimiter)), strict=True)

    def cells(self, width: int) -> list[str] | None:
        """Row after row in one list, if each line is whole and has `width` cells."""
        if set(map(str.count, self.lines, repeat(self.delimiter))) != {width - 1}:
            return None
        text = "".join(self.lines)
        text = text.replace("\r\n", "\n") if "\r" in text else text
        cells = text.replace("\n", self.delimiter).split(self.delimiter)
        return cells if cells.pop() == "" and len(cells) == width * len(self.lines) else None


Block = Iterable[NumberedRow]  # to be used up before the next is asked for


def block_rows(width: int) -> int:
    """How many rows to hold as text at a time."""
    return max(_LEAST_BLOCK_LINES, min(_BLOCK_LINES, _BLOCK_CELLS // max(width, 1)))


def in_blocks(rows: NumberedRows, width: int) -> Iterator[Block]:
    return iter(lambda: list(islice(rows, block_rows(width))), [])


def split_lines(lines: Iterable[str], separator: str) -> NumberedRows:
    return chain.from_iterable(split_blocks(lines, separator))


def split_blocks(lines: Iterable[str], separator: str) -> Iterator[Block]:
    lines, delimiter = iter(lines), _CHARACTERS.get(separator, separator)
    first = next(lines, "")
    lines = chain(["" if _DECLARATION.fullmatch(first) else first], lines)
    if separator == "space":
        lines = (line.replace("\t", " ").strip() for line in lines)
    done = width = 0
    while block := list(islice(lines, block_rows(width) if done else _LEAST_BLOCK_LINES)):
        width = block[-1].count(delimiter)
        text = "".join(block)
        if '"' in text or (" " in text and f"{delimiter} " in text):
            # A quoted cell may run past the block, so the reader can take more lines.
            reader = csv.reader(
                chain(block, lines), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            yield _read_rows(reader, done, len(block))
            done += reader.line_num
        else:
            yield PlainBlock(block, delimiter, range(done + 1, done + 1 + len(block)))
            done += len(block)


def _read_rows(reader: "Reader", before: int, least_lines: int) -> NumberedRows:
    try:
        while (start := reader.line_num) < least_lines:
            yield before + start + 1, next(reader, [])
    except csv.Error as error:
        line = before + start + 1
        if reader.line_num > start + 1 or "end of data" in str(error):
            raise TableError(f"A quote opened on line {line} never closes.", line=line) from None
        if "limit" in str(error):
            raise TableError(
                f"Line {line} has a cell past the limit of {csv.field_size_limit():,} characters.",
                line=line,
            ) from None
        raise TableError(f"Line {line} has text after a closing quote.", line=line) from None


def follows_gap(row: NumberedRow, previous: NumberedRow) -> bool:
    """Whether blank lines part two rows. The earlier one may itself run over several lines."""
    breaks = len(re.findall(r"\r\n?|\n", ",".join(previous[1])))
    return row[0] > previous[0] + breaks + 1


def choose_separator(text: Iterable[str], given: str | None) -> str:
    """The separator of a table with these lines: a character, "tab" or "space"."""
    lines: list[str] = []
    for line in islice(text, _SAMPLE_LINES):
        lines.append(line)
        if len(lines) >= _LEAST_SAMPLE_LINES and len(lines) * len(line) > _SAMPLE_CHARACTERS:
            break
    if given is None and lines and (declared := _DECLARATION.fullmatch(lines[0])):
        given = declared[1]
    if given is None:
        return _detect(lines)
    given = _NAMED.get(given, given)
    if given not in _CHARACTERS and (len(given) != 1 or given in '"\r\n\0'):
        raise TableError(f"The separator is one character, “tab” or “space”, not {quoted(given)}.")
    return given


def _split_sample(lines: list[str], separator: str) -> list[list[str]]:
    rows = []
    with suppress(TableError):  # the sample may end inside a quote
        for _, cells in split_lines(lines, separator):
            if cells not in ([], [""]):
                rows.append(cells)
    return rows


def _detect(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    lines = list(dropwhile(lambda line: line.startswith("# "), lines)) or lines
    samples = {mark: _split_sample(lines, mark) for mark in (",", ";", "tab", "|", "space")}
    # Quotes that open right after a separator, on rows of one width, leave no doubt about it.
    for mark in (",", "tab"):
        widths, delimiter = set(map(len, samples[mark])), _CHARACTERS.get(mark, mark)
        if (
            len(widths) == 1 < min(widths)
            and len(samples[mark]) > 1
            and f'{delimiter}"' in lines[0]
        ):
            return mark
    split = {mark: sum(len(row) > 1 for row in rows) for mark, rows in samples.items()}
    fitting = [mark for mark, rows in samples.items() if split[mark] * 2 > len(rows)]
    # A wrong separator often stumbles over a quote, and so gets through fewer rows.
    most = max((split[mark] for mark in fitting), default=0)
    fitting = [mark for mark in fitting if split[mark] * 2 > most]
    if fitting == [","] and _is_one_column(lines):
        return ";"
    if "space" in fitting:
        fitting.remove("space")
        if _spaces_separate(samples["space"], [samples[mark] for mark in fitting]):
            return "space"
    if "," in fitting and any(_outdoes(samples[mark], samples[","]) for mark in (";", "tab")):
        fitting.remove(",")
    if fitting:
        # In a tie, the mark that is rarer inside cells wins.
        return max(reversed(fitting), key=lambda mark: _consistency(samples[mark]))
    if (
        len(samples["space"]) > 2
        and split["space"] > 1
        and _number_share(samples["space"]) > _number_share(samples[","])
    ):
        return "space"
    return next((mark for mark in (";", "tab") if split[mark]), ",")


def _is_one_column(lines: list[str]) -> bool:
    """A single name above numbers with decimal commas."""
    return "," not in lines[0] and all(map(_COMMA_NUMBER.fullmatch, lines[1:]))


def _later_cells(rows: list[list[str]]) -> list[str]:
    return [cell for row in rows[len(rows) // 2 :][:20] for cell in row[:500] if cell]


def _number_share(rows: list[list[str]]) -> float:
    cells = _later_cells(rows)
    numbers = sum(
        cell[-1] != "," and bool(is_number(cell) or split_quantity(cell)) for cell in cells
    )
    return numbers / max(len(cells), 1)


def _outdoes(rows: list[list[str]], by_comma: list[list[str]]) -> bool:
    """Decimal commas can split every line evenly too, but they leave fewer whole cells."""
    even = len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    return even and _number_share(rows) > _number_share(by_comma)


def _spaces_separate(rows: list[list[str]], rivals: list[list[list[str]]]) -> bool:
    """Spaces also occur in names and after commas, so they have to uncover more numbers."""
    width, even = Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0]
    if even * 10 < len(rows[len(rows) // 2 :]) * 8:
        return False
    if not rivals:
        return _number_share(rows) > 0
    return all(
        _number_share(rows) > _number_share(rival)
        # An even split whose first row spaces do not fit is a header above cells with spaces.
        and (len(set(map(len, rival))) > 1 or (len(rows[0]) > 1 and abs(len(rows[0]) - width) <= 1))
        and any(len(cell.split()) > 1 and not is_number(cell) for cell in rival[-1])
        for rival in rivals
    )


def _consistency(rows: list[list[str]]) -> tuple[float, int, float]:
    """The share of rows that have the usual width, and then how whole their cells look.

    A wrong separator leaves the right one inside cells, and joins numbers to their neighbours.
    """
    whole = [is_number(cell) or bool(_WHOLE_CELL.fullmatch(cell)) for cell in _later_cells(rows)]
    usual = max(Counter(map(len, rows)).values())
    tidiness = sum(whole) / max(len(whole), 1) + _number_share(rows)
    return usual / len(rows), -whole.count(False), tidiness

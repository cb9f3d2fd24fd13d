"""Lines of text, split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice, repeat
from typing import TYPE_CHECKING

from workbench.data.reading.batches import Batch
from workbench.data.reading.cells import is_number, split_quantity
from workbench.data.reading.options import TableError, quoted

if TYPE_CHECKING:
    from _csv import Reader

NumberedRow = tuple[int, list[str]]  # the line on which it starts, and its cells
NumberedRows = Iterator[NumberedRow]

_BLOCK_LINES, _LEAST_BLOCK_LINES, _BLOCK_CELLS = 500, 25, 1_000_000
# arro3 holds the GIL, for about 3 ms with a batch of this size.
_BATCH_CHARACTERS, _MOST_BATCH_BLOCKS = 1_000_000, 32
_SAMPLE_LINES, _LEAST_SAMPLE_LINES, _SAMPLE_CHARACTERS = 100, 6, 500_000
_NAMED = {"\t": "tab", "\\t": "tab", " ": "space", "comma": ",", "semicolon": ";"}
_CHARACTERS = {"tab": "\t", "space": " "}
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*')  # Excel's first line
# A list of whole numbers, or text with no separator. A comma before a space is prose.
_WHOLE_CELL = re.compile(r"\d+([,;|]\d+)+|([^,;\t|]|, )*")
_COMMA_NUMBER = re.compile(r"[+-]?\d+(,\d+)?\s*")


Block = Iterable[NumberedRow]  # to be used up before the next is asked for
NumberedBatch = tuple[range, Batch]  # its lines, and their cells. The cells may go on a little.
Parse = Callable[[list[str], str, int], Batch | None]  # given lines, delimiter and first line


def block_rows(width: int) -> int:
    """How many rows to hold as text at a time."""
    return max(_LEAST_BLOCK_LINES, min(_BLOCK_LINES, _BLOCK_CELLS // max(width, 1)))


def in_blocks(rows: NumberedRows, width: int) -> Iterator[Block]:
    return iter(lambda: list(islice(rows, block_rows(width))), [])


def split_lines(lines: Iterable[str], separator: str) -> NumberedRows:
    return chain.from_iterable(split_blocks(lines, separator))


def split_blocks(lines: Iterable[str], separator: str) -> Iterator[Block]:
    return iter(Splitter(lines, separator).block, None)


class Splitter:
    """A pass over lines of text, which are taken a block of rows or a batch at a time."""

    def __init__(self, lines: Iterable[str], separator: str) -> None:
        lines, self._delimiter = iter(lines), _CHARACTERS.get(separator, separator)
        first = next(lines, "")
        lines = chain(["" if _DECLARATION.fullmatch(first) else first], lines)
        if separator == "space":
            lines = (line.replace("\t", " ").strip() for line in lines)
        self._unread = lines
        self._ahead: Iterator[str] = iter(())  # read for a batch, and not taken by it
        self._done = self._refused_until = 0
        self._last = ""

    def block(self) -> Block | None:
        """The next rows, or None at the end."""
        lines, delimiter, done = chain(self._ahead, self._unread), self._delimiter, self._done
        size = self._block_lines(self._last) if done else _LEAST_BLOCK_LINES
        if not (block := list(islice(lines, size))):
            return None
        self._last, text = block[-1], "".join(block)
        if '"' in text or (" " in text and f"{delimiter} " in text):
            # A quoted cell may run past the block, so the reader can take more lines.
            return self._quoted(chain(block, lines), len(block))
        # `str.split` parts these lines as `csv` would, and sooner.
        self._done += len(block)
        bare = map(str.rstrip, block, repeat("\r\n"))
        return enumerate(map(str.split, bare, repeat(delimiter)), done + 1)

    def batch(self, parse: Parse, spare: int) -> NumberedBatch | None:
        """Several whole blocks at once, if `parse` takes them and `spare` more lines."""
        done, last = self._done, self._last
        if not done or done < self._refused_until or self._block_lines(last) < _BLOCK_LINES:
            return None
        blocks = _BATCH_CHARACTERS // (_BLOCK_LINES * (len(last) + 1))
        lines = self._read(_BLOCK_LINES * min(max(blocks, 1), _MOST_BATCH_BLOCKS) + spare)
        size = (len(lines) - spare) // _BLOCK_LINES * _BLOCK_LINES
        ends = lines[_BLOCK_LINES - 1 :: _BLOCK_LINES]
        is_even = size > 0 and min(map(self._block_lines, ends)) == _BLOCK_LINES
        if not (batch := is_even and parse(lines, self._delimiter, done + 1)):
            self._ahead, self._refused_until = iter(lines), done + len(lines)
            return None
        self._ahead, self._done, self._last = iter(lines[size:]), done + size, lines[size - 1]
        return range(done + 1, done + 1 + size), batch

    def _block_lines(self, previous: str) -> int:
        return block_rows(previous.count(self._delimiter))

    def _read(self, count: int) -> list[str]:
        """A failure to read waits for its turn, so that an earlier line's is reported first."""
        lines = list(self._ahead)
        try:
            lines += islice(self._unread, max(count - len(lines), 0))
        except TableError as error:
            self._unread = _failing(error)
        return lines

    def _quoted(self, lines: Iterator[str], least_lines: int) -> NumberedRows:
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)
        yield from _read_rows(reader, self._done, least_lines)
        self._done += reader.line_num


def _failing(error: TableError) -> Iterator[str]:
    yield from ()
    raise error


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

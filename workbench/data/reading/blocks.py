"""Lines of text, split into cells a few hundred rows at a time."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any

from workbench.data.reading.batches import Batch, Indexes, line_starts
from workbench.data.reading.options import TableError

if TYPE_CHECKING:
    from _csv import Reader

NumberedRow = tuple[int, list[str]]  # the line on which it starts, and its cells
NumberedRows = Iterator[NumberedRow]
Block = Iterable[NumberedRow]  # to be used up before the next is asked for
Parse = Callable[[bytes, Indexes, str], Batch | None]  # given text, line starts and delimiter

CHARACTERS = {"tab": "\t", "space": " "}
DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*')  # Excel's first line
_BLOCK_LINES, _LEAST_BLOCK_LINES, _BLOCK_CELLS = 500, 25, 1_000_000
# arro3 holds the GIL for a whole batch, which takes about 3 ms at the largest.
_BATCH_BLOCKS, _BATCH_CHARACTERS = 10, 1_000_000
_LONG_LINE = 20_000


def block_rows(width: int) -> int:
    """How many rows to hold as text at a time."""
    return max(_LEAST_BLOCK_LINES, min(_BLOCK_LINES, _BLOCK_CELLS // max(width, 1)))


def in_blocks(rows: NumberedRows, width: int) -> Iterator[Block]:
    return iter(lambda: list(islice(rows, block_rows(width))), [])


def column_blocks(
    titles: Sequence[str], columns: Sequence[Any], texts: Callable[[Any], list[str]]
) -> Iterator[Block]:
    """The rows of a table that is held by column. `texts` gives the cells of a slice of one."""
    yield [(0, list(titles))]
    for start in range(0, len(columns[0]), size := block_rows(len(columns))):
        cells = (texts(each[start : start + size]) for each in columns)
        yield enumerate(map(list, zip(*cells, strict=True)), start + 1)


def lines_in(pieces: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(piece, newline="") for piece in pieces)


def split_blocks(pieces: Iterable[str], separator: str) -> Iterator[Block]:
    return iter(Splitter(pieces, separator).block, None)


class Splitter:
    """A pass over text that comes in pieces of whole lines. It gives blocks of rows, or batches."""

    def __init__(self, pieces: Iterable[str], separator: str) -> None:
        self._pieces, self._delimiter = iter(pieces), CHARACTERS.get(separator, separator)
        self._ahead = io.StringIO()  # read from the pieces, and not yet given out
        self._refused: io.StringIO | None = None
        self._done, self._last = 0, ""

    def block(self) -> Block | None:
        """The next rows, or None at the end."""
        lines: Iterator[str] = chain.from_iterable(self._texts())
        delimiter, done = self._delimiter, self._done
        if not done:
            first = next(lines, "")
            lines = chain(["" if DECLARATION.fullmatch(first) else first], lines)
        if delimiter == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        size = block_rows(self._last.count(delimiter)) if done else _LEAST_BLOCK_LINES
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

    def batch(self, parse: Parse, start: int, spare: int) -> tuple[range, Batch] | None:
        """The next lines from `start` on, if `parse` takes them together with `spare` more.

        They end where a block would, so the blocks after them are the same with batches or without.
        """
        done, delimiter, size = self._done, self._delimiter, _BLOCK_LINES
        if done + 1 < start or self._ahead is self._refused or not self._suits_batches():
            return None
        block = size * len(self._last)  # in characters, roughly
        text = self._read(max(min(_BATCH_BLOCKS * block, _BATCH_CHARACTERS), 3 * block // 2))
        data = text.encode(errors="surrogatepass")
        starts = line_starts(data)
        count = (len(starts) - 1 - spare) // size * size
        lasts = [data[starts[end - 1] : starts[end]] for end in range(size, count + 1, size)]
        if (
            lasts
            and all(block_rows(last.count(delimiter.encode())) == size for last in lasts)
            and (batch := parse(data, starts[: count + spare + 1], delimiter))
        ):
            self._done, self._last = done + count, lasts[-1].decode()
            rest = data[starts[count] :].decode(errors="surrogatepass")
            self._ahead = io.StringIO(rest, newline="")
            return range(done + 1, done + 1 + count), batch
        self._ahead = self._refused = io.StringIO(text, newline="")
        return None

    def _suits_batches(self) -> bool:
        """Lines that spaces part are tidied one by one, and wide ones come in smaller blocks."""
        delimiter, last = self._delimiter, self._last
        is_narrow = len(last) < _LONG_LINE and block_rows(last.count(delimiter)) == _BLOCK_LINES
        return is_narrow and delimiter.isascii() and delimiter != " "

    def _texts(self) -> Iterator[io.StringIO]:
        yield self._ahead
        for piece in self._pieces:
            self._ahead = io.StringIO(piece, newline="")
            yield self._ahead

    def _read(self, least: int) -> str:
        """A failure to read waits for its turn, so that an earlier line's is reported first."""
        parts = [self._ahead.read()]
        least -= len(parts[0])
        try:
            while least > 0 and (piece := next(self._pieces, "")):
                parts.append(piece)
                least -= len(piece)
        except TableError as error:
            self._pieces = _failing(error)
        return "".join(parts)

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

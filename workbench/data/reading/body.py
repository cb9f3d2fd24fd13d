"""A table's rows of data, in chunks of equal width, without what surrounds them."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import iadd, itemgetter

from workbench.data.notices import counted
from workbench.data.reading.batches import Batch, Indexes, parse_batch
from workbench.data.reading.blocks import Block, NumberedRow, follows_gap
from workbench.data.reading.cells import TOTALS, is_blank, is_number, is_word
from workbench.data.reading.layout import Layout
from workbench.data.reading.options import TableError, quoted
from workbench.data.reading.raw import RawTable

Chunk = tuple[Sequence[int], list[str] | Batch]
_FOOTER_ROWS = 10
_LEAST_HELD = 2 * _FOOTER_ROWS + 1
_FIRST, _CELLS = itemgetter(0), itemgetter(1)


class Body:
    """The rows of data, as chunks: line numbers, and a batch or the cells of row after row."""

    def __init__(self, source: RawTable, layout: Layout) -> None:
        self._source, self._layout, self._width = source, layout, len(layout.names)
        self._header = layout.header[1] if layout.header and not source.declared else None
        self._mended: dict[str, list[int]] = {}
        self._footer: list[str] = []

    @property
    def notes(self) -> list[str]:
        return [
            f"{what}: line {lines[0]}{f' and {len(lines) - 1:,} more' if lines[1:] else ''}."
            for what, lines in self._mended.items()
        ] + self._footer[::-1]

    def __iter__(self) -> Iterator[Chunk]:
        """Rows are checked a block at a time, since a step of Python for each doubles the time."""
        if self._source.declared:
            for block in self._source.blocks():
                yield from self._chunk([row for row in block if row[0] >= self._layout.start])
            return
        splitter = self._source.splitter() if self._source.splitter else None
        blocks = iter(splitter.block, None) if splitter else self._source.blocks()
        start = self._layout.start
        held: list[NumberedRow] = []  # the last rows, which may turn out to be a footer
        for block in blocks:
            if len(rows := self._filled(block)) >= _LEAST_HELD:
                yield from self._chunk(held)
                held = []
            held += rows
            # A batch is known to have enough rows of data after it, so it is never held.
            while splitter and (batch := splitter.batch(self._parse, start, _LEAST_HELD)):
                yield from self._chunk(held)
                held = []
                yield batch
        yield from self._chunk(self._without_footer(held))

    def _parse(self, data: bytes, starts: Indexes, delimiter: str) -> Batch | None:
        """The lines as a batch, if none of them needs a look of its own."""
        layout = self._layout
        batch = parse_batch(data, starts, delimiter, self._width, layout.decimal)
        header = self._header or ()
        return batch if batch and batch.holds_only_data(header, layout.numeric) else None

    def _filled(self, block: Block) -> list[NumberedRow]:
        rows, start = list(block), self._layout.start
        cells = list(map(_CELLS, rows))
        if rows[0][0] < start or not (all(cells) and all(map(str.strip, map(_FIRST, cells)))):
            return [row for row in rows if row[0] >= start and not is_blank(row[1])]
        return rows

    def _chunk(self, rows: list[NumberedRow]) -> Iterator[Chunk]:
        cells = list(map(_CELLS, rows))
        if set(map(len, cells)) != {self._width} or self._repeats_header(cells):
            rows = list(self._evened(rows))
            cells = list(map(_CELLS, rows))
        if rows:
            yield list(map(_FIRST, rows)), reduce(iadd, cells, [])

    def _repeats_header(self, rows: list[list[str]]) -> bool:
        return bool(self._layout.numeric) and self._header in rows

    def _evened(self, rows: list[NumberedRow]) -> Iterator[NumberedRow]:
        width = self._width
        for line, cells in rows:
            if self._repeats_header([cells]) and any(map(is_word, cells)):
                self._mended.setdefault("A repeated header is left out", []).append(line)
            elif len(cells) == width:
                yield line, cells
            elif cells[0].startswith("#"):
                self._mended.setdefault("A comment is left out", []).append(line)
            elif len(cells) > width and is_blank(cells[width:]):
                yield line, cells[:width]
            elif self._lacks_only_unnamed(cells):
                yield line, cells + [""] * (width - len(cells))
            elif self._is_aligned_with_tabs(cells):
                self._mended.setdefault("A run of tabs is read as one", []).append(line)
                yield line, list(filter(None, cells))
            else:
                fields = counted(len(cells), "field")
                raise TableError(f"Line {line} has {fields}, not {width}.", line=line)

    def _lacks_only_unnamed(self, cells: list[str]) -> bool:
        lacking = range(len(cells), self._width)
        return bool(self._header and lacking) and self._layout.unnamed.issuperset(lacking)

    def _is_aligned_with_tabs(self, cells: list[str]) -> bool:
        tabs = self._source.options.separator == "tab"
        return tabs and len(cells) - cells.count("") == self._width

    def _without_footer(self, rows: list[NumberedRow]) -> list[NumberedRow]:
        end = len(rows)
        while end > max(1, len(rows) - _FOOTER_ROWS) and (kind := self._footer_kind(rows[:end])):
            end -= 1
            line, cells = rows[end]
            text = quoted(" ".join(cells).strip())
            self._footer.append(f"Line {line} is left out, as {kind}: {text}.")
        return rows[:end]

    def _footer_kind(self, rows: list[NumberedRow]) -> str | None:
        """What the last row is, if it is not data."""
        cells = rows[-1][1]
        words = [(index, cell) for index, cell in enumerate(cells) if is_word(cell)]
        if len(words) != 1 or self._width == 1:
            return None
        index, word = words[0]
        if word.startswith("'") or any(word in other for _, other in rows[:-1]):
            return None
        if word.strip().casefold() in TOTALS:
            return "a total"
        above = [other[index] for _, other in rows[:-1] if index < len(other)]
        under_numbers = any(map(is_number, above)) and not any(map(is_word, above[-100:]))
        misfit = len(cells) < self._width or (index == 0 and under_numbers)
        alone = "".join(cells).strip() == word.strip()
        return "a note" if alone and (misfit or follows_gap(rows[-1], rows[-2])) else None

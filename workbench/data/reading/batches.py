"""Thousands of lines split at once by arro3, where it gives the same cells as `csv` would."""

import csv
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import as_number

if TYPE_CHECKING:
    from arro3.core import RecordBatch

Rows = NDArray[np.intp]

_QUOTE, _SPACE = ord('"'), ord(" ")
# The comma becomes the point, and a point, which then marks thousands, spoils its number.
_FROM_DECIMAL_COMMAS = bytes.maketrans(b",.", b"._")


class Batch:
    """Rows of one width, a line each, whose cells become Python strings only when asked for."""

    def __init__(self, cells: "RecordBatch", pointed: "RecordBatch") -> None:
        self._cells, self._pointed = cells, pointed

    def numbers(self, column: int) -> NDArray[np.float64]:
        """A column's bare numbers, as `float` reads them. No other cell gives a finite one."""
        from arro3.core import DataType

        values = self._pointed.column(column).cast(DataType.float64())
        # arro3 makes no NumPy array of a column with nulls.
        return np.array(values.to_pylist() if values.null_count else values, np.float64)

    def texts(self, column: int, rows: Rows) -> tuple[list[str], NDArray[np.int32]]:
        """The different cells of these rows, in the order in which they come, and each's index."""
        from arro3.core import DataType, dictionary_dictionary, dictionary_indices

        cells = self._cells.column(column).take(rows)
        if cells.null_count:  # the empty ones
            cells = type(cells)([cell or "" for cell in cells.to_pylist()], DataType.string())
        coded = cells.cast(DataType.dictionary(DataType.int32(), DataType.string()))
        return list(dictionary_dictionary(coded).to_pylist()), np.array(dictionary_indices(coded))

    def holds_only_data(self, header: Sequence[str], numeric: Collection[int]) -> bool:
        """Whether each row has a cell that is neither blank nor as in the header."""
        titles = dict(enumerate(header))
        rows = np.arange(self._cells.num_rows)
        named = (at for at in numeric if as_number(titles.get(at, "").replace(",", ".")) is None)
        if (column := next(named, None)) is not None:
            rows = rows[~np.isfinite(self.numbers(column))]
        for column in range(self._cells.num_columns):
            if not len(rows):
                break
            cells, codes = self.texts(column, rows)
            title = titles.get(column)
            rows = rows[np.array([not cell.strip() or cell == title for cell in cells])[codes]]
        return not len(rows)


def parse_batch(lines: list[str], delimiter: str, width: int, decimal: str) -> Batch | None:
    """None unless each line is one row of `width` cells, about which `csv` would agree."""
    is_altered = decimal == "," and delimiter in ",._"
    if is_altered or not delimiter.isascii() or not (data := _plain_bytes(lines, delimiter)):
        return None
    cells = pointed = _split(data, delimiter, width, len(lines))
    if cells is not None and decimal == ",":
        pointed = _split(data.translate(_FROM_DECIMAL_COMMAS), delimiter, width, len(lines))
    return None if cells is None or pointed is None else Batch(cells, pointed)


def _split(data: bytes, delimiter: str, width: int, height: int) -> "RecordBatch | None":
    from arro3.core import DataType, Field, Schema
    from arro3.io import read_csv

    schema = Schema([Field("", DataType.string())] * width)
    try:
        reader = read_csv(data, schema, has_header=False, batch_size=height, delimiter=delimiter)
        cells = reader.read_next_batch()
    except Exception:  # arro3 has no narrower class for a ragged row
        return None
    # An empty line, or a quoted cell that runs over several, would put the line numbers out.
    return cells if cells.num_rows == height else None


def _plain_bytes(lines: list[str], delimiter: str) -> bytes | None:
    """The lines in UTF-8, if they have none of the quotes and spaces that parsers differ on."""
    # Lines that spaces separate come without their ends. The first break keeps a leading U+FEFF.
    text = ("\n" if delimiter == " " else "").join(["\n", *lines, "\n"])
    try:
        data, mark = text.encode(), delimiter.encode()
    except UnicodeError:
        return None
    if _QUOTE not in data and _SPACE not in data:
        return data
    if max(map(len, lines)) > csv.field_size_limit():
        return None
    if _QUOTE not in data:
        data = data.replace(mark + b" ", mark)
    return data if _is_strict(np.frombuffer(data, np.uint8), mark) else None


def _is_strict(data: NDArray[np.uint8], delimiter: bytes) -> bool:
    """Whether quotes only enclose whole cells or are doubled in them, and no cell is indented."""
    is_edge = np.zeros(256, np.bool_)
    is_edge[list(delimiter + b"\r\n")] = True
    quotes, spaces = np.flatnonzero(data == _QUOTE), np.flatnonzero(data == _SPACE)
    indents = spaces[is_edge[data[spaces - 1]]]
    if len(quotes) % 2 or not (np.searchsorted(quotes, indents) % 2).all():
        return False
    is_edge[_QUOTE] = True
    return bool(is_edge[data[quotes[::2] - 1]].all() and is_edge[data[quotes[1::2] + 1]].all())

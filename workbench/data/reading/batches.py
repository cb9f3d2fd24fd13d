"""Thousands of lines split at once by arro3, where it gives the same cells as `csv` would."""

import csv
import io
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import as_number

if TYPE_CHECKING:
    from arro3.core import Array, RecordBatch

Indexes = NDArray[np.intp]

_QUOTE, _SPACE, _RETURN, _FEED = b'" \r\n'
# The comma becomes the point, and a point, which then marks thousands, spoils its number.
_FROM_DECIMAL_COMMAS = bytes.maketrans(b",.", b"._")


class Batch:
    """Rows of one width, a line each, whose cells become Python strings only when asked for."""

    def __init__(self, cells: "RecordBatch", pointed: "RecordBatch") -> None:
        self._cells, self._pointed = cells, pointed

    def numbers(self, column: int) -> NDArray[np.float64]:
        """A column's bare numbers, as `float` reads them. No other cell gives a finite one."""
        from arro3.core import DataType

        return _to_numpy(self._pointed.column(column).cast(DataType.float64()), np.nan)

    def texts(self, column: int, rows: Indexes) -> tuple[list[str], Indexes]:
        """The different cells of these rows, in the order in which they come, and a code each.

        An empty cell is always the last.
        """
        from arro3.core import DataType, dictionary_dictionary, dictionary_indices

        cells = self._cells.column(column).take(rows)
        coded = cells.cast(DataType.dictionary(DataType.int64(), DataType.string()))
        texts = list(dictionary_dictionary(coded).to_pylist())
        codes = _to_numpy(dictionary_indices(coded), len(texts))
        return [*texts, ""] if cells.null_count else texts, codes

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


def _to_numpy(array: "Array", null: float) -> NDArray[Any]:
    from arro3.core import DataType, RecordBatch
    from arro3.io import write_csv

    if not array.null_count:
        return np.array(array)
    # arro3 converts no array with nulls, nor says where they are. This is five times as quick
    # as going through a list.
    flags = RecordBatch({"": array.cast(DataType.bool())})
    write_csv(flags, file := io.BytesIO(), header=False, null="-")
    text = file.getvalue()
    known = np.flatnonzero(np.frombuffer(text, np.uint8)[line_starts(text)[:-1]] != ord("-"))
    values = np.full(len(array), null)
    values[known] = array.take(known)
    return values


def line_starts(data: bytes) -> Indexes:
    """0, and the place after each line feed."""
    return np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == _FEED) + 1)


def parse_batch(
    text: bytes, starts: Indexes, delimiter: str, width: int, decimal: str
) -> Batch | None:
    """The lines of UTF-8 between `starts`. None unless each is surely one row of `width` cells."""
    if decimal == "," and delimiter in ",._":
        return None
    if not (data := _unambiguous(text, starts, delimiter.encode())):
        return None
    height = len(starts) - 1
    cells = pointed = _split(data, delimiter, width, height)
    if cells is not None and decimal == ",":
        pointed = _split(data.translate(_FROM_DECIMAL_COMMAS), delimiter, width, height)
    return None if cells is None or pointed is None else Batch(cells, pointed)


def _split(data: bytes, delimiter: str, width: int, height: int) -> "RecordBatch | None":
    from arro3.core import DataType, Field, Schema
    from arro3.io import read_csv

    schema = Schema([Field("", DataType.string())] * width)
    try:
        reader = read_csv(data, schema, has_header=False, batch_size=height, delimiter=delimiter)
        cells = reader.read_next_batch()
    except Exception:  # arro3 has no narrower class for a ragged row or a lone surrogate
        return None
    # An empty line, or a quoted cell that runs over several, would put the line numbers out.
    return cells if cells.num_rows == height else None


def _unambiguous(text: bytes, starts: Indexes, delimiter: bytes) -> bytes | None:
    """The lines, if they have none of the line ends, quotes and spaces that parsers differ on."""
    # The first break keeps arro3 from dropping a U+FEFF, and gives each byte one before it.
    data = b"\n" + memoryview(text)[: starts[-1]]
    if _RETURN in data:
        codes = np.frombuffer(data, np.uint8)
        if np.count_nonzero(codes == _RETURN) != np.count_nonzero(codes[starts[1:] - 1] == _RETURN):
            return None
    if _QUOTE not in data and _SPACE not in data:
        return data
    if np.diff(starts).max() > csv.field_size_limit():
        return None
    if _QUOTE not in data:
        data = data.replace(delimiter + b" ", delimiter)
    return data if _is_strict(np.frombuffer(data, np.uint8), delimiter) else None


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

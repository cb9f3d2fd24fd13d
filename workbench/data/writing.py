"""CSV that is safe in a spreadsheet and reads back unchanged."""

import io
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from workbench.data.column import Column, as_number, number_text
from workbench.data.progress import Progress, no_progress
from workbench.data.reading import cells
from workbench.data.reading.layout import HEAD_ROWS
from workbench.data.reading.measurements import are_measurements
from workbench.data.reading.roles import is_class_name
from workbench.data.saving import replacing

_CHUNK_CELLS = 100_000
_HEADING_ROWS = 3
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def write_csv(
    columns: Sequence[Column],
    stream: TextIO,
    separator: str = ",",
    progress: Progress = no_progress,
) -> None:
    """Write a header and the rows. Missing cells are empty.

    Text that a spreadsheet would run, or that would not read back as it is, gets an apostrophe in
    front, which the reader takes off again.
    """
    if not columns:
        return
    # Any likely separator is quoted, so that the real one stands out to a reader.
    special = re.compile(f'[,;|"\t\r\n{re.escape(separator)}{"" if columns[1:] else " "}]')

    def field(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if special.search(text) else text

    names = (cells.guarded(column.name) for column in columns)
    stream.write(separator.join(map(field, names)) + "\n")
    formatters = [_formatter(column, field) for column in columns]
    # A row of empty cells would be skipped as a blank line.
    blank = separator * (len(columns) - 1)
    step = max(1, _CHUNK_CELLS // len(columns))
    for start in range(0, len(columns[0].values), step):
        progress(start / len(columns[0].values))
        texts = [formatter(slice(start, start + step)) for formatter in formatters]
        lines = map(separator.join, zip(*texts, strict=True))
        stream.write("".join(f"N/A{line}\n" if line == blank else f"{line}\n" for line in lines))


def save_csv(
    columns: Sequence[Column], path: str | os.PathLike[str], progress: Progress = no_progress
) -> None:
    """Write a file: tab-separated if it is named .tsv, and marked as UTF-8, as Excel needs."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
        separator = "\t" if Path(path).suffix.lower() == ".tsv" else ","
        write_csv(columns, text, separator=separator, progress=progress)
        text.detach()


def _formatter(column: Column, field: Callable[[str], str]) -> Callable[[slice], list[str]]:
    if column.is_number:
        return lambda rows: [
            "" if text == "nan" else text for text in map(number_text, column.values[rows].tolist())
        ]
    fields = np.array([*map(field, _guarded_levels(column)), ""], dtype=object)
    return lambda rows: list(fields[column.values[rows]])


def _guarded_levels(column: Column) -> list[str]:
    levels = column.levels or ()
    counts = np.bincount(column.values + 1, minlength=len(levels) + 1)[1:].tolist()
    texts = [f"'{level}" if _needs_guard(level) else level for level in levels]
    used = [index for index, count in enumerate(counts) if count]
    used_texts = {texts[index]: counts[index] for index in used}
    if _mistaken_for_numbers(used_texts, column) or _opens_like_a_heading(column):
        texts = list(map(cells.guarded, levels))
    if are_measurements(used_texts):
        texts = [f"'{text}" if cells.split_quantity(text) else text for text in texts]
    if "NA" in cells.gaps_among([texts[index] for index in used]):
        texts[texts.index("NA")] = "'NA"
    return texts


def _opens_like_a_heading(column: Column) -> bool:
    """A word at the top of a column with numbers lower down would be read as its name or unit."""
    top = [column.text(row) for row in range(min(len(column.values), HEAD_ROWS))]
    words = [
        row for row, text in enumerate(top[:_HEADING_ROWS]) if text and not cells.is_number(text)
    ]
    return bool(words) and any(map(cells.is_number, top[words[0] :]))


def _needs_guard(level: str) -> bool:
    """Whatever else the column holds. That decides for "NA" and for numbers."""
    return (
        (level.startswith(cells.FORMULA_STARTS) and not _PLAIN_NUMBER.fullmatch(level))
        or level != level.strip()
        or (level != "NA" and bool(cells.gaps_among([level])))
        or level.casefold() in cells.TOTALS
        or (level.startswith("'") and cells.could_be_guarded(level))
    )


def _mistaken_for_numbers(counts: dict[str, int], column: Column) -> bool:
    """Whether the reader would take these texts for numbers, and so change or refuse them."""

    def survives(text: str) -> bool:
        number = as_number(text)
        same = number is not None and number_text(number + 0.0) == text
        return same or (column.role != "feature" and cells.is_code(text))

    words = [count for text, count in counts.items() if cells.is_word(text)]
    if not words:
        return not all(map(survives, counts))
    numbers = {text: count for text, count in counts.items() if cells.is_number(text)}
    if sum(words) > sum(numbers.values()):
        return False
    if not all(map(survives, numbers)):
        return True
    plainly_class = column.role == "class" and is_class_name(column.name)
    return not plainly_class and cells.are_strays(
        sum(words), len(words), sum(numbers.values()), len(numbers)
    )

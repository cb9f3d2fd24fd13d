"""The first rows of a table as they stand, for the import dialog."""

from dataclasses import dataclass, replace
from itertools import islice

from workbench.data.progress import no_progress
from workbench.data.reading.files import File
from workbench.data.reading.layout import find_layout
from workbench.data.reading.options import AUTOMATIC, ReadOptions, TableError
from workbench.data.reading.sources import open_file, open_pasted

_ROWS, _COLUMNS = 50, 200


@dataclass(frozen=True)
class Preview:
    """The start of a table, and how it would be read.

    Attributes:
        rows: Raw cells, titles and header included. Rows may differ in length.
        lines: The line on which each row starts.
        options: As given, with all that could be worked out filled in.
        names: The columns' names, as `ReadOptions.text_columns` takes them.
        has_schema: Whether the format itself fixes the header and how numbers are written.
        problem: What stopped the preview, if anything did. Later rows are not checked.
    """

    rows: tuple[tuple[str, ...], ...]
    lines: tuple[int, ...]
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    problem: str | None = None
    has_schema: bool = False


def preview(place: File | str, options: ReadOptions = AUTOMATIC) -> Preview:
    """A string is pasted text."""
    found = Preview((), (), options)
    try:
        if isinstance(place, str):
            source = open_pasted(place, options)
        else:
            source = open_file(place, options, no_progress)
        found = replace(found, options=source.options, sheets=source.sheets)
        found = replace(found, has_schema=bool(source.declared))
        for line, cells in islice(source.rows(), _ROWS):
            row = tuple(cells[:_COLUMNS])
            found = replace(found, rows=(*found.rows, row), lines=(*found.lines, line))
        layout = find_layout(source)
    except TableError as error:
        return replace(found, problem=str(error))
    detected = replace(
        source.options,
        header=layout.header[0] if layout.header else 0,
        # Left open when in doubt, so that reading with these options still asks.
        decimal=layout.decimal if layout.sure_of_decimal else None,
    )
    return replace(found, options=detected, names=layout.names)

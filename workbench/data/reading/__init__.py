"""Tables as people save them: delimited text, gzip, xlsx and pasted cells."""

from workbench.data.reading.options import Fix, ReadOptions, TableError
from workbench.data.reading.previewing import Preview, preview
from workbench.data.reading.tables import read_like, read_table, read_text

__all__ = [
    "Fix",
    "Preview",
    "ReadOptions",
    "TableError",
    "preview",
    "read_like",
    "read_table",
    "read_text",
]

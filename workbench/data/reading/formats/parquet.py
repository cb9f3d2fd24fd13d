"""A Parquet file, as rows of text cells."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

from workbench.data.column import Role
from workbench.data.reading.blocks import Block, block_rows
from workbench.data.reading.files import File, check_shape, check_size, refusing_failures
from workbench.data.reading.options import ReadOptions, TableError, quoted
from workbench.data.reading.raw import Declared, RawTable

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
# It prints the rows, columns and bytes of each batch.
_TRIAL = """
import sys
from arro3.io import read_parquet
for batch in read_parquet(sys.stdin.buffer.read(), batch_size=256):
    print(batch.num_rows, batch.num_columns, batch.nbytes, flush=True)
"""


def open_parquet(path: File, options: ReadOptions, tick: Callable[[], None]) -> RawTable:
    from arro3.core import DataType
    from arro3.io import read_parquet

    def unreadable(error: BaseException) -> str:
        return f"{quoted(path.name)} is not a readable Parquet file: {error}."

    rows = _survey(path, tick)
    with path.open("rb") as file, refusing_failures(unreadable):
        schema = read_parquet(file).schema
    titles, kinds = schema.names, schema.types

    def blocks() -> Iterator[Block]:
        yield [(1, titles)]
        line = 2
        with path.open("rb") as file, refusing_failures(unreadable):
            for batch in read_parquet(file, batch_size=block_rows(len(titles))):
                columns = [column.cast(DataType.string()).to_pylist() for column in batch.columns]
                cells = ([cell or "" for cell in row] for row in zip(*columns, strict=True))
                yield enumerate(cells, line)
                line += batch.num_rows

    texts: dict[int, list[str]] = {}
    roles: dict[int, Role] = {}
    for index, (title, kind) in enumerate(zip(titles, kinds, strict=True)):
        if DataType.is_dictionary(kind):
            texts[index] = []
        elif DataType.is_nested(kind):
            texts[index], roles[index] = [], "ignored"
        if DataType.is_timestamp(kind) or _PANDAS_INDEX.fullmatch(title):
            roles[index] = "id"
    given = replace(options, encoding=None, separator=None)
    return RawTable(blocks, rows + 1, given, (), Declared(titles, 2, texts, roles))


def _survey(path: File, tick: Callable[[], None]) -> int:
    """Check the limits, and count the rows.

    Another process goes through the file first, because some damage makes arro3 end its process.
    """
    rows = size = 0
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _TRIAL],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as trial:
        assert trial.stdin and trial.stdout
        with path.open("rb") as file, trial.stdin:
            shutil.copyfileobj(file, trial.stdin)
        # On a refusal its pipe closes, and that ends it.
        for line in trial.stdout:
            tick()
            height, width, batch_bytes = map(int, line.split())
            rows, size = rows + height, size + batch_bytes
            check_shape(rows, width)
            check_size(path.name, size)
    if trial.returncode:
        raise TableError(f"{quoted(path.name)} is a damaged or incomplete Parquet file.")
    return rows

"""What to call a table's rows."""

from collections.abc import Sequence

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.notices import shortened

_LONGEST = 24


def name_column(data: Dataset) -> Column | None:
    """An id column, and one of text if there is one. Text that differs in each row is as good."""
    is_table = data.origin == "table"
    ids = (
        column
        for column in data.columns
        if column.role == "id" or (is_table and len(column.levels or ()) == len(data))
    )
    return min(ids, key=lambda each: each.is_number, default=None)


def row_names(column: Column | None, rows: Sequence[int]) -> list[str]:
    """Each one's cell of the `name_column`, or else its number from 1."""
    names = (" ".join(column.text(row).split()) if column else "" for row in rows)
    return [
        shortened(name, _LONGEST) or str(row + 1) for name, row in zip(names, rows, strict=True)
    ]

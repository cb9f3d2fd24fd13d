"""What to call a table's rows."""

from collections.abc import Sequence

from workbench.data.dataset import Dataset

_LONGEST = 24


def row_names(data: Dataset, rows: Sequence[int]) -> list[str]:
    """Each one's id, by a column of text if there is one, or else its number from 1."""
    ids = (column for column in data.columns if column.role == "id")
    column = min(ids, key=lambda each: each.is_number, default=None)
    names = (" ".join(column.text(row).split()) if column else "" for row in rows)
    return [
        name[: _LONGEST - 1] + "…" if len(name) > _LONGEST else name or str(row + 1)
        for name, row in zip(names, rows, strict=True)
    ]

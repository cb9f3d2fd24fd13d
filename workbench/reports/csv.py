"""Tables as columns, which `workbench.data.writing` writes as CSV."""

from workbench.api.tables import Table, by_column
from workbench.data.column import Column


def as_columns(*tables: Table) -> list[Column]:
    """The tables' rows, one table after another, at full precision for a spreadsheet."""
    return [
        Column.of_texts(name, cells)
        if isinstance(cells, list)
        else Column(name, cells.astype(float))
        for name, cells in by_column(*tables)
    ]

"""Tables as columns, which `workbench.data.writing` writes as CSV."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from workbench.api.tables import Heading, Interval, Table
from workbench.data.column import Column


def as_columns(*tables: Table) -> list[Column]:
    """The tables' rows, one table after another, at full precision for a spreadsheet."""
    found: dict[tuple[str, int], dict[int, Any]] = defaultdict(dict)
    lines = [(table, row) for table in tables for row in table.rows]
    for line, (table, row) in enumerate(lines):
        seen: Counter[str] = Counter()
        failure = [(Heading("Failure"), row.failure)] if row.failure else []
        for heading, cell in [*zip(table.headings, row.cells, strict=True), *failure]:
            seen[heading.name] += 1
            found[heading.name, seen[heading.name]][line] = cell
    columns = []
    for (name, _), by_line in found.items():
        cells = list(map(by_line.get, range(len(lines))))
        if any(isinstance(cell, Interval) for cell in cells):
            for end, word in enumerate(("from", "to")):
                ends = np.array([cell and cell[end] for cell in cells], float)
                columns.append(Column(f"{name} {word}", ends))
        elif any(isinstance(cell, str) for cell in cells):
            columns.append(Column.of_texts(name, [None if c is None else str(c) for c in cells]))
        else:
            columns.append(Column(name, np.array(cells, float)))
    return columns

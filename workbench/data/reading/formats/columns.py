"""The columns that a plugin's reader gave, read as the same table would be from a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Column, Role, number_text
from workbench.data.dataset import Dataset, ReadBy
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.reading.blocks import column_blocks
from workbench.data.reading.options import Note, ReadOptions, TableError, quoted
from workbench.data.reading.raw import Declared, RawTable
from workbench.data.thumbnails import Thumbnails

Cells = list[str] | NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Columns:
    """The `cells` of each column of the file or folder at `path`."""

    path: Path
    cells: Mapping[str, Cells]
    roles: Mapping[str, Role] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    credit: str = ""
    units: Mapping[str, str] = field(default_factory=dict)
    thumbnails: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)
    read_by: ReadBy | None = None

    @property
    def name(self) -> str:
        return self.path.resolve().name if self.path.is_dir() else self.path.stem

    def open(self, options: ReadOptions) -> RawTable:
        titles, columns = list(self.cells), list(self.cells.values())
        if not (height := len(columns[0]) if columns else 0):
            raise TableError(" ".join([f"{quoted(self.path.name)} gave no rows.", *self.notes[:3]]))

        def whole(place: int, as_numbers: bool) -> Cells:
            """Numbers skip the slow way through text, unless one of them has to be refused."""
            cells = columns[place]
            if as_numbers and not (isinstance(cells, list) or any(abs(cells) > MAX_MAGNITUDE)):
                return cells.copy()
            return _texts(cells)

        texts = {place: () for place, cells in enumerate(columns) if isinstance(cells, list)}
        roles = {titles.index(title): role for title, role in self.roles.items()}
        return RawTable(
            partial(column_blocks, titles, columns, _texts),
            height + 1,
            options,
            declared=Declared(titles, 1, texts, roles, line_word="Row"),
            notes=tuple(map(Note, self.notes)),
            column=whole,
            may_have_codes=False,
            finish=self._finish,
        )

    def _finish(self, data: Dataset) -> Dataset:
        """With what a file of the same cells could not have said."""

        def finished(column: Column) -> Column:
            jpegs = None if column.is_number else self.thumbnails.get(column.name)
            unit = self.units.get(column.name, column.unit)
            return replace(column, unit=unit, thumbnails=Thumbnails(jpegs) if jpegs else None)

        columns = tuple(map(finished, data.columns))
        return replace(data, columns=columns, credit=self.credit, read_by=self.read_by)


def _texts(cells: Cells) -> list[str]:
    if isinstance(cells, list):
        return cells
    return ["" if np.isnan(cell) else number_text(cell) for cell in cells]

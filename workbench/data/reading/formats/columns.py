"""The columns that a plugin's reader gave, read as the same table would be from a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import Role, number_text
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.reading.blocks import Block, block_rows
from workbench.data.reading.options import Note, ReadOptions, TableError, quoted
from workbench.data.reading.raw import Declared, RawTable

Cells = list[str] | NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Columns:
    """The `cells` of each column of the file or folder at `path`."""

    path: Path
    cells: Mapping[str, Cells]
    roles: Mapping[str, Role] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    credit: str = ""

    @property
    def name(self) -> str:
        return self.path.resolve().name if self.path.is_dir() else self.path.stem

    def open(self, options: ReadOptions) -> RawTable:
        titles, columns = list(self.cells), list(self.cells.values())
        if not (height := len(columns[0]) if columns else 0):
            raise TableError(" ".join([f"{quoted(self.path.name)} gave no rows.", *self.notes[:3]]))

        def blocks() -> Iterator[Block]:
            yield [(0, titles)]
            for start in range(0, height, size := block_rows(len(columns))):
                cells = (_texts(each[start : start + size]) for each in columns)
                yield enumerate(map(list, zip(*cells, strict=True)), start + 1)

        def whole(place: int, as_numbers: bool) -> Cells:
            """Numbers skip the slow way through text, unless one of them has to be refused."""
            cells = columns[place]
            if as_numbers and not (isinstance(cells, list) or any(abs(cells) > MAX_MAGNITUDE)):
                return cells.copy()
            return _texts(cells)

        texts = {place: () for place, cells in enumerate(columns) if isinstance(cells, list)}
        roles = {titles.index(title): role for title, role in self.roles.items()}
        return RawTable(
            blocks,
            height + 1,
            options,
            declared=Declared(titles, 1, texts, roles, line_word="Row"),
            notes=tuple(map(Note, self.notes)),
            column=whole,
            credit=self.credit,
        )


def _texts(cells: Cells) -> list[str]:
    if isinstance(cells, list):
        return cells
    return ["" if np.isnan(cell) else number_text(cell) for cell in cells]

"""What the Python interface adds to datasets and results: HTML for Jupyter, and DataFrames."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.api.notebooks import data_frame, notebook_html
from workbench.api.tables import Table
from workbench.data.reading.formats.frames import Frame
from workbench.data.reading.options import AUTOMATIC, ReadOptions

T = TypeVar("T")
Part = Table | str | list[str]  # a table, a paragraph, or notices


@dataclass(frozen=True, eq=False)
class Caller:
    """How the caller gave the rows: new ones are read that way, and answers go back that way."""

    library: str | None = None
    index: Any = None
    levels: tuple[str, ...] = ()  # the columns that came from the index
    options: ReadOptions = AUTOMATIC

    @classmethod
    def of(cls, frame: Frame, options: ReadOptions = AUTOMATIC) -> Self:
        return cls(frame.library, frame.index, frame.titles[: frame.levels], options)

    def frame(
        self,
        columns: Iterable[tuple[str, Any]],
        library: str | None = None,
        rows: Sequence[int] | slice = slice(None),
    ) -> Any:
        """A DataFrame with a line for each of these `rows` of the caller's."""
        index = None if self.index is None else self.index[rows]
        return data_frame(columns, library or self.library, index)

    def places(self, rows: Any) -> NDArray[Any]:
        """Positions or a mask. pandas' own ways to name rows go by the labels of the index."""
        from narwhals.dependencies import is_pandas_index, is_pandas_series

        if is_pandas_series(rows) and rows.dtype.kind == "b":
            rows = rows.fillna(False).astype(bool)
            if self.index is not None and not self.index.equals(rows.index):
                rows = rows.index[rows]
        if self.index is not None and is_pandas_index(rows):
            if len(unknown := rows.difference(self.index)):
                raise IndexError(f"its index has no {unknown[0]}")
            return np.asarray(self.index.isin(rows))
        return np.asarray(rows, None if np.size(rows) else np.intp)


NO_FRAME = Caller()


class Displayed(ABC):
    """A dataset or result that shows as tables in Jupyter."""

    caller = NO_FRAME

    @abstractmethod
    def parts(self) -> list[Part]: ...

    def _repr_html_(self) -> str:
        return notebook_html(self.parts())

    def to_frame(self, library: str | None = None) -> Any:
        """Its table as a "pandas" or "polars" DataFrame. By default, the kind that went in."""
        table = next(part for part in self.parts() if isinstance(part, Table))
        return table.to_frame(library or self.caller.library)


def recast(value: Any, kind: type[T], **more: Any) -> T:
    """A dataclass as an instance of its subclass or its base, `kind`."""
    base: Any = kind if isinstance(value, kind) else value
    own = {each.name: getattr(value, each.name) for each in fields(base) if each.init}
    return kind(**own | more)

"""A pandas or polars DataFrame, read as the same table would be from a CSV file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.reading.blocks import column_blocks
from workbench.data.reading.cells import cell_text
from workbench.data.reading.options import ReadOptions, TableError
from workbench.data.reading.raw import Declared, RawTable


def is_frame(value: object) -> bool:
    if isinstance(value, np.ndarray | list | tuple | str):
        return False
    import narwhals as nw

    lazy = nw.dependencies.is_polars_lazyframe(value)
    return lazy or nw.dependencies.is_into_dataframe(value)


def title_of(label: object) -> str:
    """A column's label as text. One of several levels has them side by side."""
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(filter(None, (cell_text(str(part)) for part in parts if part is not None)))


def values_of(series: Any) -> list[Any]:
    """The cells of a narwhals series as Python values, with None for every kind of gap."""
    gaps = series.is_null().to_list()
    return [None if gap else value for value, gap in zip(series.to_list(), gaps, strict=True)]


def written(value: object) -> str:
    """A cell as a CSV file would have it."""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None or (isinstance(value, float) and np.isnan(value)) else str(value)


def _texts(series: Any) -> list[str]:
    import narwhals as nw

    if series.dtype == nw.Float32:
        # As a Python float, 0.1 would be 0.10000000149.
        return ["" if text == "nan" else text for text in series.to_numpy().astype(str).tolist()]
    return list(map(written, values_of(series)))


@dataclass(frozen=True, eq=False)
class Frame:
    """A DataFrame's columns, as narwhals series. The named levels of a pandas index come first.

    Attributes:
        titles: One for each column. They may repeat.
        library: "pandas" or "polars", for instance.
        index: That of pandas, or None.
        levels: How many of the columns are from the index.
    """

    name: str
    titles: tuple[str, ...]
    columns: tuple[Any, ...]
    height: int
    library: str
    index: Any = None
    levels: int = 0

    @classmethod
    def of(cls, native: Any, name: str = "DataFrame") -> Self:
        import narwhals as nw

        titles, index, named = None, None, {}
        if nw.dependencies.is_pandas_like_dataframe(native):
            # narwhals refuses labels that repeat.
            titles, index = list(map(title_of, native.columns)), native.index
            named = {
                title: nw.from_native(index.get_level_values(level).to_series(), series_only=True)
                for level, title in enumerate(map(title_of, index.names))
                if title and title not in titles
            }
            native = native.set_axis(range(len(titles)), axis=1)
        frame = nw.from_native(native)
        frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        titles = [*named, *(titles or map(title_of, frame.columns))]
        columns = *named.values(), *frame.iter_columns()
        library = str(frame.implementation)
        return cls(name, tuple(titles), columns, len(frame), library, index, len(named))

    @property
    def own_titles(self) -> tuple[str, ...]:
        return self.titles[self.levels :]

    def renamed(self, titles: Sequence[str]) -> Self:
        return replace(self, titles=(*self.titles[: self.levels], *titles))

    def without(self, titles: Collection[str]) -> Self:
        kept = [place for place, title in enumerate(self.titles) if title not in titles]
        return replace(
            self,
            titles=tuple(self.titles[place] for place in kept),
            columns=tuple(self.columns[place] for place in kept),
            levels=sum(place < self.levels for place in kept),
        )

    def with_categories(self, title: str, texts: Sequence[str | None]) -> Self:
        import narwhals as nw

        series = nw.new_series(title, texts, nw.String, backend=self.columns[0].implementation)
        columns = *self.columns, series.cast(nw.Categorical)
        return replace(self, titles=(*self.titles, title), columns=columns)

    def open(self, options: ReadOptions) -> RawTable:
        import narwhals as nw

        if not self.columns or not self.height:
            raise TableError(f"{self.name} has no {'rows' if self.columns else 'columns'}.")

        texts: dict[int, list[str]] = {
            place: []
            for place, series in enumerate(self.columns)
            if series.dtype in (nw.Categorical, nw.Enum)
        }
        declared = Declared(self.titles, 1, texts, line_word="Row")
        blocks = partial(column_blocks, self.titles, self.columns, _texts)
        return RawTable(blocks, self.height + 1, options, declared=declared, column=self._cells)

    def _cells(self, place: int, as_numbers: bool) -> list[str] | NDArray[np.float64]:
        """Numbers skip the slow way through text, unless one of them has to be refused."""
        import narwhals as nw

        series = self.columns[place]
        if as_numbers and (series.dtype.is_integer() or series.dtype in (nw.Float64, nw.Boolean)):
            numbers = np.array(series.cast(nw.Float64).to_numpy(), np.float64)
            if not (np.abs(numbers) > MAX_MAGNITUDE).any():
                return numbers
        return _texts(series)

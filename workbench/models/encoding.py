"""Turning a dataset's features into one matrix of numbers, in the data's own units."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from workbench.api.arrays import Floats
from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.limits import MAX_CATEGORY_LEVELS

FLAG_LEVELS = "False", "True"


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] | None

    @property
    def indicated(self) -> tuple[str, ...]:
        """The levels that get a 0-or-1 column. Of two levels, one column tells all."""
        levels = self.levels or ()
        return levels[1:] if len(levels) == 2 else levels

    @property
    def column_names(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name}={level}" for level in self.indicated]

    def encode(self, column: Column, out: Floats) -> None:
        """Missing cells, and categories that this feature has never seen, become NaN."""
        if self.levels is None:
            numbers = column.as_numbers()
            if numbers is None:
                raise InputError(f"“{self.name}” holds text, but the model learned it as numbers.")
            out[:, 0] = numbers.values
            return
        text = column.as_text()
        own = {level: code for code, level in enumerate(self.levels)}
        codes = np.array([*(own.get(level, MISSING) for level in text.levels or ()), MISSING])
        codes = codes[text.values]
        out[:] = codes[:, None] == [own[level] for level in self.indicated]
        out[codes == MISSING] = np.nan

    def text(self, cell: object) -> str | None:
        """An array's cell as a category. In an array of floats, 1.0 stands for "1" or "True"."""
        if cell is None or cell != cell:  # Only NaN differs from itself.
            return None
        if isinstance(cell, int | float) and self.levels == FLAG_LEVELS and cell in (0, 1):
            return FLAG_LEVELS[int(cell)]
        is_number = isinstance(cell, float) and str(cell) not in (self.levels or ())
        return str(cell).removesuffix(".0") if is_number else str(cell)

    def decode(self, encoded: Floats) -> Column:
        """The column that `encode` turned into these numbers, none of which is missing."""
        if self.levels is None:
            return Column.of_numbers(self.name, encoded[:, 0])
        codes = encoded[:, 0] > 0.5 if len(self.levels) == 2 else encoded.argmax(axis=1)
        return Column(self.name, codes.astype(np.int32), self.levels)


@dataclass(frozen=True)
class Encoding:
    """A record of which feature goes in which columns of the matrix. It learns nothing."""

    features: tuple[Feature, ...]

    @staticmethod
    def of(data: Dataset) -> "Encoding":
        for column in data.features:
            if column.levels and len(column.levels) > MAX_CATEGORY_LEVELS:
                raise InputError(
                    f"“{column.name}” has {len(column.levels):,} different texts, and a feature "
                    f"may have {MAX_CATEGORY_LEVELS}. Leave it out of the features."
                )
        return _encoding(tuple((column.name, column.levels) for column in data.features))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for feature in self.features for name in feature.column_names)

    @cached_property
    def opposites(self) -> dict[str, str]:
        """By the one column of a feature with two levels: the name that the other's would have."""
        pairs = ((f, f.levels[0]) for f in self.features if f.levels and len(f.levels) == 2)
        return {f.column_names[0]: f"{f.name}={level}" for f, level in pairs}

    @cached_property
    def spans(self) -> dict[Feature, slice]:
        spans, start = {}, 0
        for feature in self.features:
            spans[feature] = slice(start, start + len(feature.column_names))
            start = spans[feature].stop
        return spans

    @cached_property
    def numeric(self) -> dict[str, int]:
        """The matrix column of each feature that holds numbers."""
        return {f.name: span.start for f, span in self.spans.items() if f.levels is None}

    @cached_property
    def categories(self) -> tuple[range, ...]:
        """The matrix columns of each feature that holds text."""
        return tuple(range(span.start, span.stop) for f, span in self.spans.items() if f.levels)

    def encode(self, rows: Dataset | ArrayLike) -> Floats:
        """A dataset's columns are matched by name, and an array's by position."""
        table = self.parse(rows)
        return _encode_dataset(self, table) if isinstance(table, Dataset) else table

    def parse(self, rows: Dataset | ArrayLike) -> Dataset | Floats:
        """An array becomes a dataset if any feature is text."""
        if isinstance(rows, Dataset):
            return rows
        all_numbers = len(self.numeric) == len(self.features)
        try:
            cells = np.atleast_2d(np.asarray(rows, dtype=np.float64 if all_numbers else object))
            if cells.shape[1:] != (len(self.features),):
                raise ValueError(f"its shape is {cells.shape}")
            if all_numbers:
                return cells
            columns = tuple(
                Column.of_numbers(feature.name, values)
                if feature.levels is None
                else Column.of_texts(feature.name, list(map(feature.text, values)))
                for feature, values in zip(self.features, cells.T, strict=True)
            )
        except (TypeError, ValueError) as error:
            names = ", ".join(feature.name for feature in self.features)
            raise InputError(f"X needs one column for each of {names}, but {error}.") from None
        return Dataset("X", columns)


# Edits seldom change the features, and one object keeps what its cached properties worked out.
@lru_cache(maxsize=4)
def _encoding(features: tuple[tuple[str, tuple[str, ...] | None], ...]) -> Encoding:
    return Encoding(tuple(Feature(*each) for each in features))


# Every fold, model and picture of one revision asks for the same matrix.
@lru_cache(maxsize=2)
def _encode_dataset(encoding: Encoding, data: Dataset) -> Floats:
    # Column-major, since it is filled, and mostly read, a column at a time.
    matrix = np.empty((len(data), len(encoding.names)), order="F")
    named = {column.name: column for column in data.columns}  # `column` searches them all.
    for feature, span in encoding.spans.items():
        feature.encode(named.get(feature.name) or data.column(feature.name), matrix[:, span])
    matrix.flags.writeable = False
    return matrix

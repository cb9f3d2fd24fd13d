"""One column of a table: numbers, or text held as codes into a list of levels."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from workbench.data.errors import InputError
from workbench.data.formulas import Formula
from workbench.data.limits import MAX_CATEGORY_LEVELS, MAX_MAGNITUDE
from workbench.data.thumbnails import Thumbnails

Role = Literal["feature", "class", "group", "id", "split", "leak", "ignored"]
Value = float | str | None
MISSING = -1


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number; whole numbers have no point."""
    return repr(float(value)).removesuffix(".0")


def as_number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def sorted_levels(levels: Iterable[str]) -> list[str]:
    """Numbers in order of size, then words in alphabetical order, with "no. 2" before "no. 10"."""
    levels = list(levels)
    # Thousands of levels are ids, whose order matters little and would be slow to refine.
    has_few = len(levels) <= MAX_CATEGORY_LEVELS

    def order(level: str) -> tuple[bool, float, str, str]:
        number, word = as_number(level), level.casefold()
        if has_few:
            word = re.sub(r"\d+", lambda digits: digits[0].zfill(20), word)
        return number is None, number or 0.0, word, level

    return sorted(levels, key=order)


@dataclass(frozen=True, eq=False)
class Column:
    """An immutable column.

    Attributes:
        values: For numbers, float64 with NaN where missing. For text, int32 indexes into `levels`
            with `MISSING` where missing.
        levels: The distinct texts, or None for numbers. A level need not have any rows.
        formula: How its numbers follow from other columns, if they do.
        answered_by: The model whose answers it holds, if any. They are no truth to learn from.
        unit: What its file wrote beside the numbers, such as "cm" or "$".
        thumbnails: A picture for each level, if they name files.
    """

    name: str
    values: NDArray[Any]
    levels: tuple[str, ...] | None = None
    role: Role = "feature"
    formula: Formula | None = None
    answered_by: str = ""
    unit: str = ""
    thumbnails: Thumbnails | None = None

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @classmethod
    def of_numbers(cls, name: str, values: Any, role: Role = "feature") -> Self:
        numbers = np.array(values, dtype=np.float64)
        if (np.abs(numbers) > MAX_MAGNITUDE).any():
            raise InputError(f"“{name}” holds a number beyond the limit of ±{MAX_MAGNITUDE:g}.")
        return cls(name, numbers, None, role)

    @classmethod
    def of_texts(cls, name: str, texts: Sequence[str | None], role: Role = "feature") -> Self:
        levels = sorted_levels({text for text in texts if text is not None})
        codes: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
        codes[None] = MISSING
        values = np.fromiter(map(codes.__getitem__, texts), np.int32, len(texts))
        return cls(name, values, tuple(levels), role)

    @cached_property
    def is_category(self) -> bool:
        """Whether it holds text, or both 0 and 1 and no other number."""
        if not self.is_number:
            return True
        return bool(len(self.values) and are_flags(np.asarray(self.values, float)[:, None])[0])

    @cached_property
    def described(self) -> Self:
        """The column as words should put it: a 1 and a 2 are codes, and neither is "high"."""
        known = self.values[~self.missing]
        if not self.is_number or not len(known):
            return self
        low, high = float(known.min()), float(known.max())
        is_coded = high - low == 1 and low.is_integer() and ((known == low) | (known == high)).all()
        return self.as_text() if is_coded else self

    @property
    def is_number(self) -> bool:
        return self.levels is None

    @property
    def has_thumbnails(self) -> bool:
        return self.thumbnails is not None

    @property
    def missing(self) -> NDArray[np.bool_]:
        missing: NDArray[np.bool_] = (
            np.isnan(self.values) if self.is_number else self.values == MISSING
        )
        return missing

    @cached_property
    def digest(self) -> bytes:
        """A hash of its name and cells."""
        hashed = hashlib.sha256(
            repr((self.name, self.levels, self.formula, self.answered_by)).encode()
        )
        hashed.update(np.ascontiguousarray(self.values).data)
        return hashed.digest()

    def cell(self, row: int) -> Value:
        value = self.values[row]
        if self.levels is None:
            return None if np.isnan(value) else float(value)
        return None if value == MISSING else self.levels[int(value)]

    def text(self, row: int) -> str:
        """A cell as text, empty where it is missing."""
        cell = self.cell(row)
        return number_text(cell) if isinstance(cell, float) else cell or ""

    def with_values(self, values: NDArray[Any]) -> Self:
        return replace(self, values=values.astype(self.values.dtype, copy=False))

    def as_text(self) -> Self:
        """The same cells, with each distinct number as a level."""
        if not self.is_number:
            return self
        distinct, codes = np.unique(self.values, return_inverse=True)
        levels = tuple(number_text(value + 0.0) for value in distinct[~np.isnan(distinct)])
        values = np.where(self.missing, MISSING, codes).astype(np.int32)
        return replace(self, values=values, levels=levels, formula=None)

    def as_numbers(self) -> Self | None:
        """The same cells as numbers, or None if a level is not one."""
        if self.levels is None:
            return self
        numbers = [as_number(level) for level in self.levels]
        if None in numbers:
            return None
        return self.of_numbers(self.name, np.array([*numbers, np.nan])[self.values], self.role)


def are_flags(X: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each column holds both 0 and 1, and no other number."""
    flags: NDArray[np.bool_] = np.isin(X[0], (0, 1)) | np.isnan(X[0])  # One row rules out most.
    zero, one, missing = (suspects := X[:, flags]) == 0, suspects == 1, np.isnan(suspects)
    flags[flags.copy()] = (zero | one | missing).all(axis=0) & zero.any(axis=0) & one.any(axis=0)
    return flags


def plain_numbers(column: Column) -> Column | None:
    """The column as numbers, unless that would lose something, as it would of "01"."""
    for level in column.levels or ():
        number = as_number(level)
        if number is None or abs(number) > MAX_MAGNITUDE or number_text(number) != level:
            return None
    return None if column.levels == () else column.as_numbers()

"""The immutable table that everything else works on."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from itertools import count
from typing import Any, Literal, Self, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.data.column import MISSING, Column, Role, number_text
from workbench.data.errors import InputError
from workbench.data.limits import MAX_CLASSES
from workbench.data.styles import ClassStyle, nth_style
from workbench.data.truth import Truth

Origin = Literal["drawn", "generated", "table"]
T = TypeVar("T")


def new_key() -> str:
    return uuid4().hex


_ROW_ID_BLOCKS = count(step=2**32)


def new_row_ids(size: int) -> NDArray[np.int64]:
    """Ids in a block of their own, which has room for the rows that are appended later."""
    return next(_ROW_ID_BLOCKS) + np.arange(size, dtype=np.int64)


@dataclass(frozen=True)
class Rereading:
    """Another way to read a dataset's file: a button, the fields of `ReadOptions`, and flags."""

    label: str
    options: Mapping[str, Any]
    flags: str


@dataclass(frozen=True)
class ReadBy:
    """The id of a plugin's reader, or "" for whichever fits, and the options that it is given."""

    reader: str = ""
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class NamedRows:
    """The name that the user gave to a cluster, and the `row_ids` that were then in it."""

    name: str
    ids: NDArray[np.int64]


@dataclass(frozen=True)
class AnswerSource:
    """The model behind a dataset's answers: its spec, and the key of the data that it learned."""

    spec: str
    trained_on: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """Named columns of equal length, each with a role. `workbench.data.edits` makes changed copies.

    Attributes:
        columns: At most one has the role `class`, and it holds text. At most one is the `group`.
        origin: Decides what `scale=auto` means, and whether the canvas has equal axes.
        styles: One for each class. Left empty, they are dealt in order.
        notes: What the reader had to decide or leave out, a sentence each.
        credit: Who collected the data, or that it is simulated.
        truth: The densities behind simulated data.
        label_values: The Python value that each class name stands for, when built from arrays.
        class_candidates: The columns that may be the class, likeliest first, while it is in doubt.
        split_copies: Whether rows that are copies of each other may fall on both sides of a split.
        rereadings: For some of the notes, the way to undo what they tell of. They are not saved.
        key: Identifies the dataset through its edits.
        row_ids: Identify the rows through edits, in rising order. They are not saved.
        named_rows: The names given to clusters, the latest last.
        answer_source: Where its classes came from, if it is `answered_by` a model.
        read_by: How a reader made its rows, so that new files can be read the same way.
        revision: Differs for every `Dataset` object, so that a worker is sent it only once.
    """

    name: str
    columns: tuple[Column, ...]
    origin: Origin = "table"
    styles: tuple[ClassStyle, ...] = ()
    notes: tuple[str, ...] = ()
    credit: str = ""
    truth: Truth | None = None
    label_values: Mapping[str, Any] = field(default_factory=dict, repr=False)
    class_candidates: tuple[str, ...] = ()
    split_copies: bool = False
    rereadings: Mapping[str, Rereading] = field(default_factory=dict, repr=False)
    key: str = field(default_factory=new_key, repr=False)
    row_ids: NDArray[np.int64] = field(default_factory=lambda: new_row_ids(0), repr=False)
    named_rows: tuple[NamedRows, ...] = field(default=(), repr=False)
    answer_source: AnswerSource | None = field(default=None, repr=False)
    read_by: ReadBy | None = field(default=None, repr=False)
    revision: str = field(default_factory=new_key, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.target and len(self.classes) > MAX_CLASSES:
            raise InputError(
                f"“{self.target.name}” has {len(self.classes):,} different values, and the limit "
                f"is {MAX_CLASSES} classes. Choose another class column."
            )
        if len(self.row_ids) != len(self):
            object.__setattr__(self, "row_ids", new_row_ids(len(self)))
        if len(self.styles) != len(self.classes):
            object.__setattr__(self, "styles", tuple(map(nth_style, range(len(self.classes)))))

    @classmethod
    def from_arrays(
        cls,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        features: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
        name: str = "Arrays",
        origin: Origin = "table",
        split_copies: bool = False,
    ) -> Self:
        """A dataset of numbers `X` (rows × features) and classes `y`. NaN and None are missing.

        `classes` gives their order, which decides folds and ties. By default they are sorted.
        """
        try:
            numbers = np.asarray(X, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"X must hold numbers: {error}.") from None
        if numbers.ndim == 1:
            numbers = numbers[:, None]
        if numbers.ndim != 2:
            raise InputError(f"X must be rows × features, but its shape is {numbers.shape}.")
        names = features or [f"x{index + 1}" for index in range(numbers.shape[1])]
        if not len(names) == len(set(names)) == numbers.shape[1] or "class" in names:
            raise InputError(f"X needs {numbers.shape[1]} different names, other than “class”.")
        columns = tuple(map(Column.of_numbers, names, numbers.T))
        if y is None:
            return cls(name, columns, origin)
        if np.shape(y) != (len(numbers),):
            raise InputError(f"X has {len(numbers)} rows, but y has the shape {np.shape(y)}.")
        labels = np.asarray(y, dtype=object).tolist()
        listed = [] if classes is None else np.asarray(classes, dtype=object).tolist()
        texts = {label: _label_text(label) for label in {*labels, *listed}}
        target = Column.of_texts("class", [texts[label] for label in labels], "class")
        if classes is not None:
            target = _in_order(target, [texts[label] or "" for label in listed])
        values = {text: label for label, text in texts.items() if text is not None}
        return cls(name, (*columns, target), origin, label_values=values, split_copies=split_copies)

    @classmethod
    def empty_drawing(cls) -> Self:
        target = Column("class", np.empty(0, np.int32), ("Class 1", "Class 2"), "class")
        x, y = (Column.of_numbers(name, []) for name in "xy")
        return cls("Drawing", (x, y, target), "drawn")

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __bool__(self) -> bool:
        return True

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def find_column(self, name: str) -> Column | None:
        return self._by_name.get(name)

    def column(self, name: str) -> Column:
        if column := self.find_column(name):
            return column
        names = ", ".join(column.name for column in self.columns[:30])
        raise InputError(f"{self.name} has no column “{name}”. Its columns are {names}.")

    @cached_property
    def fingerprint(self) -> Hashable:
        """A value that two datasets share if every model would learn the same from both."""
        used = (*self.features, self.target, self.group)
        digests = (column and column.digest for column in used)
        return self.origin, self.truth and self.truth.digest, self.split_copies, *digests

    @cached_property
    def contents(self) -> Hashable:
        """A value that two datasets share if a project would save the same of both."""
        columns = tuple((column.digest, column.role, column.unit) for column in self.columns)
        named = tuple((n.name, np.isin(self.row_ids, n.ids).tobytes()) for n in self.named_rows)
        about = self.key, self.name, self.origin, self.styles, self.notes, self.credit, self.truth
        return *about, self.answer_source, self.class_candidates, self.split_copies, columns, named

    def find_rows(self, ids: NDArray[np.int64]) -> NDArray[np.intp]:
        """Where each of these `row_ids` is now, or -1 if that row is gone."""
        rows = np.searchsorted(self.row_ids, ids)
        return np.where(np.append(self.row_ids, -1)[rows] == ids, rows, -1)

    def _having(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == role)

    @cached_property
    def features(self) -> tuple[Column, ...]:
        return self._having("feature")

    @cached_property
    def target(self) -> Column | None:
        return next(iter(self._having("class")), None)

    @cached_property
    def group(self) -> Column | None:
        return next(iter(self._having("group")), None)

    @cached_property
    def pictured(self) -> Column | None:
        """The column that has the rows' thumbnails."""
        return next((column for column in self.columns if column.thumbnails), None)

    def thumbnail(self, row: int) -> bytes | None:
        column = self.pictured
        if not column or not column.thumbnails:
            return None
        return column.thumbnails.jpegs.get(column.text(row))

    @property
    def answered_by(self) -> str:
        """The model whose answers stand as the classes, if they are not real ones."""
        return self.target.answered_by if self.target else ""

    @property
    def classes(self) -> tuple[str, ...]:
        """Every class's name, including those that have no rows at present."""
        target = self.target
        return (target.levels or ()) if target else ()

    @property
    def codes(self) -> NDArray[np.int32]:
        """Each row's index into `classes`, or `MISSING` for an unlabelled row."""
        target = self.target
        return target.values if target else np.full(len(self), MISSING, np.int32)

    @property
    def class_counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes + 1, minlength=len(self.classes) + 1)[1:]


def once_per_dataset(function: Callable[[Dataset], T]) -> Callable[[Dataset], T]:
    """A cache that does not keep its datasets alive."""
    results: WeakKeyDictionary[Dataset, T] = WeakKeyDictionary()

    @wraps(function)
    def cached(data: Dataset) -> T:
        if data not in results:
            results[data] = function(data)
        return results[data]

    return cached


def _in_order(target: Column, classes: list[str]) -> Column:
    levels = target.levels or ()
    if "" in classes or len(set(classes)) < len(classes) or not set(levels) <= set(classes):
        raise InputError("The classes must name every label in y, once each.")
    codes = np.array([*map(classes.index, levels), MISSING], np.int32)
    return Column(target.name, codes[target.values], tuple(classes), "class")


def _label_text(label: Any) -> str | None:
    if isinstance(label, float):
        return None if np.isnan(label) else number_text(label)
    return None if label is None else str(label)

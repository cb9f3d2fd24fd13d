"""Columns that say which row, subject or split a row is, and nothing about it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.data.column import MISSING, Column

_ID_WORD = re.compile(r"(row|uu|gu)?id(x|num|no|nr)?")
_TIME_WORDS = frozenset({"timestamp", "date"})
_NUMBERING = re.compile(r"|row( ?names?)?|index|obs|case|sample|unnamed 0|(.* )?(no|nr|num|number)")
_SUBJECT = re.compile(
    r"(subject|speaker|patient|participant|person|user)( ?(id|no|nr|num|number))?"
)
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?[- ][^\W\d]{3,9}[- ]\d{2,4}|[^\W\d]{3,9} \d\d?, \d{4})([ T]\d.*)?|\d\d?:\d\d(:\d\d)?"
)
_PART = r"(train|test|valid)(ing|ation)?|val|dev|hold ?out"
_FLAG = re.compile(rf"(is|in) ?({_PART})( set)?|({_PART}) (set|flag|split)|train( test)?|test")
_FOLD = re.compile(r"(cv |k ?)fold|(cv |k ?)?fold (id|no|nr|number)|split")
_MOST_FOLDS = 20
_ENOUGH_ROWS = 20
_MANY_STEPS = 100
_LAST_PART = re.compile(r"[-_./ ][^-_./ ]*$")


def words(name: str) -> list[str]:
    """ "PassengerId" and "passenger_id" alike give passenger, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def phrase(name: str) -> str:
    return " ".join(words(name))


def known(column: Column) -> NDArray[Any]:
    """The cells that are not missing."""
    return column.values[~column.missing]


def distinct(column: Column) -> int:
    return len(np.unique(known(column)) if column.levels is None else column.levels)


def is_whole(column: Column) -> bool:
    values = column.values
    return column.is_number and not (values[:100] % 1 > 0).any() and not (values % 1 > 0).any()


def is_axis(column: Column, columns: Sequence[Column]) -> bool:
    """Whether it is x or y of a saved drawing, which needs both whatever they hold."""
    names = {each.name.casefold() for each in columns} if len(columns) <= 3 else set()
    return column.is_number and column.name.casefold() in names & {"x", "y"} and "x" in names


def names_subjects(column: Column) -> bool:
    return bool(_SUBJECT.fullmatch(phrase(column.name)))


def subjects_in(column: Column) -> Column:
    """The column, or if its texts all differ, their stems: S01_a and S01_b both give S01."""
    levels = column.levels
    if not levels or len(levels) < np.count_nonzero(~column.missing):
        return column
    stems = Column.of_texts(column.name, [_LAST_PART.sub("", level) for level in levels])
    if not 1 < len(stems.levels or ()) <= len(levels) / 2:
        return column
    return replace(
        column,
        values=np.append(stems.values, np.int32(MISSING))[column.values],
        levels=stems.levels,
    )


def is_key(column: Column, columns: Sequence[Column]) -> bool:
    """Whether it is an id by its name or its codes, so that equal cells mean one subject."""
    if column.is_number and not is_whole(column):
        return False
    name = words(column.name)
    if names_subjects(column) or any(map(_ID_WORD.fullmatch, name[:1] + name[-1:])):
        return True
    if column.levels is not None:
        # Such as P001, P002, …
        stems = {level.rstrip("0123456789_- ") for level in column.levels[:100]}
        is_coded = len(column.levels) >= _ENOUGH_ROWS and len(stems) == 1 and min(stems).isalpha()
        return is_coded and column.name == columns[0].name
    if column.name == columns[0].name and _numbers_subjects(column, columns[1:]):
        return True
    if not _opens_unnamed(column, columns) or len(values := known(column)) < _ENOUGH_ROWS:
        return False
    # Amounts of six digits are mostly round.
    is_long = np.median(values) >= 1e5 and (values % 10 == 0).mean() < 0.5
    return bool(is_long and distinct(column) > 0.8 * len(values))


def _numbers_subjects(column: Column, others: Sequence[Column]) -> bool:
    """Whether it goes 1, 1, 1, 2, 2, …, and another column holds a trait of each such run.

    A sorted measurement can go like that too, but what it settles rises or falls with it.
    """
    steps = np.diff(column.values)
    is_counting = column.values[0] in (0, 1) and ((steps == 0) | (steps == 1)).all()
    if not is_counting or not _ENOUGH_ROWS <= steps.sum() <= len(steps) / 2:
        return False
    changes = (np.nan_to_num(np.diff(other.values)) for other in others)
    traits = (each for each in changes if not each[steps == 0].any())
    return any(min((each > 0).sum(), (each < 0).sum()) > steps.sum() / 8 for each in traits)


def is_id(column: Column, columns: Sequence[Column]) -> bool:
    if column.is_number and not is_whole(column):
        return False
    name, values = words(column.name), known(column)
    if not len(values):
        return False
    has_digits = column.levels is None or re.search(r"\d", "".join(column.levels[:100]))
    if is_key(column, columns) or (has_digits and _TIME_WORDS.intersection(name[:1] + name[-1:])):
        return True
    if column.levels is not None:
        dates = all(map(_DATE.fullmatch, column.levels[:100]))
        count, rows = len(column.levels), len(values)
        return dates or count == rows >= 5 or (count > 20 and count * 2 > rows)
    return not is_axis(column, columns) and _numbers_rows(column, columns)


def _opens_unnamed(column: Column, columns: Sequence[Column]) -> bool:
    """Whether it is the first column of a table with no header, and holds numbers."""
    is_first = column.name == columns[0].name == "x1" and len(columns) > 2
    return is_first and column.is_number and columns[-1].name == f"x{len(columns)}"


def _numbers_rows(column: Column, columns: Sequence[Column]) -> bool:
    values, is_unnamed = known(column), _opens_unnamed(column, columns)
    rows, is_numbering = len(values), bool(_NUMBERING.fullmatch(phrase(column.name)))
    steps = np.diff(values)
    # A count that starts again for each batch. Hours and days do that too, but have names.
    is_counting = rows >= _ENOUGH_ROWS and (steps == 1).mean() > 0.8
    if (is_numbering or is_unnamed) and is_counting and distinct(column) >= _ENOUGH_ROWS:
        return True
    if np.ptp(values) < rows - 1 or distinct(column) < rows:
        return False
    if is_numbering:
        return True
    if rows < (8 if len(columns) > 3 else _ENOUGH_ROWS) or len(columns) == 1:
        return False
    gaps = np.diff(np.sort(values))
    # Doses and hours go up in equal steps too, but there are fewer of them, or they repeat.
    if gaps.max() == 1 or (rows >= _MANY_STEPS and not np.ptp(gaps)):
        return True
    if rows < _ENOUGH_ROWS:
        return False
    # Measurements this close together would have tied about 1/gap times at each gap.
    if np.ptp(gaps) and (1 / gaps).sum() > 15 and (1 / gaps).mean() > 0.5:
        return True
    # A sorted measurement thins out towards its ends, and serial numbers do not.
    tenth = rows // 10
    is_even = max(gaps[:tenth].mean(), gaps[-tenth:].mean()) < 3 * gaps[tenth:-tenth].mean()
    is_serial = values.min() >= max(1e4, 10 * np.ptp(values))
    has_gaps = np.ptp(gaps) > 0 and (column.name == columns[0].name or rows >= _MANY_STEPS)
    is_sorted = (steps > 0).all() or (steps < 0).all()
    return bool(is_sorted and is_even and (is_unnamed or is_serial or has_gaps))


def is_split_flag(column: Column) -> bool:
    """Whether it says which rows somebody trained on and which they tested on."""
    if column.levels and 2 <= len(column.levels) <= 4:
        parts = [phrase(level).removesuffix(" set") for level in column.levels]
        has_training = any(part.startswith("train") for part in parts)
        if has_training and all(re.fullmatch(rf"(\w+ )?({_PART})", part) for part in parts):
            return True
    name = phrase(column.name)
    is_fold = _FOLD.fullmatch(name) or (name == "fold" and is_whole(column))
    most = 2 if _FLAG.fullmatch(name) else _MOST_FOLDS if is_fold else 0
    return bool(most) and 2 <= distinct(column) <= most

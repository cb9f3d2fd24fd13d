"""Which column is the class, and which must not be features."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.column import Column, Role
from workbench.data.limits import MAX_CATEGORY_LEVELS, MAX_CLASSES
from workbench.data.reading.options import quoted

# In order of preference.
_CLASS_NAMES = (
    *("class", "classes", "target", "label", "labels", "species", "diagnosis", "outcome"),
    *("klasse", "classe", "clase", "variety", "cultivar", "survived", "churn"),
)
_ID_WORDS = frozenset({"id", "uuid", "guid", "idx", "rowid", "rownames", "timestamp", "date"})
_ID_NAMES = frozenset({"", "row", "index", "no", "nr", "obs", "case", "sample", "unnamed 0"})
_SUBJECT_NAMES = frozenset({"subject", "speaker", "patient", "participant", "person", "user"})
_REMARK_NAMES = frozenset({"note", "comment", "remark", "description"})
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?([-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?[- ][^\W\d]{3,9}[- ]\d{2,4}|[^\W\d]{3,9} \d\d?, \d{4})([ T]\d.*)?|\d\d?:\d\d(:\d\d)?"
)
_FEW_NUMBERS = 30


def _words(name: str) -> list[str]:
    """ "PassengerId" and "passenger_id" alike give passenger, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_class_name(name: str) -> bool:
    return " ".join(_words(name)).removesuffix(" label").removesuffix(" name") in _CLASS_NAMES


def _present(column: Column) -> int:
    return len(column.values) - int(column.missing.sum())


def _distinct(column: Column) -> int:
    if column.levels is not None:
        return len(column.levels)
    return len(np.unique(column.values[~column.missing]))


def _is_whole(column: Column) -> bool:
    values = column.values
    return column.is_number and not (values[:100] % 1 > 0).any() and not (values % 1 > 0).any()


def _names_subjects(column: Column) -> bool:
    return " ".join(_words(column.name)).removesuffix(" id") in _SUBJECT_NAMES


def _is_remarks(column: Column) -> bool:
    return not column.is_number and " ".join(_words(column.name)).removesuffix("s") in _REMARK_NAMES


def _is_id(column: Column, width: int) -> bool:
    words, rows = _words(column.name), _present(column)
    if not rows or (column.is_number and not _is_whole(column)):
        return False
    if _ID_WORDS.intersection(words[:1] + words[-1:]) or _names_subjects(column):
        return True
    if column.levels is not None:
        dates = all(map(_DATE.fullmatch, column.levels[:100]))
        distinct = len(column.levels)
        return dates or distinct == rows >= 5 or (distinct > 20 and distinct * 2 > rows)
    numbering = " ".join(words) in _ID_NAMES or words[-1:] in (["no"], ["nr"], ["number"])
    if numbering and _distinct(column) == rows:
        return True
    # A few points on a grid count up by chance, and a drawing needs its axes.
    if words in (["x"], ["y"]) and width <= 3:
        return False
    if rows < (8 if width > 3 else 20) or width == 1:
        return False
    return bool(np.ptp(column.values) == rows - 1) and _distinct(column) == rows


def _named_class(columns: Sequence[Column]) -> Column | None:
    def rank(column: Column) -> tuple[int, int]:
        words = _words(column.name)
        return _CLASS_NAMES.index(words[0]), len(words)

    for column in sorted((c for c in reversed(columns) if is_class_name(c.name)), key=rank):
        distinct = _distinct(column)
        measured = column.is_number and not _is_whole(column) and distinct > 10
        repeats = distinct <= _FEW_NUMBERS or distinct < _present(column)
        if not measured and repeats and (distinct <= MAX_CLASSES or not column.is_number):
            return column
    return None


def _likely_class(columns: Sequence[Column], taken: Collection[str]) -> Column | None:
    """The last text column with few levels, or else a last column of few whole numbers."""
    if len(columns) < 2:
        return None
    last, names = columns[-1], [column.name.casefold() for column in columns]
    numbered = _is_whole(last) and 2 <= _distinct(last) <= min(_FEW_NUMBERS, _present(last) / 2)
    numbered = numbered and last.name not in taken
    if names[-1] == "y":  # an axis beside x, and otherwise the usual name of the answer
        numbered = numbered and "x" not in names
        if numbered:
            return last
    texts = (
        column
        for column in reversed(columns)
        if 2 <= len(column.levels or ()) <= MAX_CLASSES and column.name not in taken
    )
    return next(texts, last if numbered else None)


@dataclass(frozen=True)
class Roles:
    """Each column's role, notes on the guesses, and the columns that may be the class."""

    by_name: dict[str, Role]
    notes: list[str]
    candidates: tuple[str, ...] = ()


def guess_roles(
    columns: Sequence[Column],
    target: str | None,
    features: Collection[str] | None,
    group: str | None,
    declared: Mapping[str, Role],
) -> Roles:
    """Roles that the user gives stand, and then those that the file itself has `declared`."""
    roles: dict[str, Role] = dict.fromkeys(features or (), "feature")
    notes = []
    if group:
        roles[group] = "group"
    if target is None and (named := _named_class([c for c in columns if c.name not in roles])):
        target = named.name
    if target:
        roles[target] = "class"
    for column in columns:
        if column.name not in roles and _is_id(column, len(columns)):
            roles[column.name] = "id"
            # Rows of one person on both sides of a split would make the errors far too low.
            is_shared = _names_subjects(column) and 2 <= _distinct(column) < _present(column)
            if group is None and is_shared:
                group, roles[column.name] = column.name, "group"
    if target is None:
        usable = [c for c in columns if roles.get(c.name) in (None, "feature") and not _unusable(c)]
        if likely := _likely_class(usable, roles):
            roles[likely.name] = "class"
            notes.append(f"{quoted(likely.name)} is taken as the class column.")
    for column in columns:
        if column.name not in roles:
            reason = None if features is not None else _unusable(column)
            roles[column.name] = "feature" if features is None and not reason else "ignored"
            if reason:
                notes.append(f"{quoted(column.name)} is left out of the features: {reason}.")
    return Roles(roles, notes)


def _unusable(column: Column) -> str | None:
    if not _present(column):
        return "it is empty"
    if _is_remarks(column):
        return "it holds remarks"
    if column.levels and len(column.levels) > MAX_CATEGORY_LEVELS:
        return f"it has more than the limit of {MAX_CATEGORY_LEVELS} categories"
    return None

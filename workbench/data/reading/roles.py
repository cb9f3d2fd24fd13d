"""Which column is the class, or which ones it may be, and the roles of the rest."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.column import Column, Role
from workbench.data.edits import taken_as_class
from workbench.data.leaks.answers import recodes
from workbench.data.leaks.ids import distinct, is_whole, known, phrase, words
from workbench.data.leaks.lookalikes import guard_labels
from workbench.data.leaks.roles import guarded, own_role, why_unusable
from workbench.data.limits import MAX_CLASSES
from workbench.data.reading.options import quoted

# The second kind also name ordinary features: a ticket has a class, and a patient a diagnosis.
_ANSWER_NAMES = ("target", "label", "labels", "outcome", "survived", "churn")
_KIND_NAMES = (
    *("class", "classes", "klasse", "classe", "clase"),
    *("species", "diagnosis", "variety", "cultivar"),
)
_FEW_NUMBERS = 30
_FEW_CODES = 10
_MOST_CANDIDATES = 40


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
    given: dict[str, Role] = dict.fromkeys(features or (), "feature")
    given |= {group: "group"} if group else {}
    given |= {target: "class"} if target else {}
    overruled = {"class": target, "group": group, "feature": features}
    given = {n: role for n, role in declared.items() if overruled.get(role) is None} | given

    def with_role(column: Column) -> Column:
        role = given.get(column.name) or own_role(column, columns)
        return column if role == column.role else replace(column, role=role)

    cast = list(map(with_role, columns))
    notes: list[str] = []
    candidates: tuple[str, ...] = ()
    if target is None and "class" not in given.values():
        found, is_sure = _class_candidates(cast, given)
        cast = [replace(c, role="class") if found and c is found[0] else c for c in cast]
        candidates = () if is_sure else tuple(column.name for column in found)
        if found and len(candidates) < 2 and not is_class_name(found[0].name):
            notes.append(taken_as_class(found[0].name))
    roles: dict[str, Role] = {}
    for column in guarded(cast, given, may_group=group is None):
        is_guessed = column.name not in given
        is_unwanted = features is not None and is_guessed and column.role == "feature"
        roles[column.name] = "ignored" if is_unwanted else column.role
        if features is None and is_guessed and column.role == "ignored":
            reason = why_unusable(column)
            notes.append(f"{quoted(column.name)} is left out of the features: {reason}.")
    labels = [name for name, role in declared.items() if role == roles[name] == "id"]
    cast = [replace(column, role=roles[column.name]) for column in cast] if labels else []
    guards, cautions = guard_labels(cast, labels, may_group=group is None)
    return Roles(roles | guards, [*notes, *cautions], candidates)


def _bare(name: str) -> str:
    return phrase(name).removesuffix(" label").removesuffix(" name")


def is_class_name(name: str) -> bool:
    return _bare(name) in _ANSWER_NAMES + _KIND_NAMES


@dataclass(frozen=True)
class _Candidate:
    """A column that could be the class. The higher its `score`, the likelier.

    Attributes:
        is_weak: It raises no doubt, but is offered if others do.
        is_convincing: With no rival, it needs no confirming.
    """

    column: Column
    score: float
    is_named: bool
    is_first: bool
    is_last: bool
    is_weak: bool
    is_convincing: bool

    def outranks(self, rival: "_Candidate") -> bool:
        """Whether its name leaves no doubt in spite of the rival."""
        if not self.is_named or rival.is_named:
            return False
        # Amid the features, "target" may be an audience, if a yes or no closes the table.
        is_amid = not (self.is_first or self.is_last) and distinct(self.column) > 2
        if is_amid and rival.is_last and distinct(rival.column) == 2:
            return False
        is_plain = self.is_last or _bare(self.column.name) not in _KIND_NAMES
        return is_plain or (self.is_first and not rival.is_last)


def _class_candidates(
    columns: Sequence[Column], given: Collection[str]
) -> tuple[list[Column], bool]:
    """The columns that may be the class, likeliest first, and whether the first surely is."""
    table = _Table(columns)
    weighed = (table.weigh(column) for column in columns if column.name not in given)
    found = sorted(filter(None, weighed), key=lambda each: (each.is_weak, -each.score))
    if not found or found[0].is_weak:
        return [], False
    best, *others = found[:_MOST_CANDIDATES]
    # The same classes under other names are no second answer.
    rivals = (c for c in others if not c.is_weak and not recodes(c.column, best.column))
    if all(map(best.outranks, rivals)) and (best.is_convincing or best.is_last or not others):
        return [best.column], best.is_convincing
    return [each.column for each in (best, *others)], False


class _Table:
    """What the columns around a candidate say about it."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._usable = [column for column in columns if column.role == "feature"]
        self._end = columns[-1]
        self._has_x = any(column.name.casefold() == "x" for column in columns)
        self._has_names = not all(re.fullmatch(r"x\d+", column.name) for column in columns)
        self._stems = Counter(_stem(column.name) for column in columns)
        self._level_sets = Counter(column.levels for column in columns)
        # A target that is a measurement means that the table was not made for classes at all.
        self._has_target = any(_bare(column.name) in _ANSWER_NAMES for column in self._usable)

    def weigh(self, column: Column) -> _Candidate | None:
        if is_class_name(column.name) and _can_be_named_class(column):
            is_named = True
        elif len(self._usable) < 2 or not self._may_be_class(column):
            return None
        else:
            is_named = column.name.casefold() == "y" and not self._has_x
        usable, count = self._usable or [column], distinct(column)
        is_first, is_last = column is usable[0], column is usable[-1] or column is self._end
        # One of a series, such as V1 to V16, is a feature like the others.
        is_serial = self._has_names and self._stems[_stem(column.name)] > 2
        is_coded = column.is_number and _are_codes(column)
        is_sorted = int(np.count_nonzero(np.diff(known(column)))) < count <= _FEW_CODES
        # Counts and ratings are codes too, but a table is seldom sorted by one.
        closes_unnamed = is_last and not self._has_names and count <= _FEW_CODES
        is_label = (
            not column.is_number or count == 2 or (is_coded and (is_sorted or closes_unnamed))
        )
        is_rating = is_coded and count <= _FEW_CODES and self._has_names
        is_weak = not (is_named or is_last or (is_first and is_coded))
        if not column.is_number or (not is_serial and (is_label or is_rating)):
            is_weak = False
        if is_weak and count > _FEW_CODES:
            return None
        score = (
            10 * is_named
            + 3 * bool(set(words(column.name)) & {*_ANSWER_NAMES, *_KIND_NAMES})
            + (4 if count == 2 else 2.5 if is_label and count <= _FEW_NUMBERS else is_coded)
            + (3 if is_last else 2 if is_first else 0.5 * (column is usable[:2][-1]))
            - 2 * is_serial
            - 0.75 * (not column.is_number and self._level_sets[column.levels] > 3)
            - 1 * bool(column.missing.any())
            - 2 * (column.role != "feature")
        )
        # Tables of people often open with their sex, so coming first is not enough.
        opens = is_first and (is_sorted or not self._has_names)
        opens = opens and (not column.is_number or len(column.values) >= _FEW_NUMBERS)
        is_placed = (opens or is_last) and column.role == "feature" and not self._has_target
        is_convincing = is_named or (is_label and is_placed)
        is_last = is_last and not is_serial
        return _Candidate(column, score, is_named, is_first, is_last, is_weak, is_convincing)

    def _may_be_class(self, column: Column) -> bool:
        if column.role != "feature":
            # "class_id" may hold the class, and a last column called "test" a test's result.
            is_hinted = is_class_name(phrase(column.name).removesuffix(" id"))
            is_closing = column is self._end and column.role in ("id", "split")
            is_open = phrase(column.name) == "test" or words(column.name)[1:] == ["id"]
            if not (is_hinted or (is_closing and is_open)):
                return False
        if column.levels is not None:
            return 2 <= len(column.levels) <= MAX_CLASSES
        if not is_whole(column) or (column.name.casefold() == "y" and self._has_x):
            return False
        return 2 <= distinct(column) <= min(_FEW_NUMBERS, len(known(column)) / 2)


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _are_codes(column: Column) -> bool:
    """Two numbers, or nearly all of those that start at -1, 0 or 1."""
    values = np.unique(known(column))
    return len(values) == 2 or (
        len(values) > 2 and abs(values[0]) <= 1 and np.ptp(values) <= len(values)
    )


def _can_be_named_class(column: Column) -> bool:
    count = distinct(column)
    is_measured = column.is_number and not is_whole(column) and count > 10
    repeats = count <= _FEW_NUMBERS or count < len(known(column))
    return not is_measured and repeats and (count <= MAX_CLASSES or not column.is_number)

"""The roles that follow from what columns hold, once the class is known."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.data.column import Column, Role
from workbench.data.leaks.answers import has_one_class_each, marks_sittings, marks_subjects, recodes
from workbench.data.leaks.ids import (
    distinct,
    is_axis,
    is_id,
    is_key,
    is_split_flag,
    known,
    names_subjects,
    phrase,
    subjects_in,
)
from workbench.data.limits import MAX_CATEGORY_LEVELS

_REMARK_NAMES = frozenset({"note", "comment", "remark", "description"})
_ENOUGH_GROUPS = 10
_MARKS = marks_subjects, marks_sittings


def why_unusable(column: Column) -> str | None:
    if column.missing.all():
        return "it is empty"
    if not column.is_number and phrase(column.name).removesuffix("s") in _REMARK_NAMES:
        return "it holds remarks"
    if column.levels and len(column.levels) > MAX_CATEGORY_LEVELS:
        return f"it has more than the limit of {MAX_CATEGORY_LEVELS} categories"
    return None


def own_role(column: Column, columns: Sequence[Column]) -> Role:
    """Its role if it is neither the class nor the group, and tells nothing about the class."""
    if is_split_flag(column):
        return "split"
    if is_id(column, columns):
        return "id"
    return "ignored" if why_unusable(column) else "feature"


def guarded(
    columns: Sequence[Column], given: Collection[str] = (), may_group: bool = True
) -> tuple[Column, ...]:
    """With the class's recodings and subjects out of the features. Roles that are `given` stand."""
    target = next((column.as_text() for column in columns if column.role == "class"), None)
    roles: dict[str, Role] = {}
    keys = []
    for column in columns:
        name, role = column.name, column.role
        if name in given or role not in ("feature", "id", "ignored") or is_axis(column, columns):
            continue
        # Text with too many levels for a feature may still name subjects. A counter does not.
        may_mark = role == "feature" or not column.is_number
        if target and role != "ignored" and recodes(column, target):
            roles[name] = "leak"
        elif role == "id" and target and _hides_subjects(column, target, columns):
            keys.append(subjects_in(column))
        elif role == "id" and is_key(column, columns):
            keys.append(column)
        elif target and may_mark and any(marks(column, target, columns) for marks in _MARKS):
            keys.append(column)
            roles[name] = "id"
    if all(roles.get(column.name) == "leak" for column in columns if column.role == "feature"):
        roles = {}  # With nothing else to learn from, the task is just easy.
    repeating = [column for column in keys if _can_group(column, target)]
    if repeating and may_group and all(column.role != "group" for column in columns):
        roles[min(repeating, key=_group_rank).name] = "group"
    return tuple(replace(c, role=roles[c.name]) if c.name in roles else c for c in columns)


def _hides_subjects(column: Column, target: Column, columns: Sequence[Column]) -> bool:
    stems = subjects_in(column)
    return stems is not column and marks_subjects(stems, target, columns)


def _can_group(column: Column, target: Column | None) -> bool:
    rows, count = len(known(column)), distinct(column)
    # Rows with no id would make one large group, so there must be few.
    if not 2 <= count < rows or rows < 0.8 * len(column.values):
        return False
    # A few shops or regions are no subjects, unless knowing which one settles the class.
    is_few = count < _ENOUGH_GROUPS and rows > count * _ENOUGH_GROUPS and not names_subjects(column)
    return not is_few or bool(target and has_one_class_each(column, target))


def _group_rank(column: Column) -> tuple[bool, bool, int, str]:
    """People first, and then the largest groups that are still enough to fill the folds."""
    count = distinct(column)
    is_few = count < _ENOUGH_GROUPS
    return not names_subjects(column), is_few, -count if is_few else count, column.name

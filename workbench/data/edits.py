"""Changed copies of a dataset. Columns that an edit leaves alone are shared with the original."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.data.column import MISSING, Column, Role
from workbench.data.dataset import Dataset, new_key
from workbench.data.errors import InputError
from workbench.data.leaks.roles import guarded, own_role
from workbench.data.limits import MAX_CATEGORY_LEVELS
from workbench.data.styles import cluster_style, unused_style

RowIndexes = NDArray[np.intp]


def unique_name(wanted: str, taken: Sequence[str]) -> str:
    """`wanted`, or "wanted 2", "wanted 3", … if that is taken."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} {number}"
    return name


def with_column(data: Dataset, column: Column) -> Dataset:
    """Replace the column of the same name, or add a new one."""
    if all(old.name != column.name for old in data.columns):
        return replace(data, columns=(*data.columns, column))
    columns = tuple(column if old.name == column.name else old for old in data.columns)
    return replace(data, columns=columns)


def rename_column(data: Dataset, old: str, name: str) -> Dataset:
    name, column = name.strip(), data.column(old)
    if name == old:
        return data
    if not name:
        raise InputError("A column needs a name.")
    if any(other.name == name for other in data.columns):
        raise InputError(f"There is already a column called “{name}”.")

    def renamed(other: Column) -> Column:
        if other.formula and old in other.formula.operands:
            operands = tuple(name if each == old else each for each in other.formula.operands)
            return replace(other, formula=replace(other.formula, operands=operands))
        return replace(other, name=name) if other is column else other

    columns = tuple(map(renamed, data.columns))
    truth = data.truth and replace(
        data.truth, features=tuple(name if each == old else each for each in data.truth.features)
    )
    candidates = tuple(name if each == old else each for each in data.class_candidates)
    return replace(data, columns=columns, truth=truth, class_candidates=candidates)


def take_rows(data: Dataset, rows: RowIndexes | NDArray[np.bool_]) -> Dataset:
    """`rows` are in rising order."""
    columns = tuple(column.with_values(column.values[rows]) for column in data.columns)
    return replace(data, columns=columns, row_ids=data.row_ids[rows])


def sample_rows(data: Dataset, size: int) -> Dataset:
    """A new dataset of at most `size` rows, drawn at random and kept in their order."""
    rows = np.sort(np.random.default_rng(0).permutation(len(data))[:size])
    note = f"This is a random sample of {len(rows):,} of the {len(data):,} rows."
    return replace(take_rows(data, rows), notes=(*data.notes, note), key=new_key())


def remove_rows(data: Dataset, rows: RowIndexes) -> Dataset:
    keep = np.ones(len(data), bool)
    keep[rows] = False
    return take_rows(data, keep)


def _recomputed(data: Dataset, columns: tuple[Column, ...], written: Collection[str]) -> Dataset:
    """`data` with these columns, the derived ones brought into line with what was written."""
    by_name = {column.name: column for column in columns}
    for column in columns:
        _follow(column.name, by_name, written)
    return replace(data, columns=tuple(by_name.values()))


def _follow(name: str, by_name: dict[str, Column], written: Collection[str]) -> bool:
    """Bring one of `by_name` into line, and say whether it changed."""
    formula = by_name[name].formula
    if not formula or not all(by_name[each].is_number for each in formula.operands):
        return name in written
    if not [each for each in formula.operands if _follow(each, by_name, written)]:
        if name in written:
            raise InputError(f"“{name}” is computed. Change “{formula.operands[0]}” instead.")
        return False
    values = formula(*(by_name[each].values for each in formula.operands))
    by_name[name] = by_name[name].with_values(values)
    return True


def append_rows(data: Dataset, count: int, values: Mapping[str, ArrayLike]) -> Dataset:
    """Add rows, given as numbers or codes by column name. Other columns are left missing."""

    def extended(column: Column) -> Column:
        added = values.get(column.name, np.nan if column.is_number else MISSING)
        return column.with_values(np.concatenate([column.values, np.broadcast_to(added, count)]))

    longer = _recomputed(data, tuple(map(extended, data.columns)), values)
    if not len(data):
        return longer
    return replace(longer, row_ids=np.append(data.row_ids, data.row_ids[-1] + 1 + np.arange(count)))


def set_values(data: Dataset, rows: RowIndexes, values: Mapping[str, ArrayLike]) -> Dataset:
    """Overwrite the rows' numbers or codes in the named columns."""

    def changed(column: Column) -> Column:
        if column.name not in values:
            return column
        updated: NDArray[Any] = column.values.copy()
        updated[rows] = values[column.name]
        return column.with_values(updated)

    return _recomputed(data, tuple(map(changed, data.columns)), values)


def _recast(column: Column, role: Role) -> Column:
    if column.role == role:
        return column
    if role == "class":
        column = column.as_text()
    elif column.role == "class":
        # Numbers become text on becoming classes, so they turn back on leaving. Labels such as
        # "01" would not survive that, and stay text.
        numbers = column.as_numbers()
        if numbers and column.levels and numbers.as_text().levels == column.levels:
            column = numbers
    return replace(column, role=role)


def taken_as_class(name: str) -> str:
    return f"“{name}” is taken as the class column."


def _taken_as_measurement(name: str) -> str:
    return f"“{name}” is taken as a measurement, and not as the class."


def _with_columns(data: Dataset, columns: Iterable[Column]) -> Dataset:
    """If the class column changes, what was known or guessed about the old one goes."""
    columns = tuple(columns)
    old, new = data.target, next((column for column in columns if column.role == "class"), None)
    if (old and old.name) == (new and new.name):
        return replace(data, columns=columns)
    outdated = old and taken_as_class(old.name), new and _taken_as_measurement(new.name)
    notes = tuple(note for note in data.notes if note not in outdated)
    return replace(data, columns=columns, styles=(), truth=None, notes=notes, class_candidates=())


def _giving(data: Dataset, name: str, role: Role) -> Dataset:
    """The class or group column that this one takes over from is ignored."""
    column = data.column(name)

    def updated(other: Column) -> Column:
        if other is column:
            return _recast(other, role)
        displaced = other.role == role and role in ("class", "group")
        return _recast(other, "ignored") if displaced else other

    return data if column.role == role else _with_columns(data, map(updated, data.columns))


def set_role(data: Dataset, name: str, role: Role) -> Dataset:
    return choose_class(data, name) if role == "class" else _giving(data, name, role)


def choose_class(data: Dataset, name: str | None) -> Dataset:
    """Make this column the class, or none, which settles any doubt.

    A table's columns get the roles that they would have if it had been read with this class.
    """
    data = replace(data, class_candidates=()) if data.class_candidates else data
    old, new = data.target, None if name is None else data.column(name)
    if new is old:
        return data
    if data.origin != "table":
        if new:
            return _giving(data, new.name, "class")
        return _giving(data, old.name, "ignored") if old else data
    # What the old class decided is undone. What the user decided in spite of it stands.
    freed = tuple(_unguarded(column, data.columns) for column in data.columns)
    guessed = guarded([old if old and old.name == c.name else c for c in freed])
    given = {
        column.name
        for column, guess in zip(data.columns, guessed, strict=True)
        if column.role != guess.role and column.role != "leak" and guess.role != "leak"
    } - {name}
    may_group = not any(column.role == "group" and column.name in given for column in guessed)
    columns = [
        _recast(column, "class") if column is new else column if column.name in given else free
        for column, free in zip(data.columns, freed, strict=True)
    ]
    return _with_columns(data, guarded(columns, given, may_group))


def for_clustering(data: Dataset) -> Dataset:
    """A count or a rating that was only guessed to be the class is a feature to a clusterer."""
    target = data.target
    if not (data.class_candidates and target and len(data.classes) > 2 and target.as_numbers()):
        return data
    data = choose_class(data, None)
    return replace(data, notes=(*data.notes, _taken_as_measurement(target.name)))


def _unguarded(column: Column, columns: Sequence[Column]) -> Column:
    if column.role not in ("class", "group", "leak", "id"):
        return column
    column = _recast(column, "feature")
    return replace(column, role=own_role(column, columns))


def choose_group(data: Dataset, name: str | None) -> Dataset:
    if name is not None:
        return set_role(data, name, "group")
    return set_role(data, data.group.name, "ignored") if data.group else data


def set_features(data: Dataset, names: Sequence[str]) -> Dataset:
    """Make exactly these columns the features, in this order."""
    chosen = {name: _recast(data.column(name), "feature") for name in names}
    waiting = iter(chosen.values())

    def placed(column: Column) -> Column:
        if column.name in chosen:
            return next(waiting)
        return replace(column, role="ignored") if column.role == "feature" else column

    return _with_columns(data, map(placed, data.columns))


def make_category(data: Dataset, name: str) -> Dataset:
    """Let each distinct number be a category, with no order or distance between them."""
    column = data.column(name).as_text()
    if len(column.levels or ()) > MAX_CATEGORY_LEVELS:
        raise InputError(
            f"“{name}” has {len(column.levels or ()):,} different values, and the limit is "
            f"{MAX_CATEGORY_LEVELS} categories."
        )
    for other in data.columns:
        if other.formula and name in other.formula.operands:
            raise InputError(f"“{other.name}” is computed from “{name}”, which must stay numbers.")
    return with_column(data, column)


def make_numbers(data: Dataset, name: str) -> Dataset:
    column = data.column(name)
    if column.role == "class":
        raise InputError(f"“{name}” is the class, so its values are categories.")
    if not (numbers := column.as_numbers()):
        raise InputError(f"“{name}” holds words, so it cannot be numbers.")
    return with_column(data, numbers)


def _class_column(data: Dataset) -> Column:
    name = unique_name("class", [column.name for column in data.columns])
    return data.target or Column(name, np.full(len(data), MISSING, np.int32), (), "class")


def add_class(data: Dataset, name: str | None = None) -> Dataset:
    """Add a class with no rows, and a class column if there is none."""
    name = unique_name(name or f"Class {len(data.classes) + 1}", data.classes)
    column = replace(_class_column(data), levels=(*data.classes, name))
    return replace(with_column(data, column), styles=(*data.styles, unused_style(data.styles)))


def rename_class(data: Dataset, index: int, name: str) -> Dataset:
    name, old = name.strip(), data.classes[index]
    if name == old:
        return data
    if not name:
        raise InputError("A class needs a name.")
    if name in data.classes:
        raise InputError(f"There is already a class called “{name}”.")
    levels = tuple(name if level == old else level for level in data.classes)
    truth = data.truth and replace(
        data.truth,
        sources=tuple(
            replace(source, class_name=name) if source.class_name == old else source
            for source in data.truth.sources
        ),
    )
    return replace(with_column(data, replace(_class_column(data), levels=levels)), truth=truth)


def recolour_class(data: Dataset, index: int, colour: str) -> Dataset:
    styles = list(data.styles)
    styles[index] = replace(styles[index], colour=colour)
    return replace(data, styles=tuple(styles))


def remove_class(data: Dataset, index: int) -> Dataset:
    """Remove a class with its rows and its sources. The others keep their names and styles."""
    name, kept = data.classes[index], take_rows(data, data.codes != index)
    column = replace(
        _class_column(kept).with_values(kept.codes - (kept.codes > index)),
        levels=tuple(level for level in data.classes if level != name),
    )
    truth = data.truth
    if truth:
        sources = tuple(source for source in truth.sources if source.class_name != name)
        truth = replace(truth, sources=sources) if sources else None
    styles = data.styles[:index] + data.styles[index + 1 :]
    return replace(with_column(kept, column), styles=styles, truth=truth)


def clusters_as_classes(data: Dataset, labels: NDArray[np.intp], names: Sequence[str]) -> Dataset:
    """Add the clusters as the class column, in their colours. The former one stays, ignored."""
    if not names:
        raise InputError("There are no clusters: every row is noise.")
    name = unique_name("cluster", [column.name for column in data.columns])
    column = Column(name, labels.astype(np.int32), tuple(names), "ignored")
    styles = tuple(map(cluster_style, range(len(names))))
    return replace(_giving(with_column(data, column), name, "class"), styles=styles)

"""Changed copies of a dataset. Columns that an edit leaves alone are shared with the original."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.data.column import MISSING, Column, Role
from workbench.data.dataset import Dataset, new_key
from workbench.data.errors import InputError
from workbench.data.styles import unused_style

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
    return replace(data, columns=columns, truth=truth)


def take_rows(data: Dataset, rows: RowIndexes | NDArray[np.bool_]) -> Dataset:
    """`rows` are in rising order."""
    columns = tuple(column.with_values(column.values[rows]) for column in data.columns)
    return replace(data, columns=columns, row_ids=data.row_ids[rows])


def sample_rows(data: Dataset, size: int, seed: int = 0) -> Dataset:
    """A new dataset of at most `size` rows, drawn at random and kept in their order."""
    rows = np.sort(np.random.default_rng(seed).permutation(len(data))[:size])
    note = f"This is a random sample of {len(rows):,} of the {len(data):,} rows."
    return replace(take_rows(data, rows), notes=(*data.notes, note), key=new_key())


def remove_rows(data: Dataset, rows: RowIndexes) -> Dataset:
    keep = np.ones(len(data), bool)
    keep[rows] = False
    return take_rows(data, keep)


def _recomputed(data: Dataset, columns: tuple[Column, ...], written: Collection[str]) -> Dataset:
    """`data` with these columns, the derived ones brought into line with what was written."""
    by_name = {column.name: column for column in columns}

    def follow(name: str) -> bool:
        """Whether the column changed."""
        formula = by_name[name].formula
        if not formula or not all(by_name[each].is_number for each in formula.operands):
            return name in written
        if not [each for each in formula.operands if follow(each)]:
            if name in written:
                operand = formula.operands[0]
                raise InputError(f"“{name}” is computed. Change “{operand}” instead.")
            return False
        values = formula(*(by_name[each].values for each in formula.operands))
        by_name[name] = by_name[name].with_values(values)
        return True

    for column in columns:
        follow(column.name)
    return replace(data, columns=tuple(by_name.values()))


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


def set_role(data: Dataset, name: str, role: Role) -> Dataset:
    """Give a column a role. The class or group column that it takes over from is ignored."""
    column = data.column(name)
    if column.role == role:
        return data

    def recast(column: Column, role: Role) -> Column:
        if role == "class":
            column = column.as_text()
        elif column.role == "class":
            # Numbers become text on becoming classes, so they turn back on leaving. Labels such as
            # "01" would not survive that, and stay text.
            numbers = column.as_numbers()
            if numbers and column.levels and numbers.as_text().levels == column.levels:
                column = numbers
        return replace(column, role=role)

    def updated(other: Column) -> Column:
        if other is column:
            return recast(other, role)
        displaced = other.role == role and role in ("class", "group")
        return recast(other, "ignored") if displaced else other

    columns = tuple(map(updated, data.columns))
    if "class" in (role, column.role):
        return replace(data, columns=columns, styles=(), truth=None)
    return replace(data, columns=columns)


def choose_column(data: Dataset, role: Literal["class", "group"], name: str | None) -> Dataset:
    """Give the role to this column, or to none."""
    if name is not None:
        return set_role(data, name, role)
    old = data.target if role == "class" else data.group
    return set_role(data, old.name, "ignored") if old else data


def set_features(data: Dataset, names: Sequence[str]) -> Dataset:
    """Make exactly these columns the features, in this order."""
    for name in names:
        data = set_role(data, name, "feature")
    chosen = iter([data.column(name) for name in dict.fromkeys(names)])

    def placed(column: Column) -> Column:
        if column.name in names:
            return next(chosen)
        return replace(column, role="ignored") if column.role == "feature" else column

    return replace(data, columns=tuple(map(placed, data.columns)))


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


def clusters_as_classes(data: Dataset, labels: NDArray[np.intp]) -> Dataset:
    """Add the clusters as the class column. The former one stays in the table, ignored."""
    name = unique_name("cluster", [column.name for column in data.columns])
    levels = tuple(f"Cluster {index}" for index in range(int(labels.max(initial=-1)) + 1))
    column = Column(name, labels.astype(np.int32), levels, "ignored")
    return set_role(with_column(data, column), name, "class")

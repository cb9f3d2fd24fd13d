"""New features computed from others."""

from dataclasses import replace

import numpy as np

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import unique_name
from workbench.data.errors import InputError
from workbench.data.formulas import FUNCTIONS, Formula, Operation
from workbench.data.notices import counted, listed
from workbench.data.spellings import spelled_like, unit_name

# The name, and the reason that a cell can be impossible.
_WORDS: dict[Operation, tuple[str, str]] = {
    "log": ("log({})", "only numbers above zero have a logarithm"),
    "square": ("{}²", "the square is too large"),
    "product": ("{} × {}", "the product is too large"),
    "ratio": ("{} / {}", "the divisor is zero, or too near it"),
}


def derive(data: Dataset, operation: Operation, first: str, second: str | None = None) -> Dataset:
    """Add a feature as the last column. The logarithm is the natural one."""
    (pattern, reason), function = _WORDS[operation], FUNCTIONS[operation]
    names = [name for name in (first, second)[: function.nin] if name is not None]
    if len(names) < function.nin:
        raise InputError(f"A {operation} needs two columns.")
    operands = [data.column(name) for name in names]
    for column in operands:
        if not column.is_number:
            raise InputError(f"“{column.name}” holds text, and a {operation} needs numbers.")
    formula = Formula(operation, tuple(names))
    values = formula(*(column.values for column in operands))
    name = unique_name(pattern.format(*names), [column.name for column in data.columns])
    were_missing = np.any([column.missing for column in operands], axis=0)
    notes = data.notes
    if impossible := int((np.isnan(values) & ~were_missing).sum()):
        notes = (*notes, f"“{name}” is missing in {counted(impossible, 'row')}: {reason}.")
    column = Column(name, values, formula=formula)
    return replace(data, columns=(*data.columns, column), notes=notes)


def with_derived(new: Dataset, training: Dataset) -> Dataset:
    """Give `new` whichever of `training`'s derived columns it lacks and has the operands for.

    Its categories and classes take their spelling in `training`.
    """
    new = spelled_like(new, training)
    columns = {column.name: column for column in new.columns}
    for own in (each for each in training.features if each.unit and each.name in columns):
        if (unit := columns[own.name].unit) and unit_name(unit) != unit_name(own.unit):
            raise InputError(
                f"“{own.name}” is in {unit} in {new.name}, but in {own.unit} in {training.name}. "
                "Convert one of them."
            )
    # A column may be derived from one that comes after it, so this goes round until none is added.
    while ready := [
        (column, column.formula)
        for column in training.columns
        if column.formula
        and column.name not in columns
        and all(name in columns and columns[name].is_number for name in column.formula.operands)
    ]:
        for column, formula in ready:
            values = formula(*(columns[name].values for name in formula.operands))
            columns[column.name] = column.with_values(values)
    return replace(new, columns=tuple(columns.values())) if len(columns) > len(new.columns) else new


def unseen_categories(training: Dataset, new: Dataset) -> list[str]:
    """A sentence for each feature that has categories in `new` which no training row has."""

    def counts(column: Column) -> dict[str, int]:
        text = column.as_text()
        codes, sizes = np.unique(text.values[~text.missing], return_counts=True)
        return {(text.levels or ())[code]: int(n) for code, n in zip(codes, sizes, strict=True)}

    found, theirs = [], {column.name: column for column in new.columns}
    for own in training.features:
        if own.levels is not None and (column := theirs.get(own.name)):
            known = counts(own)
            if unseen := {level: n for level, n in counts(column).items() if level not in known}:
                found.append(
                    f"In {new.name}, “{own.name}” holds {listed([*unseen])}, which no training row "
                    f"has. It counts as missing, in {counted(sum(unseen.values()), 'row')}."
                )
    return found

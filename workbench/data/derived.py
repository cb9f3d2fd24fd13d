"""New features computed from others."""

from dataclasses import replace
from typing import Literal

import numpy as np

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import unique_name
from workbench.data.errors import InputError
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.notices import counted

Operation = Literal["log", "square", "product", "ratio"]

# The name, the function, and the reason that a cell can be impossible.
_OPERATIONS: dict[Operation, tuple[str, np.ufunc, str]] = {
    "log": ("log({})", np.log, "only numbers above zero have a logarithm"),
    "square": ("{}²", np.square, "the square is too large"),
    "product": ("{} × {}", np.multiply, "the product is too large"),
    "ratio": ("{} / {}", np.divide, "the divisor is zero, or too near it"),
}


def derive(data: Dataset, operation: Operation, first: str, second: str | None = None) -> Dataset:
    """Add a feature as the last column. The logarithm is the natural one."""
    pattern, function, reason = _OPERATIONS[operation]
    names = [name for name in (first, second)[: function.nin] if name is not None]
    if len(names) < function.nin:
        raise InputError(f"A {operation} needs two columns.")
    operands = [data.column(name) for name in names]
    for column in operands:
        if not column.is_number:
            raise InputError(f"“{column.name}” holds text, and a {operation} needs numbers.")
    with np.errstate(all="ignore"):
        values = function(*(column.values for column in operands))
    unusable = ~(np.abs(values) <= MAX_MAGNITUDE)
    values[unusable] = np.nan
    name = unique_name(pattern.format(*names), [column.name for column in data.columns])
    were_missing = np.any([column.missing for column in operands], axis=0)
    notes = data.notes
    if impossible := int((unusable & ~were_missing).sum()):
        notes = (*notes, f"“{name}” is missing in {counted(impossible, 'row')}: {reason}.")
    return replace(data, columns=(*data.columns, Column(name, values)), notes=notes)

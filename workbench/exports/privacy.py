"""What an exported file would give away about the training rows."""

from collections.abc import Sequence

import numpy as np

from workbench.data.column import Column
from workbench.data.errors import InputError
from workbench.data.leaks.ids import distinct, is_id, is_key, names_subjects
from workbench.data.notices import counted, listed
from workbench.exports.inputs import sources
from workbench.models.fitted import FittedModel

_FEW = 10


def check_privacy(model: FittedModel, used: Sequence[Column], held: Sequence[str]) -> list[str]:
    """Refuse a file that would hold ids. Returns what the user must hear before it is written."""
    columns = sources(used, model.data)
    if ids := [each.name for each in columns if _writes_ids(each, model, bool(held))]:
        raise InputError(
            f"An exported model never holds ids, and this one would: it uses {listed(ids)}. "
            f"Leave {'them' if ids[1:] else 'it'} out of the features."
        )
    cautions = [
        f"The file will hold {what}. Whoever has it can read them." for what in dict.fromkeys(held)
    ]
    for column in (each for each in columns if each.levels):
        codes = column.values[model.rows]
        counts = np.bincount(codes[codes >= 0], minlength=len(column.levels or ()))
        if (rare := int((counts < 2).sum())) > len(counts) / 2:
            cautions.append(
                f"The file will name {counted(rare, 'category', 'categories')} of "
                f"“{column.name}” that at most one training row has."
            )
    sizes = model.data.class_counts[model.codes]
    if lone := [name for name, size in zip(model.class_names, sizes, strict=True) if size == 1]:
        cautions.append(f"The file may give away the only training row of {listed(lone)}.")
    return cautions


def _writes_ids(column: Column, model: FittedModel, holds_rows: bool) -> bool:
    columns, count = model.data.columns, distinct(column)
    # The codes of a few shops or regions name no row.
    if count < _FEW and len(column.values) > _FEW * count and not names_subjects(column):
        return False
    # A number that merely counts up may be a year or a dose, and a model keeps only its weight.
    return is_id(column, columns) if holds_rows or column.levels else is_key(column, columns)

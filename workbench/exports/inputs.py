"""The way from a table's own columns to the matrix that a pipeline takes."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from workbench.api.graphs import Tensor
from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset
from workbench.data.formulas import FUNCTIONS
from workbench.data.limits import MAX_MAGNITUDE
from workbench.data.reading.missing_codes import CODES, missing_codes
from workbench.data.spellings import respellings
from workbench.models.encoding import Encoding, Feature


def operands(column: Column, data: Dataset) -> list[Column]:
    """What a derived column is computed from, as long as the table still has it all."""
    if not column.formula:
        return []
    numbers = {each.name: each for each in data.columns if each.is_number}
    names = column.formula.operands
    return [numbers[name] for name in names] if set(names) <= set(numbers) else []


def lineage(columns: Iterable[Column], data: Dataset) -> list[Column]:
    """These columns and all that they are derived from, each after its operands."""
    found: dict[str, Column] = {}
    for column in columns:
        found |= {each.name: each for each in (*lineage(operands(column, data), data), column)}
    return list(found.values())


def sources(columns: Iterable[Column], data: Dataset) -> list[Column]:
    """The table's own columns behind these, in its order."""
    names = {each.name for each in lineage(columns, data) if not operands(each, data)}
    return [each for each in data.columns if each.name in names]


def matrix_graph(
    encoding: Encoding, data: Dataset, used: Collection[Column], inputs: Mapping[str, Tensor]
) -> Tensor:
    """`Encoding.encode`. A feature that is not `used` repeats another, so its texts stay out."""
    cells = dict(inputs)
    for column in lineage(used, data):
        if column.role == "feature" and column.is_number and not column.formula:
            cells[column.name] = _without_codes(cells[column.name], column)
        elif column.formula and column.name not in cells:
            function: Any = FUNCTIONS[column.formula.operation]
            result = function(*(cells[name] for name in column.formula.operands))
            cells[column.name] = (abs(result) <= MAX_MAGNITUDE).where(result, np.nan)
    names = {column.name for column in used}
    features = [each for each in encoding.features if each.name in names]
    first, *others = (_encoded(each, cells[each.name]) for each in features)
    matrix = first.apply("Concat", *others, axis=1)
    if len(features) == len(encoding.features):
        return matrix
    columns, places = np.r_[tuple(map(encoding.spans.get, features))], np.zeros(len(encoding.names))
    places[columns] = np.arange(len(columns))
    return matrix.take(places.astype(np.int64), axis=1)


def _without_codes(cells: Tensor, training: Column) -> Tensor:
    """With NaN for each code, such as -999, that `predict` reads as missing in a lone new row."""
    if not (codes := missing_codes(np.array(sorted(CODES), float), training.values)):
        return cells
    return (cells.equals(codes).astype(float).max(1) > 0).where(np.nan, cells)


def _encoded(feature: Feature, cells: Tensor) -> Tensor:
    if feature.levels is None:
        return cells
    own = {level: code for code, level in enumerate(feature.levels)}
    codes = {**{text: own[level] for text, level in _other_cases(feature.levels).items()}, **own}
    found = cells.apply(
        "LabelEncoder",
        keys_strings=list(codes),
        values_int64s=list(codes.values()),
        default_int64=MISSING,
    )
    flags = found.equals([own[level] for level in feature.indicated]).astype(float)
    return found.equals([MISSING]).where(np.nan, flags)


def _other_cases(levels: tuple[str, ...]) -> dict[str, str]:
    """The usual spellings that `predict` also takes for a category, such as "True" for "TRUE"."""
    cases = str.lower, str.upper, str.capitalize, str.title
    found: dict[str, str] = {}
    for case in cases:
        found |= respellings(dict.fromkeys(map(case, levels), 1), levels)
    return found

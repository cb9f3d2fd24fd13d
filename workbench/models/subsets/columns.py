"""Which of a table's columns a model keeps: its own `features`, `best_pair` and `select`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.column import MISSING, Column
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.notices import listed
from workbench.models.encoding import Encoding, Feature
from workbench.models.pairs import best_pairs
from workbench.models.pipeline import Take, TrainingRows
from workbench.models.subsets.association import evidence
from workbench.registry.parameters import SELECT, ParameterInfo
from workbench.registry.spec import feature_names

_MOST_NAMED = 12
# `auto` asks again for each candidate, of each of its folds.
_REMEMBERED = 6


def own_features(value: object, available: Collection[str]) -> list[str]:
    """The names in a `features` parameter, which must all be `available`."""
    names = feature_names(value, available)
    if absent := [name for name in names if name not in available]:
        verb = "is not a feature" if len(absent) == 1 else "are not features"
        raise InputError(
            f"{listed(absent)} {verb} here. Choose this model’s features from "
            f"{listed(list(available), _MOST_NAMED)}."
        )
    return names


def picked_pair(table: TrainingRows, rows: Ints, rank: int) -> tuple[list[str], str]:
    """The `rank`-th best pair in `rows`, and a notice. Without a pair, every feature is kept."""
    if not (pairs := best_pairs(_whole_columns(table), rows)[:rank]):
        return list(table.features), ""
    x, y, _ = pairs[-1]
    return [x, y], f"Trained on “{x}” and “{y}”, a pair that each fit picks afresh."


def selected(table: TrainingRows, rows: Ints, count: int) -> tuple[list[str], str]:
    """The `count` features most clearly related to the class in `rows`, and a notice."""
    if count >= (total := len(table.features)):
        return list(table.features), "Selection kept every feature."
    names = list(_ranking(table, rows.astype(np.intp).tobytes())[:count])
    return names, f"Selection kept {count:,} of {total:,} features: {listed(names, _MOST_NAMED)}."


@lru_cache(maxsize=_REMEMBERED)
def _ranking(table: TrainingRows, rows: bytes) -> tuple[str, ...]:
    """Names settle ties, so that the order of the columns does not."""
    places = np.frombuffer(rows, np.intp)
    classes = np.unique(table.classes[places], return_inverse=True)[1]
    found = {c.name: evidence(c, places, classes) for c in _whole_columns(table).features}
    return tuple(sorted(found, key=lambda name: (-round(found[name], 6), name)))


def _whole_columns(table: TrainingRows) -> Dataset:
    """Each category's indicators as one column again. An ensemble's member has no other table."""
    categories = set(table.categories)

    def column(name: str, span: range) -> Column:
        cells = table.X[:, span.start : span.stop]
        if span not in categories:
            return Column(name, cells[:, 0])
        codes = cells[:, 0] > 0.5 if len(span) == 1 else cells.argmax(axis=1)
        values = np.where(np.isnan(cells[:, 0]), MISSING, codes).astype(np.int32)
        return Column(name, values, _numbered(max(len(span), 2)))

    target = Column("", table.classes.astype(np.int32), _numbered(table.classes.max() + 1), "class")
    columns = (column(name, span) for name, span in table.features.items() if span)
    return Dataset("", (*columns, target))


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def narrow(
    table: TrainingRows, data: Dataset, names: Collection[str]
) -> tuple[Take, TrainingRows, Dataset]:
    """The step that keeps these features, with what is left of `table` and of its `data`."""
    is_kept = np.zeros(len(table.names), bool)
    for name in names:
        is_kept[table.features[name]] = True
    if not is_kept.any():
        raise InputError(f"There are no values in {listed(list(names))} to learn from.")
    step, places = Take(np.flatnonzero(is_kept), len(is_kept)), np.r_[0, is_kept.cumsum()]
    spans = Encoding.of(data).spans
    features = {feature.name for feature, span in spans.items() if is_kept[span].any()}
    columns = tuple(c for c in data.columns if c.role != "feature" or c.name in features)
    rest = table.moved(step.forward(table.X), tuple(table.names[i] for i in step.columns), places)
    return step, rest, replace(data, columns=columns)


def most_of(parameter: str, features: Sequence[Column]) -> int:
    """How many of these features `select` can keep, or how many columns a step starts from."""
    if parameter == SELECT:
        return len(features)
    return sum(len(Feature(c.name, c.levels).indicated) if c.levels else 1 for c in features)


def fitted_to(parameter: ParameterInfo, data: Dataset) -> ParameterInfo:
    """A common parameter that counts columns, with a search range that ends at those of `data`."""
    most = max(most_of(parameter.name, data.features), 1)
    return replace(parameter, search=(*(n for n in parameter.search if n < most), most))

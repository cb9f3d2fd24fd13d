"""A dataset from its part of a lesson's recipe. The arguments here are the recipe's keys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data import derived, edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset, Origin
from workbench.data.reading.tables import read_text
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import Generator, generate, resample
from workbench.data.simulation.sources import as_source
from workbench.data.truth import Source, Truth

Section = Mapping[str, Any]
# From the keys of a dataset that a reader simulates and measures.
Simulate = Callable[[Section], Dataset]


def build_dataset(
    generators: Sequence[Generator],
    simulate: Simulate,
    /,
    name: str,
    erase: Sequence[int] = (),
    add: Sequence[Section] = (),
    units: Mapping[str, Section] | None = None,
    derive: Sequence[Section] = (),
    ticked: Sequence[str] | None = None,
    **rows: Any,
) -> Dataset:
    data = replace(_rows(generators, simulate, **rows), name=name)
    if erase:
        if not 1 <= min(erase) <= max(erase) <= len(data):
            raise ValueError(f"the rows to erase must be from 1 to {len(data)}")
        data = edits.remove_rows(data, np.array(erase) - 1)
    for row in add:
        data = edits.append_rows(data, 1, {k: _cell(data.column(k), v) for k, v in row.items()})
    if units:
        # As a table it has no true densities to go out of date, and each axis fills the pane.
        columns = tuple(_in_units(column, **units.get(column.name, {})) for column in data.columns)
        data = replace(data, columns=columns, origin="table", truth=None)
    for each in derive:
        data = derived.derive(data, each["operation"], *each["operands"])
    return edits.set_features(data, ticked) if ticked else data


def _rows(generators: Sequence[Generator], simulate: Simulate, /, **keys: Any) -> Dataset:
    if "reader" in keys:
        return simulate(keys)
    if "generator" in keys:
        return generate(keys.pop("generator"), among=generators, **keys)
    if "sample" in keys:
        return load_sample(keys.pop("sample"), **keys)
    return _from_text(**keys) if "table" in keys else _from_sources(**keys)


def _cell(column: Column, value: Any) -> Any:
    return value if column.levels is None else column.levels.index(value)


def _in_units(column: Column, name: str | None = None, factor: float = 1) -> Column:
    return Column.of_numbers(name, column.values * factor) if name else column


def _from_text(table: str, credit: str, target: str | None = None, drawn: bool = False) -> Dataset:
    origin: Origin = "drawn" if drawn else "table"
    data = read_text(table)
    # An empty name says that there is no class column.
    data = data if target is None else edits.choose_class(data, target or None)
    return replace(data, origin=origin, credit=credit, notes=())


def _from_sources(
    sources: Sequence[Section], size: int, seed: int, features: Sequence[str] = ("x", "y")
) -> Dataset:
    truth = Truth(tuple(features), tuple(_source(**each) for each in sources), size, seed)
    return resample(Dataset("", ()), truth)


def _source(
    of: str,
    mean: Sequence[float],
    spread: Sequence[float] = (),
    correlation: float = 0,
    covariance: Sequence[Sequence[float]] = (),
    weight: float = 1,
) -> Source:
    correlations = correlation + (1 - correlation) * np.eye(len(mean))
    matrix = np.array(covariance, float) if covariance else np.outer(spread, spread) * correlations
    return as_source(of, mean, matrix, float(weight))

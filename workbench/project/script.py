"""A short Python script that gives the same numbers as the window."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import set_features
from workbench.data.errors import InputError
from workbench.data.reading import ReadOptions
from workbench.pictures.axes import Axes
from workbench.project.document import Document
from workbench.project.opening import load_data
from workbench.registry.catalog import Catalog

_MOST_INLINE_CELLS = 3_000
_WIDTH = 100


class NeedsSaving(InputError):
    """No file holds these rows, and they cannot be written into the script."""


@dataclass(frozen=True)
class Files:
    """Where the data may be found: the table behind a dataset's key, and the saved project."""

    tables: Mapping[str, tuple[Path, ReadOptions]]
    project: Path | None = None


def python_script(document: Document, catalog: Catalog, files: Files) -> str:
    """A file is read before the script relies on it, in case it or the dataset has changed."""
    axes = document.axes.get(document.active, Axes()).resolved(document.dataset)
    data = axes.training_data(document.dataset)
    specs: dict[str, list[str]] = {"classifier": [], "clusterer": []}
    for entry in document.models:
        if info := catalog.algorithms.get(entry.spec.algorithm):
            specs[info.kind].append(str(axes.training_spec(entry.spec)))
    if not len(data) or not data.features:
        raise InputError("A script needs some rows, and at least one feature.")
    lines = ["import workbench", "", _loading("data", data, files)]
    if specs["classifier"] and data.class_counts.any():
        settings = _settings(document, data)
        if document.active_protocol.kind == "test":
            lines.append(_loading("test", _test_set(document, data), files))
            settings.insert(0, "test=test")
        lines += [
            "",
            _listing("models = [", map(repr, specs["classifier"]), "]"),
            _listing("comparison = workbench.compare(", ["models", "data", *settings], ")"),
            "print(comparison)",
        ]
    for spec in specs["clusterer"]:
        lines += ["", f"model = workbench.fit({spec!r}, data)", "print(model.labels, model.stats)"]
    return "\n".join(lines) + "\n"


def _settings(document: Document, data: Dataset) -> list[str]:
    protocol, rule = document.active_protocol, document.rule
    settings: dict[str, Any] = {}
    if protocol.kind == "folds":
        settings = {"folds": protocol.folds, "repeats": protocol.repeats}
    elif protocol.kind == "loo":
        settings = {"folds": "loo"}
    elif protocol.kind == "holdout":
        settings = {"holdout": protocol.holdout}
    test = _test_set(document, data) if protocol.kind == "test" else data
    classes = {*data.classes, *test.classes}
    costs = {
        (each.true, each.predicted): float(each.cost)
        for each in rule.costs
        if {each.true, each.predicted} <= classes
    }
    optional = {"costs": costs or None, "reject": float(rule.reject) or None}
    return _keywords({**settings, "seed": protocol.seed, **optional})


def _test_set(document: Document, data: Dataset) -> Dataset:
    if not (test := document.find_dataset(document.active_protocol.test_key)):
        raise InputError("Choose a dataset to test on.")
    return set_features(test, [column.name for column in data.features])


def _loading(variable: str, data: Dataset, files: Files) -> str:
    for path, keywords, load in _candidates(data, files):
        with suppress(InputError):
            if _same_to_models(load(), data):
                arguments = [repr(str(path.absolute())), *_keywords(keywords)]
                return _listing(f"{variable} = workbench.load(", arguments, ")")
    if not _can_be_inlined(data):
        raise NeedsSaving(
            f"Save the project first, so that the script can load “{data.name}” from it."
        )
    return _inlined(variable, data)


def _candidates(
    data: Dataset, files: Files
) -> Iterator[tuple[Path, dict[str, Any], Callable[[], Dataset]]]:
    """Ways to load it, the shortest first. The features are named only if they must be."""
    places: list[tuple[Path, ReadOptions, dict[str, Any]]] = []
    if data.key in files.tables:
        places.append((*files.tables[data.key], {}))
    if files.project:
        places.append((files.project, ReadOptions(), {"dataset": data.name}))
    for path, options, which in places:
        overrides = {name: value for name, value in asdict(options).items() if value != ()}
        for features in (None, [column.name for column in data.features]):
            roles: dict[str, Any] = which | {
                "target": data.target.name if data.target else "",
                "features": features,
                "group": data.group.name if data.group else "",
            }
            yield path, roles | overrides, partial(load_data, path, options, **roles)


def _same_to_models(first: Dataset, second: Dataset) -> bool:
    def used(data: Dataset) -> list[Column]:
        return [*data.features, *filter(None, (data.target, data.group))]

    def outline(data: Dataset) -> object:
        return data.origin, [(column.name, column.role, column.levels) for column in used(data)]

    return outline(first) == outline(second) and all(
        np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in zip(used(first), used(second), strict=True)
    )


def _can_be_inlined(data: Dataset) -> bool:
    """`Dataset.from_arrays` takes numbers and classes, and nothing else."""
    plain = all(column.is_number and column.name != "class" for column in data.features)
    return plain and not data.group and len(data) * len(data.features) <= _MOST_INLINE_CELLS


def _inlined(variable: str, data: Dataset) -> str:
    rows = range(len(data))
    lines = [_listing("X = [", (repr([c.cell(row) for c in data.features]) for row in rows), "]")]
    if target := data.target:
        lines.append(_listing("y = [", (repr(target.cell(row)) for row in rows), "]"))
    keywords = {
        "features": [column.name for column in data.features],
        "classes": list(data.classes) if target else None,
        "name": data.name,
        "origin": data.origin,
    }
    arguments = ["X, y" if target else "X", *_keywords(keywords)]
    lines.append(_listing(f"{variable} = workbench.Dataset.from_arrays(", arguments, ")"))
    return "\n".join(lines)


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items() if value is not None]


def _listing(opening: str, items: Iterable[str], closing: str) -> str:
    """On one line if it fits. Lines break only between items, never inside a literal."""
    parts = list(items)
    if len(whole := opening + ", ".join(parts) + closing) <= _WIDTH:
        return whole
    lines: list[str] = []
    for part in parts:
        if not lines or len(lines[-1]) + len(part) + 2 > _WIDTH:
            lines.append("   ")
        lines[-1] += f" {part},"
    return "\n".join([opening, *lines, closing])

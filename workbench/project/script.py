"""A short Python script that gives the same numbers as the window."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.data.edits import set_features
from workbench.data.errors import InputError
from workbench.data.reading.options import ReadOptions
from workbench.models.request import FitRequest
from workbench.project.document import Document
from workbench.project.needs import with_whole_paths
from workbench.project.opening import load_data
from workbench.registry.catalog import Catalog

_MOST_INLINE_CELLS = 3_000
_WIDTH = 100


class NeedsSaving(InputError):
    """A dataset that no file holds, and that cannot be written into the script."""


@dataclass(frozen=True)
class Files:
    """The places that may hold the data: the table behind a dataset's key, and the project."""

    tables: Mapping[str, tuple[Path, ReadOptions]]
    project: Path | None = None


def python_script(document: Document, catalog: Catalog, files: Files) -> str:
    """A file is read before the script relies on it, in case it or the dataset has changed."""
    data, requests = document.training_data, document.requests(catalog).values()
    if not len(data) or not data.features:
        raise InputError("A script needs some rows, and at least one feature.")
    known = [each for each in requests if each.spec.algorithm in catalog.algorithms]
    classifiers = [each for each in known if not each.is_clusterer]

    def written(request: FitRequest) -> str:
        return str(with_whole_paths(request.spec, catalog))

    lines = ["import workbench", "", _loading("data", data, files)]
    if classifiers and data.class_counts.any():
        settings = _settings(classifiers[0])
        if test := classifiers[0].test:
            test = set_features(with_derived(test, data), [column.name for column in data.features])
            lines.append(_loading("test", test, files))
            settings.insert(0, "test=test")
        lines += [
            "",
            _listing("models = [", (repr(written(each)) for each in classifiers), "]"),
            _listing("comparison = workbench.compare(", ["models", "data", *settings], ")"),
            "print(comparison)",
        ]
    for spec in (written(each) for each in known if each.is_clusterer):
        lines += ["", f"model = workbench.fit({spec!r}, data)", "print(model.labels, model.stats)"]
    return "\n".join(lines) + "\n"


def _settings(request: FitRequest) -> list[str]:
    protocol, rule = request.protocol, request.rule
    by_kind: dict[str, dict[str, Any]] = {
        "folds": {"folds": protocol.folds, "repeats": protocol.repeats},
        "loo": {"folds": "loo"},
        "holdout": {"holdout": protocol.holdout},
    }
    costs = {(each.true, each.predicted): float(each.cost) for each in rule.costs}
    optional: dict[str, Any] = {
        "costs": costs or None,
        "reject": float(rule.reject) or None,
        "rank": rule.rank,
    }
    if rule.threshold:
        optional["threshold"] = {rule.threshold.answer: rule.threshold.probability}
    return _keywords({**by_kind.get(protocol.kind, {}), "seed": protocol.seed, **optional})


def _loading(variable: str, data: Dataset, files: Files) -> str:
    for path, keywords, load in _candidates(data, files):
        with suppress(InputError):
            if _learned_from(load()) == _learned_from(data):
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
        # Numbers that were made categories.
        coded = (c.name for c in data.features if not c.is_number and c.as_numbers())
        path, options = files.tables[data.key]
        texts = tuple(dict.fromkeys((*options.text_columns, *coded)))
        if texts != options.text_columns:
            places.append((path, replace(options, text_columns=texts), {}))
    if files.project:
        places.append((files.project, ReadOptions(), {"dataset": data.name}))
    for path, options, which in places:
        overrides = {name: value for name, value in asdict(options).items() if value != ()}
        for features in (None, [column.name for column in data.features]):
            roles: dict[str, Any] = which | {
                "target": data.target.name if data.target else "",
                "features": features,
                "group": data.group.name if data.group else "",
                "split_copies": data.split_copies or None,
            }
            yield path, roles | overrides, partial(load_data, path, options, **roles)


def _learned_from(data: Dataset) -> object:
    """A file holds neither formulas nor true densities, and the models need neither."""
    columns = tuple(replace(column, formula=None) for column in data.columns)
    return replace(data, columns=columns, truth=None).fingerprint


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
        "split_copies": data.split_copies or None,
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

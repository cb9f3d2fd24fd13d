"""Datasets from files, arrays and DataFrames, and DataFrames from datasets."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from workbench.data import dataset as plain
from workbench.data.column import Column, as_number, number_text
from workbench.data.edits import set_role, take_rows, unique_name, with_column
from workbench.data.errors import InputError, warn
from workbench.data.notices import cautions, listed, notices
from workbench.data.reading.cells import cell_text
from workbench.data.reading.formats.frames import Frame, is_frame, title_of, values_of, written
from workbench.data.reading.options import ReadOptions
from workbench.data.reading.tables import read_like
from workbench.project.opening import load_data
from workbench.registry.discovery import catalog_where
from workbench.registry.extensions.readers import through_reader
from workbench.reports.tables import class_table, column_table, headline
from workbench.scripting.display import NO_FRAME, Caller, Displayed, Part, recast

Rows = Any  # a Dataset or a DataFrame. Neither library need be installed, so it has no type.


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(plain.Dataset, Displayed):
    """An immutable table in which each column has a role. `load` and `from_arrays` make one."""

    caller: Caller = NO_FRAME

    @classmethod
    def from_arrays(
        cls,
        X: Any,
        y: Any = None,
        *,
        features: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
        name: str = "Arrays",
        origin: plain.Origin = "table",
        split_copies: bool = False,
    ) -> Self:
        """A dataset of `X` (rows × features) and classes `y`. NaN and None are missing.

        An array holds numbers, and `features` names its columns. A DataFrame is read as by `load`,
        and `features` picks among its columns. `classes` gives their order, which decides folds
        and ties. By default they are sorted.
        """
        names = None if features is None else list(features)
        given: dict[str, Any] = {"classes": classes, "origin": origin, "split_copies": split_copies}
        if not is_frame(X):
            return super().from_arrays(X, _labels(y), features=names, name=name, **given)
        frame, names = Frame.of(X, name), list(map(title_of, names)) if names else None
        if names and len(names) == len(frame.own_titles) and set(names).isdisjoint(frame.titles):
            frame = frame.renamed(names)
        labelled = super().from_arrays(np.empty((frame.height, 0)), _labels(y), **given)
        _check_order(frame, y)
        data = _with_target(frame, names, labelled.target, title_of(getattr(y, "name", None)))
        more = {"origin": origin, "split_copies": split_copies, "styles": ()}
        caller = Caller.of(frame)
        return recast(data, cls, label_values=labelled.label_values, caller=caller, **more)

    def __repr__(self) -> str:
        return f"<{headline(self)}>"

    def parts(self) -> list[Part]:
        tables = [column_table(self), *([class_table(self)] if self.target else [])]
        said = [notice.text for notice in (*cautions(self), *notices(self))]
        return [f"{headline(self)}.", *tables, said]

    def to_frame(self, library: str | None = None) -> Any:
        """Every column as it was read, in a "pandas" or "polars" DataFrame."""
        library = library or self.caller.library
        in_index = self.caller.levels if library == "pandas" else ()
        columns = [column for column in self.columns if column.name not in in_index]
        return self.caller.frame((cells_of(c, self.label_values) for c in columns), library)


def cells_of(column: Column, label_values: Mapping[str, Any]) -> tuple[str, Any]:
    """A column for `Caller.frame`. A class has the value that the caller gave it."""
    if column.levels is None:
        return column.name, column.values
    own = label_values if column.role == "class" else {}
    values = [*(own.get(level, level) for level in column.levels), None]
    return column.name, [values[code] for code in column.values.tolist()]


def caller_of(data: plain.Dataset) -> Caller:
    return data.caller if isinstance(data, Dataset) else NO_FRAME


def load(
    path: str | os.PathLike[str] | Rows,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    dataset: str | None = None,
    keep: Sequence[str] = (),
    split_copies: bool = False,
    reload: bool | str | os.PathLike[str] = False,
    reader_options: Mapping[str, object] | None = None,
    **options: Any,
) -> Dataset:
    """Read a table, a DataFrame, a dataset of a `.pwb` project, or what a plugin's reader takes.

    What is not given is worked out. If several columns may be the class, the dataset has
    `class_candidates` and no class column, and classifiers refuse it.

    Args:
        target: The class column, or "" for none.
        group: Rows that share this column's value stay on one side of every split; "" for none.
        dataset: Which dataset of a project, by name.
        keep: Columns to use as features, though they look like ids or leaks.
        split_copies: Let copied rows fall on both sides of a split.
        reload: Read a project's table again, or this file in its place. Otherwise a table that
            has changed gives a warning.
        reader_options: Those of a folder's reader, as in `{"measure": "pixels"}`.
        options: `encoding`, `separator`, `decimal`, `header`, `missing`, `text_columns`, `sheet`,
            and `missing_in`, as in `{"age": [-1]}`.
    """
    roles: dict[str, Any] = {"target": target, "features": features, "group": group}
    roles |= {"keep": keep, "split_copies": split_copies, "dataset": dataset}
    roles |= {"reload": reload if isinstance(reload, bool) else Path(reload), "tell": warn}
    reading = ReadOptions(**options)
    if isinstance(path, str | os.PathLike):
        way = plain.ReadBy(options={k: str(v) for k, v in (reader_options or {}).items()})
        table = through_reader(Path(path), catalog_where, in_worker=False, way=way)
        data = load_data(table, reading, **roles)
        return recast(data, Dataset, caller=Caller(options=reading))
    if not is_frame(path):
        raise InputError(f"load takes a path or a DataFrame, not {_kind(path)}.")
    data = _read(frame := Frame.of(path), reading, **roles)
    caller = Caller.of(frame, reading)
    return recast(data, Dataset, caller=caller, label_values=_label_values(frame, data))


def _kind(value: object) -> str:
    hint = ". For arrays, use Dataset.from_arrays" if isinstance(value, np.ndarray | list) else ""
    return f"this {type(value).__name__}{hint}"


def _read(frame: Frame, options: ReadOptions, **roles: Any) -> plain.Dataset:
    """A named index may be the class or the group, but is a feature only if that is asked for."""
    for one in ("target", "group"):
        roles[one] = None if roles.get(one) is None else title_of(roles[one])
    for several in ("features", "keep"):
        if roles.get(several) is not None:
            roles[several] = list(map(title_of, roles[several]))
    data = load_data(frame, options, **roles)
    asked = {*(roles.get("features") or ()), *roles.get("keep", ())}
    for name in {c.name for c in data.features}.intersection(frame.titles[: frame.levels]) - asked:
        data = set_role(data, name, "id")
    return data


def _label_values(frame: Frame, data: plain.Dataset) -> dict[str, Any]:
    """The frame's own value for each class, so that answers can be compared with its column."""
    if not data.target or data.target.name not in frame.titles:
        return {}
    cells = values_of(frame.columns[frame.titles.index(data.target.name)])
    found = {}
    for text, cell in sorted({written(cell): cell for cell in cells}.items()):
        number = as_number(text)
        name = cell_text(text)
        found[name if name in data.classes or number is None else number_text(number)] = cell
    return {name: found[name] for name in data.classes if name in found}


def _labels(y: Any) -> Any:
    """A Series as a list, since its library has gaps of its own."""
    if y is None or isinstance(y, np.ndarray | list | tuple):
        return y
    import narwhals as nw

    series = nw.from_native(y, series_only=True, pass_through=True)
    return values_of(series) if isinstance(series, nw.Series) else y


def _check_order(frame: Frame, y: Any) -> None:
    own, other = frame.index, getattr(y, "index", None)
    have_indexes = own is not None and hasattr(other, "equals")
    if have_indexes and not own.equals(other) and own.isin(other).all():
        warn("X and y have the same index in different orders, and are paired by position.")


def _with_target(
    frame: Frame, features: list[str] | None, target: Column | None, title: str
) -> plain.Dataset:
    """The reader sees the class, to guard against leaks. Its labels stay as they were given."""
    if target is None or not frame.columns:
        return _read(frame, ReadOptions(), target="", features=features)
    name = unique_name(title or "class", frame.titles)
    codes = [None if code < 0 else str(code) for code in target.values.tolist()]
    data = _read(frame.with_categories(name, codes), ReadOptions(), target=name, features=features)
    return with_column(data, replace(target, name=name))


def as_dataset(data: Rows, target: str | None = None) -> plain.Dataset:
    """A DataFrame is loaded, with `target` as its class if that is given."""
    if is_frame(data):
        return load(data, target=target)
    if not isinstance(data, plain.Dataset):
        raise InputError(f"The data must be a Dataset or a DataFrame, not {_kind(data)}.")
    if target is not None and target != (data.target.name if data.target else ""):
        raise InputError("A Dataset has its class already. Give target to load.")
    return data


def as_test_set(test: Rows, training: plain.Dataset) -> plain.Dataset | None:
    if isinstance(test, str | os.PathLike):
        return _file_like(Path(test), training)
    if not is_frame(test):
        return None if test is None else as_dataset(test)
    frame = Frame.of(test, "the test set")
    if training.target and training.target.name not in frame.titles:
        raise InputError(f"The test set lacks the class column “{training.target.name}”.")
    return _like(frame, training)


def new_rows(X: Any, training: plain.Dataset) -> Any:
    """A DataFrame's features as a dataset, with a warning for each guess. Others pass through."""
    if isinstance(X, plain.Dataset | np.ndarray | list):
        return X
    if isinstance(X, str | os.PathLike):
        return _file_like(Path(X), training)
    from narwhals.dependencies import is_pandas_series

    if is_pandas_series(X) and X.index.inferred_type == "string":
        X = X.to_frame().T.infer_objects()  # one row
    if not is_frame(X):
        return X
    frame = _named_like(Frame.of(X, "X"), training)
    if not frame.height:
        empty = take_rows(training, np.arange(0))
        return recast(empty, Dataset, caller=Caller.of(frame))
    wanted = {column.name for column in training.features if not column.formula}
    # If one is absent they all stay, for the refusal to list.
    if wanted.issubset(frame.titles):
        wanted.update(*(column.formula.operands for column in training.columns if column.formula))
        frame = frame.without(set(frame.titles) - wanted)
    data = _like(frame, training)
    for note in (note for note in data.notes if note not in training.notes):
        warn(note)
    return data


def _like(frame: Frame, training: plain.Dataset) -> Dataset:
    """Columns take the role and type of their namesakes, and the same values mean missing."""
    options = replace(caller_of(training).options, text_columns=())
    data = read_like(frame, training, options)
    return recast(data, Dataset, caller=Caller.of(frame))


def _file_like(path: Path, training: plain.Dataset) -> Dataset:
    """A table, or a file or a folder that is measured as the training rows were."""
    table = through_reader(path, catalog_where, in_worker=False, way=training.read_by)
    data = read_like(table, training, replace(caller_of(training).options, text_columns=()))
    for note in data.notes:
        warn(note)
    return recast(data, Dataset)


def _named_like(frame: Frame, training: plain.Dataset) -> Frame:
    """Position counts only if one side has no names: it was an array, or has pandas' 0, 1, …."""
    names, titles = [column.name for column in training.features], frame.own_titles
    if len(names) != len(titles) or set(names) & set(frame.titles):
        return frame
    if titles != tuple(map(str, range(len(titles)))):
        if not all(re.fullmatch(r"x\d+", name) for name in names):
            return frame
        warn(f"The model's columns had no names, so {listed(titles)} are matched by position.")
    return frame.renamed(names)

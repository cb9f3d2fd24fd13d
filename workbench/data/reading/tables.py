"""From a source of rows to a dataset."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from workbench.data.column import MISSING, Column, Role, as_number, number_text
from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.data.edits import set_features, taken_as_class
from workbench.data.limits import MAX_CATEGORY_LEVELS
from workbench.data.notices import listed
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.assembly import Assembly
from workbench.data.reading.files import File, Piped
from workbench.data.reading.layout import Layout, find_layout
from workbench.data.reading.options import AUTOMATIC, ReadOptions, TableError, quoted
from workbench.data.reading.roles import guess_roles, is_class_name
from workbench.data.reading.sources import Held, open_file, open_pasted


def read_table(
    path: str | PathLike[str] | Piped | Held,
    options: ReadOptions = AUTOMATIC,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    progress: Progress = no_progress,
) -> Dataset:
    """Read a file, and guess the roles that are not given. `target=""` means no class column."""
    path = path if isinstance(path, Piped | Held) else Path(path)
    source = open_file(path, options, progress)
    table = Assembly(source, find_layout(source), options, progress)
    data = _with_roles(table, name_of(path), target, features, group)
    progress(1.0)
    return data


def read_text(text: str, name: str = "Pasted", options: ReadOptions = AUTOMATIC) -> Dataset:
    """Read cells pasted from a spreadsheet, or any other delimited text."""
    source = open_pasted(text, options)
    return _with_roles(Assembly(source, find_layout(source), options), name, None, None, None)


def read_like(
    path: str | PathLike[str] | Piped | Held, training: Dataset, options: ReadOptions = AUTOMATIC
) -> Dataset:
    """Read a test set or new rows. Columns take the role and type of their namesakes.

    The classes start with those of `training`, in its order and with its styles.
    """
    path = path if isinstance(path, Piped | Held) else Path(path)
    source = open_file(path, options, no_progress)
    table = Assembly(source, _skipping_class(find_layout(source), training), options)
    measured = [column for column in training.features if not column.formula]
    table.require([column.name for column in measured], path.name, "the feature ")
    models = {column.name: column for column in training.columns}
    texts = {name: model.levels for name, model in models.items() if model.levels is not None}
    table.read(texts)
    roles: dict[str, Role] = {
        name: models[name].role if name in models else "ignored" for name in table.columns
    }
    for name, builder in table.numbers().items():
        if roles[name] == "feature" and (refusal := builder.refusal(may_be_text=False)):
            raise refusal
    table.keep_text(name for name, role in roles.items() if role != "feature")
    table.blank_codes([column.name for column in measured], models)
    for name in table.columns.keys() & texts.keys():
        if roles[name] in ("feature", "class"):
            table.columns[name] = _in_levels_of(models[name], table.columns[name])
    for feature in measured:
        if feature.is_number and not table.columns[feature.name].is_number:
            raise TableError(f"{quoted(feature.name)} must hold numbers, as it does in training.")
    data = with_derived(table.dataset(name_of(path), roles, []), training)
    styles = (*training.styles, *data.styles[len(training.styles) :])
    return replace(data, styles=styles) if data.target else data


def _with_roles(
    table: Assembly,
    name: str,
    target: str | None,
    features: Sequence[str] | None,
    group: str | None,
) -> Dataset:
    wanted = [*dict.fromkeys(features or ()), *filter(None, (target, group))]
    table.require([*wanted, *(table.options.missing_in or ())], "The table")
    if twice := [column for column, count in Counter(wanted).items() if count > 1]:
        raise TableError(
            f"{quoted(twice[0])} can be only one of a feature, the class and the group."
        )
    table.read()
    table.drop_blank_columns(wanted)
    table.find_measurements()
    mixed = [column for column, builder in table.numbers().items() if builder.holds_text()]
    table.as_text(mixed)
    declared = table.declared_roles()
    guessed = guess_roles(list(table.columns.values()), target, features, group, declared)
    roles, notes = guessed.by_name, guessed.notes
    for column, builder in table.numbers().items():
        guessed_class = roles[column] == "class" and column != target and not is_class_name(column)
        if (roles[column] == "feature" or guessed_class) and (refusal := builder.refusal()):
            raise refusal
    table.keep_text(column for column, role in roles.items() if role != "feature")
    table.blank_codes([column for column, role in roles.items() if role == "feature"], {})
    for column in features or ():
        if len(levels := table.columns[column].levels or ()) > MAX_CATEGORY_LEVELS:
            raise TableError(
                f"{quoted(column)} cannot be a feature: it has {len(levels):,} categories, and the "
                f"limit is {MAX_CATEGORY_LEVELS}."
            )
    notes += [
        f"{quoted(column)} mixes numbers and words, and is read as text."
        for column in mixed
        if roles[column] == "feature"
    ]
    if aside := [column for column, role in declared.items() if role == roles[column] == "ignored"]:
        notes.append(f"The file itself keeps {listed(aside)} out of the features.")
    stated = [column for column, role in declared.items() if role == roles[column] == "class"]
    if stated and target is None and not is_class_name(stated[0]):
        notes.append(taken_as_class(stated[0]))
    data = replace(table.dataset(name, roles, notes), class_candidates=guessed.candidates)
    return set_features(data, features) if features else data


def name_of(path: File | Held) -> str:
    if isinstance(path, Piped | Held):
        return path.name
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _skipping_class(layout: Layout, training: Dataset) -> Layout:
    """Rows with no header and no class: the columns after the class keep their training names."""
    numbered = [c.name for c in training.columns if re.fullmatch(r"x\d+", c.name)]
    target = training.target
    if layout.header or not target or target.name not in numbered:
        return layout
    names = sorted(set(numbered) - {target.name}, key=lambda name: int(name[1:]))
    return replace(layout, names=tuple(names)) if len(names) == len(layout.names) else layout


def _in_levels_of(model: Column, column: Column) -> Column:
    """Recode text into the levels of `model`, then any new ones. "1.0" is the level "1"."""
    code_of = {level: code for code, level in enumerate(model.levels or ())}
    by_number = {as_number(level): level for level in code_of}

    def recoded(level: str) -> int:
        number = as_number(level.replace(",", "."))
        if level not in code_of and number is not None:
            level = by_number.get(number, level if None in by_number else number_text(number))
        return code_of.setdefault(level, len(code_of))

    codes = np.array([*map(recoded, column.levels or ()), MISSING], np.int32)
    return replace(column, values=codes[column.values], levels=tuple(code_of))

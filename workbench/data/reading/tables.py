"""From a source of rows to a dataset."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from workbench.data.column import MISSING, Column, Role, as_number, number_text
from workbench.data.dataset import Dataset
from workbench.data.derived import with_derived
from workbench.data.edits import set_features
from workbench.data.limits import MAX_CATEGORY_LEVELS
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.body import Body
from workbench.data.reading.builders import NumberBuilder, TextBuilder
from workbench.data.reading.files import File, Piped
from workbench.data.reading.layout import Layout, find_layout
from workbench.data.reading.options import AUTOMATIC, ReadOptions, TableError, quoted
from workbench.data.reading.roles import guess_roles, is_class_name
from workbench.data.reading.sources import RawTable, open_file, open_pasted


def read_table(
    path: str | PathLike[str] | Piped,
    options: ReadOptions = AUTOMATIC,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    progress: Progress = no_progress,
) -> Dataset:
    """Read a file, and guess the roles that are not given. `target=""` means no class column."""
    path = path if isinstance(path, Piped) else Path(path)
    source = open_file(path, options, progress)
    table = _Table(source, find_layout(source), options, progress)
    data = _with_roles(table, _name_of(path), target, features, group)
    progress(1.0)
    return data


def read_text(text: str, name: str = "Pasted", options: ReadOptions = AUTOMATIC) -> Dataset:
    """Read cells pasted from a spreadsheet, or any other delimited text."""
    source = open_pasted(text, options)
    return _with_roles(_Table(source, find_layout(source), options), name, None, None, None)


def read_like(
    path: str | PathLike[str] | Piped, training: Dataset, options: ReadOptions = AUTOMATIC
) -> Dataset:
    """Read a test set or new rows. Columns take the role and type of their namesakes.

    The classes start with those of `training`, in its order and with its styles.
    """
    path = path if isinstance(path, Piped) else Path(path)
    source = open_file(path, options, no_progress)
    table = _Table(source, _skipping_class(find_layout(source), training), options)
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
    for name in table.columns.keys() & texts.keys():
        if roles[name] in ("feature", "class"):
            table.columns[name] = _in_levels_of(models[name], table.columns[name])
    for feature in measured:
        if feature.is_number and not table.columns[feature.name].is_number:
            raise TableError(f"{quoted(feature.name)} must hold numbers, as it does in training.")
    data = with_derived(table.dataset(_name_of(path), roles, []), training)
    styles = (*training.styles, *data.styles[len(training.styles) :])
    return replace(data, styles=styles) if data.target else data


class _Table:
    """The columns of a source. Those first read as numbers can be read again as text."""

    def __init__(
        self,
        source: RawTable,
        layout: Layout,
        options: ReadOptions,
        progress: Progress = no_progress,
    ) -> None:
        self._source, self._layout, self._options = source, layout, options
        self._progress, self._done = progress, 0.0
        self._builders: dict[str, NumberBuilder | TextBuilder] = {}
        self._notes: list[str] = []
        self.columns: dict[str, Column] = {}
        self.require(options.text_columns, "The table")

    def require(self, names: Iterable[str], owner: str, kind: str = "") -> None:
        present = self._layout.names
        if absent := [name for name in names if name not in present]:
            shown = ", ".join(map(quoted, present[:30])) + (" …" if present[30:] else "")
            raise TableError(
                f"{owner} lacks {kind or 'the '}column{'s' if absent[1:] else ''} "
                f"{', '.join(map(quoted, absent[:10]))}. Its columns are {shown}."
            )

    def read(self, texts: Mapping[str, Sequence[str]] | None = None) -> None:
        """Read every column. `texts` are the levels of training columns, which fix the types."""
        layout, options = self._layout, self._options
        for index, name in enumerate(layout.names):
            numeric = index in layout.numeric if texts is None else name not in texts
            self._builders[name] = (
                NumberBuilder(name, options, layout)
                if numeric and name not in options.text_columns
                else TextBuilder(name, options, (texts or {}).get(name, ()))
            )
        self._fill(layout.names)
        if not self.columns or not len(self.columns[layout.names[0]].values):
            raise TableError("The table has column names but no rows.")

    def drop_blank_columns(self, wanted: Sequence[str]) -> None:
        for index in self._layout.unnamed:
            name = self._layout.names[index]
            builder = self._builders[name]
            clean = isinstance(builder, NumberBuilder) and not builder.refusal()
            if clean and name not in wanted and self.columns[name].missing.all():
                del self.columns[name], self._builders[name]
        if not self.columns:
            raise TableError("The table has no values.")

    def numbers(self) -> dict[str, NumberBuilder]:
        return {name: b for name, b in self._builders.items() if isinstance(b, NumberBuilder)}

    def keep_text(self, names: Iterable[str]) -> None:
        """Turn to text those of these columns that would lose something as numbers."""
        numbers, layout = self.numbers(), self._layout
        coded = {layout.names[index] for index in layout.coded}
        self.as_text([n for n in names if n in numbers and (n in coded or numbers[n].refusal())])

    def as_text(self, names: Sequence[str]) -> None:
        if names:
            self._builders |= {name: TextBuilder(name, self._options) for name in names}
            self._fill(names)

    def _fill(self, names: Sequence[str]) -> None:
        position = {name: index for index, name in enumerate(self._layout.names)}
        body = Body(self._source, self._layout)
        for lines, cells in body:
            for name in names:
                self._builders[name].add(cells[position[name] :: len(position)], lines)
            self._done = max(self._done, min(lines[-1] / max(self._source.lines, 1), 0.99))
            self._progress(self._done)
        self._notes = body.notes
        self.columns |= {name: self._builders[name].column() for name in names}

    def dataset(self, name: str, roles: Mapping[str, Role], role_notes: list[str]) -> Dataset:
        notes = [*self._layout.notes, *self._notes]
        if len(sheets := self._source.sheets) > 1 and self._options.sheet is None:
            sheet = quoted(self._source.options.sheet or "")
            notes.insert(0, f"This is the sheet {sheet}, one of {len(sheets)} in the workbook.")
        columns = []
        for column in self.columns.values():
            role = roles[column.name]
            columns.append(replace(column.as_text() if role == "class" else column, role=role))
            if role in ("feature", "class"):
                notes += self._builders[column.name].notes + _spelling_notes(column)
        return Dataset(name, tuple(columns), notes=(*notes, *role_notes))


def _with_roles(
    table: _Table, name: str, target: str | None, features: Sequence[str] | None, group: str | None
) -> Dataset:
    wanted = [*dict.fromkeys(features or ()), *filter(None, (target, group))]
    table.require(wanted, "The table")
    if twice := [column for column in wanted if wanted.count(column) > 1]:
        raise TableError(
            f"{quoted(twice[0])} can be only one of a feature, the class and the group."
        )
    table.read()
    table.drop_blank_columns(wanted)
    mixed = [column for column, builder in table.numbers().items() if builder.holds_text()]
    table.as_text(mixed)
    guessed = guess_roles(list(table.columns.values()), target, features, group, {})
    roles, notes = guessed.by_name, guessed.notes
    for column, builder in table.numbers().items():
        guessed_class = roles[column] == "class" and column != target and not is_class_name(column)
        if (roles[column] == "feature" or guessed_class) and (refusal := builder.refusal()):
            raise refusal
    table.keep_text(column for column, role in roles.items() if role != "feature")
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
    data = replace(table.dataset(name, roles, notes), class_candidates=guessed.candidates)
    return set_features(data, features) if features else data


def _name_of(path: File) -> str:
    if isinstance(path, Piped):
        return path.name
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _spelling_notes(column: Column) -> list[str]:
    seen: dict[str, str] = {}
    for level in column.levels or ():
        bare = unicodedata.normalize("NFKC", level).casefold().strip(" .\0")
        if (twin := seen.setdefault(bare, level)) != level and len(bare) > 2:
            names = f"{quoted(twin)} and {quoted(level)} in {quoted(column.name)}"
            return [f"{names} look alike, but are kept apart."]
    return []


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

"""A source's columns while their types are settled, and the notes on how that was done."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.column import Column, Role, number_text
from workbench.data.dataset import Dataset, Rereading
from workbench.data.limits import MAX_CELLS, MAX_CLASSES
from workbench.data.notices import counted, listed
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.body import Body
from workbench.data.reading.builders import NumberBuilder, TextBuilder
from workbench.data.reading.layout import Layout
from workbench.data.reading.measurements import are_measurements
from workbench.data.reading.missing_codes import missing_codes
from workbench.data.reading.options import Fix, Note, ReadOptions, TableError, quoted
from workbench.data.reading.raw import RawTable

_MOST_COLUMN_NOTES = 40


class Assembly:
    """The columns of a source. Those first read as numbers can be read again as text."""

    def __init__(
        self,
        source: RawTable,
        layout: Layout,
        options: ReadOptions,
        progress: Progress = no_progress,
    ) -> None:
        self._source, self._layout, self.options = source, layout, options
        self._progress, self._done = progress, 0.0
        self._builders: dict[str, NumberBuilder | TextBuilder] = {}
        self._notes: list[str] = []
        self._code_notes: list[Note] = []
        self.columns: dict[str, Column] = {}
        self.require(options.text_columns, "The table")

    def require(self, names: Iterable[str], owner: str, kind: str = "") -> None:
        present = self._layout.names
        known = set(present)
        if absent := [name for name in names if name not in known]:
            shown = ", ".join(map(quoted, present[:30])) + (" …" if present[30:] else "")
            raise TableError(
                f"{owner} lacks {kind or 'the '}column{'s' if absent[1:] else ''} "
                f"{', '.join(map(quoted, absent[:10]))}. Its columns are {shown}."
            )

    def read(self, texts: Mapping[str, Sequence[str]] | None = None) -> None:
        """Read every column. `texts` are the levels of training columns, which fix the types."""
        layout, options, rows = self._layout, self.options, self._likely_rows
        for index, name in enumerate(layout.names):
            numeric = index in layout.numeric if texts is None else name not in texts
            self._builders[name] = (
                NumberBuilder(name, options, layout, rows, measurements=texts is not None)
                if numeric and name not in options.text_columns
                else TextBuilder(name, options, (texts or layout.texts).get(name, ()))
            )
        self._fill(layout.names)
        if not self.columns or not len(self.columns[layout.names[0]].values):
            raise TableError("The table has column names but no rows.")

    def find_measurements(self) -> None:
        """Read again, as numbers, the columns whose words are mostly such as "1.4 cm" or "<0.5"."""
        layout, options = self._layout, self.options
        doubtful = {name: b for name, b in self.numbers().items() if b.has_quantities}
        before = {name: self.columns[name] for name in doubtful}
        self.as_text(list(doubtful))
        fixed = {*layout.texts, *options.text_columns}
        found = [
            name
            for name, builder in self._builders.items()
            if isinstance(builder, TextBuilder) and name not in fixed
            if are_measurements(builder.cells())
        ]
        self._builders |= doubtful
        self.columns |= before
        if found:
            rows = self._likely_rows
            self._builders |= {n: NumberBuilder(n, options, layout, rows, True) for n in found}
            self._fill(found)

    @property
    def _likely_rows(self) -> int:
        return min(self._source.lines, MAX_CELLS // max(len(self._layout.names), 1))

    def blank_codes(self, names: Iterable[str], training: Mapping[str, Column]) -> None:
        """Make codes such as -999 missing, unless the user has named the column's codes."""
        found = defaultdict(list)
        for name in names if self._source.may_have_codes else ():
            column, model = self.columns[name], training.get(name)
            if not column.is_number or name in (self.options.missing_in or ()):
                continue
            if codes := missing_codes(column.values, model.values if model else None):
                values = np.where(np.isin(column.values, codes), np.nan, column.values)
                self.columns[name] = column.with_values(values)
                found[" or ".join(map(number_text, codes))].append(name)
        self._code_notes = [
            Note(
                f"{codes} in {listed(columns)} is read as missing, as it is far from the rest.",
                Fix.without_codes(self.options, columns),
            )
            for codes, columns in found.items()
        ]

    def declared_roles(self) -> dict[str, Role]:
        """A file's class may be a measurement, which is no class here."""
        return {
            name: role
            for name, role in self._layout.roles.items()
            if name in self.columns and (role != "class" or _can_be_class(self.columns[name]))
        }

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
        coded |= {name for name, builder in numbers.items() if builder.has_quantities}
        self.as_text([n for n in names if n in numbers and (n in coded or numbers[n].refusal())])

    def as_text(self, names: Sequence[str]) -> None:
        if names:
            self._builders |= {name: TextBuilder(name, self.options) for name in names}
            self._fill(names)

    def _fill(self, names: Sequence[str]) -> None:
        position = {name: index for index, name in enumerate(self._layout.names)}
        if whole := self._source.column:
            for name in names:
                is_numeric = isinstance(builder := self._builders[name], NumberBuilder)
                if isinstance(column := whole(position[name], is_numeric), list):
                    builder.add(column, range(self._layout.start, self._source.lines))
                elif isinstance(builder, NumberBuilder):
                    builder.add_numbers(column)
                self.columns[name] = builder.column()
            return
        body = Body(self._source, self._layout)
        for lines, cells in body:
            for name in names:
                if isinstance(cells, list):
                    self._builders[name].add(cells[position[name] :: len(position)], lines)
                else:
                    self._builders[name].add_batch(cells, position[name], lines)
            self._done = max(self._done, min(lines[-1] / max(self._source.lines, 1), 0.99))
            self._progress(self._done)
        self._notes = body.notes
        self.columns |= {name: self._builders[name].column() for name in names}

    def dataset(self, name: str, roles: Mapping[str, Role], role_notes: list[str]) -> Dataset:
        columns, column_notes = [], [*self._code_notes]
        for column in self.columns.values():
            role = roles[column.name]
            columns.append(replace(column.as_text() if role == "class" else column, role=role))
            if role in ("feature", "class"):
                column_notes += self._builders[column.name].notes
        if rest := column_notes[_MOST_COLUMN_NOTES:]:
            more = f"{counted(len(rest), 'more notice')} about single columns: not listed."
            column_notes[_MOST_COLUMN_NOTES:] = [Note(more)]
        plain = map(Note, (*self._layout.notes, *self._notes))
        notes = [*self._source.notes, *plain, *column_notes, *map(Note, role_notes)]
        data = Dataset(
            name,
            tuple(columns),
            notes=tuple(note.text for note in notes),
            rereadings={
                text: Rereading(fix.label, vars(fix.options), fix.flags)
                for text, fix in notes
                if fix
            },
        )
        return self._source.finish(data) if self._source.finish else data


def _can_be_class(column: Column) -> bool:
    is_measured = column.is_number and bool((column.values % 1 > 0).any())
    return not is_measured and len(column.as_text().levels or ()) <= MAX_CLASSES

"""The options of every command that reads a table."""

import csv
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from workbench.cli.options import wants_plugins
from workbench.cli.output import progress
from workbench.data.dataset import Dataset, ReadBy
from workbench.data.edits import sample_rows
from workbench.data.errors import InputError
from workbench.data.progress import Progress
from workbench.data.reading.files import File, input_file
from workbench.data.reading.options import ReadOptions
from workbench.data.reading.sources import Held
from workbench.data.reading.tables import read_like
from workbench.project.document import Document, ViewState
from workbench.project.opening import is_project, load_data, open_document
from workbench.registry.discovery import catalog_where
from workbench.registry.extensions.readers import through_reader


@dataclass(frozen=True)
class Reading:
    context: Context
    target: Annotated[
        str | None, Option(metavar="COLUMN", help='The class column, or "" for none.')
    ] = None
    features: Annotated[str | None, Option(metavar="A,B", help="The feature columns.")] = None
    group: Annotated[
        str | None, Option(metavar="COLUMN", help='Keep its rows together in splits; "" for none.')
    ] = None
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Use it as a feature after all. Can be repeated."),
    ] = None
    split_copies: Annotated[
        bool, Option("--split-copies", help="Let copied rows fall on both sides of a split.")
    ] = False
    dataset: Annotated[str | None, Option(metavar="NAME", help="Which dataset of a project.")] = (
        None
    )
    reload: Annotated[
        bool, Option("--reload", help="Read a project's tables again, if they have changed.")
    ] = False
    reload_from: Annotated[
        Path | None, Option(metavar="FILE", help="The same, with this as the dataset's table.")
    ] = None
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="Use N of the rows, drawn at random.")
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as cp1251 or cp932.")] = None
    separator: Annotated[
        str | None, Option(metavar="CHAR", help="One character, tab or space.")
    ] = None
    decimal: Annotated[str | None, Option(metavar="MARK", help="The decimal mark: . or ,")] = None
    header: Annotated[
        int | None, Option(min=0, metavar="LINE", help="The line of column names, or 0 for none.")
    ] = None
    missing: Annotated[
        list[str] | None, Option(metavar="WORD", help="Also means missing. Can be repeated.")
    ] = None
    missing_in: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=WORD", help="The same for one column; COLUMN= for no code at all."),
    ] = None
    text: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Read as text. Can be repeated.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="Which sheet of a workbook.")] = None
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="For a folder, as in measure=pixels. Can be repeated."),
    ] = None

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(
            encoding=self.encoding,
            separator=self.separator,
            decimal=self.decimal,
            header=self.header,
            missing=tuple(self.missing) if self.missing else None,
            text_columns=tuple(self.text or ()),
            sheet=self.sheet,
            missing_in=self._missing_by_column() or None,
        )

    def _missing_by_column(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for given in self.missing_in or ():
            column, _, word = given.rpartition("=")
            if not column:
                raise InputError(f"--missing-in takes COLUMN=WORD, not “{given}”.")
            words.setdefault(column, []).extend([word] if word else [])
        return words

    def _way(self) -> ReadBy:
        pairs = [given.partition("=") for given in self.option or ()]
        for name in (name for name, equals, _ in pairs if not equals):
            raise InputError(f"--option takes NAME=VALUE, not “{name}”.")
        return ReadBy(options={name: value for name, _, value in pairs})

    def open(self, path: Path) -> tuple[Document, ViewState]:
        features = None
        if self.features is not None:
            # As a line of CSV, so that a name with a comma can be quoted.
            names = next(csv.reader([" ".join(self.features.splitlines())], skipinitialspace=True))
            features = [name.strip() for name in names]
        file = input_file(path)
        with progress(f"Reading {file.name}") as show:
            choices: dict[str, Any] = {"target": self.target, "group": self.group}
            choices |= {"keep": self.keep or (), "split_copies": self.split_copies}
            choices |= {"features": features, "dataset": self.dataset}
            choices["reload"] = input_file(self.reload_from) if self.reload_from else self.reload
            table = self._table(file, show, self._way())
            document, view = open_document(table, self.options, **choices)
        if self.sample and self.sample < len(data := document.dataset):
            document = document.with_dataset(replace(sample_rows(data, self.sample), key=data.key))
        return document, view

    def load_like(self, path: Path, training: Dataset) -> Dataset:
        """A test set or new rows. The overrides apply to this file too."""
        file = input_file(path)
        with progress(f"Reading {file.name}") as show:
            if is_project(path):
                return load_data(file, reload=self.reload)
            return read_like(self._table(file, show, training.read_by), training, self.options)

    def _table(self, file: File, show: Progress, way: ReadBy | None) -> File | Held:
        third_party = wants_plugins(self.context, self.context.params.get("no_plugins", False))
        catalogs = partial(catalog_where, third_party=third_party)
        return through_reader(file, catalogs, show, way=way) if isinstance(file, Path) else file

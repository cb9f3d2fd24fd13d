"""A file or pasted text, and what comes of reading it."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from workbench.data.dataset import Dataset, ReadBy
from workbench.data.errors import InputError
from workbench.data.progress import Progress
from workbench.data.reading.files import File
from workbench.data.reading.formats.columns import Columns
from workbench.data.reading.formats.workbooks import is_workbook
from workbench.data.reading.options import AUTOMATIC, ReadOptions
from workbench.data.reading.previewing import Preview, preview
from workbench.data.reading.tables import read_like, read_table, read_text
from workbench.data.samples import load_sample
from workbench.pictures.views import Axes, telling_axes
from workbench.project.linking.links import Content, Link
from workbench.project.reloading import Reloaded, reload_table
from workbench.registry.catalog import CatalogSource


@dataclass(frozen=True)
class TableInput:
    """A table to read: a file, or else the text itself.

    Attributes:
        like: The training data, whose types and roles it takes.
        replaces: The dataset that it is a later version of, with its link.
        way: The reader and options for what is no table, unless they are those of `like`.
        others: More files for the reader, to be read with this one.
    """

    place: File | str
    options: ReadOptions = AUTOMATIC
    like: Dataset | None = None
    replaces: tuple[Dataset, Link] | None = None
    way: ReadBy | None = None
    others: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        return "the pasted table" if isinstance(self.place, str) else self.place.name

    @property
    def is_folder(self) -> bool:
        return isinstance(self.place, Path) and self.place.is_dir()

    def preview(self) -> Preview:
        return preview(self.place, self.options)

    def read(self, progress: Progress) -> "Loaded":
        if isinstance(self.place, str):
            data = read_text(self.place, options=self.options)
        elif self.replaces:
            reloaded = reload_table(*self.replaces, self.place, self.options, progress)
            return Loaded(self, reloaded.data, Axes(), reloaded.link, reloaded)
        elif self.like:
            data = read_like(self.place, self.like, self.options)
        elif isinstance(self.place, Path):
            # First, so that a file that changes while it is read counts as changed.
            content = Content.of(self.place)
            data = read_table(self.place, self.options, progress=progress)
            link = Link.to(self.place, self.options, content, data)
            return Loaded(self, data, telling_axes(data), link)
        else:
            data = read_table(self.place, self.options, progress=progress)
        return Loaded(self, data, telling_axes(data))

    def read_if_clear(self, catalogs: CatalogSource, progress: Progress) -> "Loaded | NeedsPreview":
        """A reader's file has no preview, so its refusal or failure is raised."""
        from workbench.registry.extensions.readers import through_reader

        if isinstance(self.place, Path) and not self.replaces:
            way = self.like.read_by if self.like else self.way
            found = through_reader(self.place, catalogs, progress, way=way, others=self.others)
            if isinstance(found, Columns):
                data = read_like(found, self.like) if self.like else read_table(found)
                return Loaded(self, data, telling_axes(data))
        if self._has_several_tables():
            return NeedsPreview(self.preview())
        try:
            return self.read(progress)
        except InputError as error:
            return NeedsPreview(self.preview(), error)

    def _has_several_tables(self) -> bool:
        """Empty sheets and cover notes do not count."""
        path = self.place
        if self.replaces or not (isinstance(path, Path) and is_workbook(path)):
            return False
        sheets = self.preview().sheets
        starts = (preview(path, replace(self.options, sheet=name)).rows for name in sheets)
        tables = (rows for rows in starts if len(rows) > 2 and len(rows[0]) > 1)
        return len(sheets) > 1 and len(list(islice(tables, 2))) > 1


@dataclass(frozen=True)
class Loaded:
    source: TableInput
    data: Dataset
    axes: Axes
    link: Link | None = None
    reloaded: Reloaded | None = None


@dataclass(frozen=True)
class NeedsPreview:
    """A table that the user must look at. With no `error`, the question is which sheet to read."""

    preview: Preview
    error: InputError | None = None


def open_sample(id: str) -> tuple[Dataset, Axes]:
    return (data := load_sample(id)), telling_axes(data)

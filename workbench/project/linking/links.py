"""The tie between a dataset and its table's file, and whether either has changed since."""

import hashlib
import stat
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np

from workbench.data.column import MISSING, Column, plain_numbers
from workbench.data.dataset import Dataset, new_key
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.files import check_size, refusing_unreadable
from workbench.data.reading.options import ReadOptions, TableError, quoted

FileState = Literal["same", "changed", "gone", "unreadable"]


@dataclass(frozen=True)
class Content:
    """A file's size and SHA-256. Its times say nothing, since copying and syncing change them."""

    size: int
    digest: str

    @classmethod
    def of(cls, path: Path) -> Self:
        with refusing_unreadable(path):
            if not stat.S_ISREG((found := path.stat()).st_mode):
                raise TableError(f"“{path}” is a folder, pipe or device, not a file.")
            check_size(path.name, found.st_size)
            with path.open("rb") as file:
                return cls(found.st_size, hashlib.file_digest(file, "sha256").hexdigest())


@dataclass(frozen=True)
class Link:
    """Where a dataset was read from, and how.

    Attributes:
        place: The file as the project states it, with forward slashes. Anyone may have written it.
        path: The file on this computer, if the user chose it or it was found with the project.
        titles: By the name of each column that came from the file, its title there.
        cells: A hash of the cells as they were read, which tells whether they have been edited.
        labels: By title, the file's classes that the user has renamed, and their names now.
        sample: The number of rows that are drawn from the file, if not all.
        key: What this computer remembers the path by.
    """

    place: str
    path: Path | None
    options: ReadOptions
    content: Content
    titles: Mapping[str, str]
    cells: str = ""
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    sample: int | None = None
    key: str = field(default_factory=new_key)

    @classmethod
    def to(cls, path: Path, options: ReadOptions, content: Content, data: Dataset) -> Self:
        """For a dataset that has just been read."""
        titles = {column.name: column.name for column in data.columns}
        return cls(path.name, path.absolute(), options, content, titles).holding(data)

    @property
    def name(self) -> str:
        return self.place.rpartition("/")[2]

    @property
    def change_sentence(self) -> str:
        return f"{quoted(self.name)} has changed since it was read."

    def state(self) -> FileState:
        """This waits on the disk. A file of another size is not read."""
        try:
            if not self.path or not stat.S_ISREG((found := self.path.stat()).st_mode):
                return "gone"
            is_same = found.st_size == self.content.size and Content.of(self.path) == self.content
        except (FileNotFoundError, NotADirectoryError):
            return "gone"
        except (OSError, TableError):
            return "unreadable"
        return "same" if is_same else "changed"

    def holding(self, data: Dataset) -> Self:
        """With these cells as the unedited ones."""
        return replace(self, cells=self._hash_cells(data))

    def is_edited(self, data: Dataset) -> bool:
        """Whether it has cells, rows or columns that reading its file would not bring back."""
        has_own = any(c.name not in self.titles and not c.formula for c in data.columns)
        return has_own or self._hash_cells(data) != self.cells

    def as_in_file(self, data: Dataset) -> dict[str, Column]:
        """The columns that came from the file, by title, with the file's names for the classes."""
        columns = {self.titles[c.name]: c for c in data.columns if c.name in self.titles}
        for title in columns.keys() & self.labels.keys():
            back = {name: label for label, name in self.labels[title].items()}
            columns[title] = relabelled(columns[title], back)
        return columns

    def _hash_cells(self, data: Dataset) -> str:
        """Names, roles, the order of columns and levels, and numbers as categories leave it be."""
        hashed = hashlib.sha256()
        for _, column in sorted(self.as_in_file(data).items()):
            if numbers := plain_numbers(column := _by_appearance(column)):
                values = np.where(numbers.missing, np.inf, numbers.values + 0.0).astype("<f8")
            else:
                values = column.values.astype("<i4")
                hashed.update("\0".join(column.levels or ()).encode(errors="replace"))
            hashed.update(b"" if column.missing.all() else values.data)
        return hashed.hexdigest()

    def with_column_renamed(self, old: str, name: str) -> Self:
        return replace(self, titles={name if n == old else n: t for n, t in self.titles.items()})

    def with_class_renamed(self, column: str, old: str, name: str) -> Self:
        if (title := self.titles.get(column)) is None:
            return self
        own = self.labels.get(title, {})
        labels = {label: name if now == old else now for label, now in own.items()}
        if old not in own.values():
            labels.setdefault(old, name)
        return replace(self, labels={**self.labels, title: labels})


def relabelled(column: Column, names: Mapping[str, str], first: Sequence[str] = ()) -> Column:
    """Text with its levels renamed, and merged if they then match. The `first` levels lead."""
    if column.levels is None:
        return column
    code_of = {level: code for code, level in enumerate(first)}
    codes = [code_of.setdefault(names.get(level, level), len(code_of)) for level in column.levels]
    values = np.array([*codes, MISSING], np.int32)[column.values]
    return replace(column, values=values, levels=tuple(code_of))


def _by_appearance(column: Column) -> Column:
    """With only the levels that have rows, in the order of their first rows."""
    if column.levels is None:
        return column
    codes, rows = np.unique(column.values[~column.missing], return_index=True)
    used = tuple(column.levels[code] for code in codes[np.argsort(rows)].tolist())
    return replace(relabelled(column, {}, used), levels=used)


class Watch:
    """A repeated look at a link's file, which is read only once it has stopped changing.

    Attributes:
        state: None while there is no telling, as when the file is being written.
        is_dismissed: The user has heard of it. It is news again when the file is next written.
    """

    def __init__(self, link: Link) -> None:
        self.link, self.is_dismissed = link, False
        self.state: FileState | None = None
        self._seen: tuple[int, ...] | None = None

    def is_of(self, link: Link) -> bool:
        return (link.path, link.content) == (self.link.path, self.link.content)

    def look(self, _: Progress = no_progress) -> FileState | None:
        seen: tuple[int, ...] = ()
        if path := self.link.path:
            with suppress(OSError):
                found = path.stat()
                seen = found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino
        if seen != self._seen:
            self._seen, self.state, self.is_dismissed = seen, None, False
        elif self.state in (None, "unreadable"):
            self.state = self.link.state()
        return self.state

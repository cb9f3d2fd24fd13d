"""Readers: other kinds of file, and folders of them, as datasets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.extensions.base import Extension

ColumnRole = Literal["feature", "group", "id", "ignored"]
MAX_THUMBNAIL_BYTES, MAX_THUMBNAIL_SIDE = 100_000, 512


@dataclass(frozen=True)
class Files:
    """What a reader is asked to read.

    Attributes:
        path: The file or folder that the user opened.
        paths: That file and any dropped with it, or else those in the folder that it takes.
        progress: Call it with the share done, at least once a minute. It raises on Cancel.
        options: The value of each of the reader's options, by name.
    """

    path: Path
    paths: Sequence[Path]
    progress: Callable[[float], None] = lambda share: None
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Contents:
    """What a reader found.

    Attributes:
        columns: By name, the cells of each: all numbers or all text. NaN and None are missing.
        target: The class column. Without one it is worked out, as for any table.
        roles: Those of other columns, where they are not to be worked out.
        notices: A sentence for each thing to know, such as a file that could not be read.
        credit: Who collected the data.
        units: Those of some columns, such as "Hz".
        thumbnails: For a column of texts, such as file names, a small JPEG for each text.
    """

    columns: Mapping[str, Any]
    target: str | None = None
    roles: Mapping[str, ColumnRole] = field(default_factory=dict)
    notices: Sequence[str] = ()
    credit: str = ""
    units: Mapping[str, str] = field(default_factory=dict)
    thumbnails: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)

    def plain(self) -> "Contents":
        """With each column as a float array or a list of texts. Raises if it is ill-formed."""
        columns = {str(name): _cells(name, cells) for name, cells in self.columns.items()}
        if len(lengths := {len(cells) for cells in columns.values()}) > 1:
            raise ValueError(f"its columns have from {min(lengths)} to {max(lengths)} rows")
        for name in (*self.roles, *filter(None, [self.target])):
            if name not in columns:
                raise ValueError(f"it gives a role to “{name}”, which is no column")
        for role in set(self.roles.values()) - {"feature", "group", "id", "ignored"}:
            raise ValueError(f"a role is feature, group, id or ignored, not “{role}”")
        if list(self.roles.values()).count("group") > 1:
            raise ValueError("only one column can be the group")
        notices = [self.notices] if isinstance(self.notices, str) else self.notices
        roles = {str(name): role for name, role in self.roles.items()}
        target = str(self.target) if self.target else None
        units = {str(name): str(unit) for name, unit in self.units.items()}
        thumbnails = {}
        for name, jpegs in self.thumbnails.items():
            if not isinstance(columns.get(name), list):
                raise ValueError(f"it gives thumbnails to “{name}”, which is no column of texts")
            thumbnails[str(name)] = {str(text): bytes(jpeg) for text, jpeg in jpegs.items()}
            check_thumbnails(thumbnails[name].values())
        words = tuple(map(str, notices)), str(self.credit)
        return Contents(columns, target, roles, *words, units, thumbnails)


def check_thumbnails(jpegs: Iterable[bytes]) -> None:
    if any(not j.startswith(b"\xff\xd8\xff") or len(j) > MAX_THUMBNAIL_BYTES for j in jpegs):
        raise ValueError(f"a thumbnail must be a JPEG of at most {MAX_THUMBNAIL_BYTES // 1000} kB")


def _cells(name: str, cells: Any) -> Floats | list[str]:
    is_numeric = isinstance(cells, np.ndarray) and cells.dtype.kind in "iubf"
    array = cells if is_numeric else np.array(cells, object)
    if array.ndim != 1:
        raise ValueError(f"the column “{name}” is not one list of cells")
    if is_numeric or not any(isinstance(cell, str) for cell in array):
        return np.array(array, np.float64)
    return ["" if cell is None or cell != cell else str(cell) for cell in array]


@dataclass(frozen=True)
class ReaderOption:
    """A choice in how to read. Its value is a text.

    Attributes:
        name: Its name in commands, in Python and in projects.
        choices: The label of each value, if only some are allowed.
        only_if: Show it only while other options have these values.
    """

    name: str
    label: str
    help: str = ""
    default: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    only_if: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Reader(Extension):
    """A way to read files that are not tables.

    Attributes:
        suffixes: The endings of its files' names, such as `["wav", "flac"]`. A table's own, such
            as `csv`, belong to the workbench.
        read: Returns the `Contents` of some `Files`. Raise `CannotFit` with a sentence to refuse.
        folders: Whether it also takes a folder of such files. The reader with most files gets it.
        options: The dataset remembers their values, so that new files are read the same way.
        example: For the check: writes a small input into the folder given, and returns its path.
        simulate: For lessons: `simulate(folder, size, seed)` does the same with `size` rows.
    """

    noun = "reader"

    suffixes: Sequence[str]
    read: Callable[[Files], Contents]
    folders: bool = False
    options: Sequence[ReaderOption] = ()
    example: Callable[[Path], Path] | None = None
    simulate: Callable[[Path, int, int], Path] | None = None

    def takes(self, name: str) -> bool:
        """Whether a file's name has one of its suffixes."""
        return name.lower().endswith(tuple(f".{s.lower().lstrip('.')}" for s in self.suffixes))

    def files_at(self, path: Path, progress: Callable[[float], None] = lambda _: None) -> Files:
        paths = [each for each in files_in(path) if self.takes(each.name)]
        options = {each.name: each.default for each in self.options}
        return Files(path, paths if path.is_dir() else [path], progress, options)


def files_in(folder: Path, depth: int = 3) -> list[Path]:
    """Its files, to three folders down, in the same order on every system. None is hidden."""
    try:
        entries = sorted(folder.iterdir(), key=lambda each: each.name)
    except OSError:
        return []
    found = []
    for each in (each for each in entries if not each.name.startswith((".", "__MACOSX"))):
        if not each.is_dir():
            found.append(each)
        elif depth:
            found += files_in(each, depth - 1)
    return found

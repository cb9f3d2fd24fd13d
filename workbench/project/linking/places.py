"""Where a project says that a table is, and where that is on this computer.

A project may come from anyone and go to anyone. So it names no folder outside its own, and is
believed only about ordinary tables inside it. Whole paths stay in the user's data folder, and hold
only what the user chose there or what was found with a project.
"""

import json
import os
import re
import stat
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.data.errors import InputError
from workbench.data.reading.files import ALL_SUFFIXES
from workbench.data.saving import replacing
from workbench.project.linking.links import Link
from workbench.registry.folders import user_folder

_MOST_FOLDERS = 2
_MOST_PROJECTS = 50
# Hidden files and "..", what Windows trims, its drives, shares and streams, and its devices.
_UNUSUAL = re.compile(r"^$|^\.|[. ]$|[\\:]|^(con|prn|aux|nul|(com|lpt)\w|con\w+\$) *(\.|$)", re.I)
_JUNCTION = 0xA0000003


def stored(link: Link, project: Path) -> Link:
    """The link as the project at this path states it. This computer remembers the rest."""
    if not link.path:
        return link
    project = _absolute(project)
    _remember(link, project, link.path)
    return replace(link, place=place_of(link.path, project))


def place_of(path: Path, project: Path, suffixes: Collection[str] = ALL_SUFFIXES) -> str:
    """The way to a file from the project's folder, or just its name if it lies elsewhere."""
    path, folder = _absolute(path), _absolute(project).parent
    inside = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else ""
    return inside if _is_ordinary(inside, suffixes) else path.name.encode(errors="replace").decode()


def located(link: Link, project: Path) -> Link:
    """The link of a project that is being opened, with its `path` if the table can be placed."""
    project = _absolute(project)
    paths = {p: path for p, path in _remembered(link).items() if path.name == link.name}
    near = file_in(project.parent, link.place) or file_in(project.parent, link.name)
    # A remembered path may be on a drive that is away, so it is tried only to settle a doubt.
    if (own := paths.get(project)) and (not near or _is_file(own)):
        return replace(link, path=own)
    if near or not paths:
        return replace(link, path=near)
    before, path = paths.popitem()
    with suppress(ValueError):  # They were on different drives.
        moved = _absolute(project.parent / os.path.relpath(path, before.parent))
        path = moved if moved != path and _is_file(moved) else path
    return replace(link, path=path)


def _absolute(path: Path) -> Path:
    """Without "..", and without asking the disk."""
    return Path(os.path.normpath(path.absolute()))


def _is_file(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file()
    return False


def _is_ordinary(place: str, suffixes: Collection[str]) -> bool:
    parts = place.split("/")
    is_wanted = place.rpartition(".")[2].lower() in suffixes
    is_plain = place.isprintable() and not any(map(_UNUSUAL.search, parts))
    return is_wanted and is_plain and len(parts) <= _MOST_FOLDERS + 1


def file_in(folder: Path, place: str, suffixes: Collection[str] = ALL_SUFFIXES) -> Path | None:
    """No link is followed, since one that came in an archive could lead anywhere."""
    if not _is_ordinary(place, suffixes):
        return None
    path = folder
    for part in place.split("/"):
        try:
            found = (path := path / part).lstat()
        except OSError:
            return None
        if stat.S_ISLNK(found.st_mode) or getattr(found, "st_reparse_tag", 0) == _JUNCTION:
            return None
    return path if stat.S_ISREG(found.st_mode) else None


def _memory(link: Link) -> Path:
    return user_folder() / "tables" / f"{link.key}.json"


def _remembered(link: Link) -> dict[Path, Path]:
    """The table's path for each project that was saved with this link, the latest last."""
    try:
        return {
            Path(project): Path(path) for project, path in json.loads(_memory(link).read_bytes())
        }
    except (OSError, ValueError, TypeError):
        return {}


def _remember(link: Link, project: Path, path: Path) -> None:
    """A failure only means that the user will be asked for the file."""
    if (paths := _remembered(link)).pop(project, None) == path:
        return
    pairs = [list(map(str, pair)) for pair in (*paths.items(), (project, path))]
    with suppress(OSError, InputError):
        _memory(link).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(_memory(link)) as file:
            file.write(json.dumps(pairs[-_MOST_PROJECTS:]).encode())

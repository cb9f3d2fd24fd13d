"""Which reader a path belongs to, and running it."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from workbench.api.extensions.readers import Contents, Reader, files_in
from workbench.data.column import Role
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.files import ALL_SUFFIXES
from workbench.data.reading.formats.columns import Columns
from workbench.data.reading.options import TableError, quoted
from workbench.jobs.errors import Refused, blamed_on
from workbench.jobs.pool import WorkerPool
from workbench.jobs.running import WAIT_S, runner
from workbench.jobs.scheduler import Call, Scheduler
from workbench.jobs.task import Work
from workbench.registry.catalog import Catalog, CatalogSource, ExtensionInfo

_LIMIT_S, _SLOWEST_BYTES_PER_S = 60.0, 1e6


def may_need_reader(path: Path) -> bool:
    """Tables and projects are the workbench's own, and so wait for no plugin."""
    with suppress(OSError):
        is_own = path.suffix.lower()[1:] in (*ALL_SUFFIXES, "pwb")
        return path.is_dir() or (path.is_file() and not is_own)
    return False


def through_reader(
    path: Path, catalogs: CatalogSource, progress: Progress = no_progress, in_worker: bool = True
) -> Columns | Path:
    """What a reader makes of it, or else the path, to be read as a table. It blocks."""
    if not may_need_reader(path) or not (info := _reader_for(path, catalogs)):
        return path
    try:
        return _read_in_worker(info, path, progress) if in_worker else _read(info, path, progress)
    except Refused as refusal:
        raise TableError(f"{quoted(path.name)} cannot be read: {refusal}") from None


def _reader_for(path: Path, catalogs: CatalogSource) -> ExtensionInfo[Reader] | None:
    is_folder = path.is_dir()
    names = [each.name for each in files_in(path)] if is_folder else [path.name]

    def claims(catalog: Catalog) -> dict[ExtensionInfo[Reader], int]:
        able = (i for i in catalog.of(Reader).values() if i.declared.folders or not is_folder)
        return {info: sum(map(info.declared.takes, names)) for info in able}

    # No plugin that is still loading can beat a reader that has most of the files.
    counts = claims(catalogs(lambda each: 2 * max([0, *claims(each).values()]) > len(names)))
    if any(counts.values()):
        return max(counts, key=counts.__getitem__)
    if is_folder:
        known = ", ".join(suffix for info in counts for suffix in info.declared.suffixes)
        hint = f" Folders can be read if they hold: {known}." if known else ""
        raise TableError(f"“{path}” is a folder with no files that a reader knows.{hint}")
    return None


def _read(info: ExtensionInfo[Reader], path: Path, progress: Progress) -> Columns:
    with blamed_on(info.blame, "read"):
        contents = info.declared.read(info.declared.files_at(path, progress))
        if not isinstance(contents, Contents):
            raise TypeError(f"it returned a {type(contents).__name__} in place of Contents")
        contents = contents.plain()
    roles: dict[str, Role] = {**contents.roles}
    roles |= {contents.target: "class"} if contents.target else {}
    return Columns(path, contents.columns, roles, tuple(contents.notices), contents.credit)


@dataclass(frozen=True)
class _Share:
    progress: float


def _read_reporting(info: ExtensionInfo[Reader], path: Path) -> Columns:
    told_at = 0.0

    def report(share: float) -> None:
        nonlocal told_at
        if time.monotonic() > told_at + WAIT_S:
            runner().give(_Share(min(max(float(share), 0.0), 1.0)))
            told_at = time.monotonic()

    return _read(info, path, report)


def _read_in_worker(info: ExtensionInfo[Reader], path: Path, progress: Progress) -> Columns:
    """`progress` is called even while the reader is silent, so that Cancel ends one that hangs."""
    inbox: SimpleQueue[Call] = SimpleQueue()
    call: Callable[[], Columns] = partial(_read_reporting, info, path.absolute())
    limit = _LIMIT_S + path.stat().st_size // _SLOWEST_BYTES_PER_S
    with Scheduler(WorkerPool(1), inbox.put) as scheduler:
        task = scheduler.start(Work[Columns]([call], 1, limit, info.blame))
        while task.is_running:
            progress(task.progress or 0.0)
            with suppress(Empty):
                inbox.get(timeout=WAIT_S)()
        return scheduler.wait(task)

"""Which reader a path belongs to, and running it."""

import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from workbench.api.extensions.readers import Contents, Reader, files_in
from workbench.data.column import Role
from workbench.data.dataset import ReadBy
from workbench.data.errors import InputError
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
_MOST_SIMULATED = 10_000


def may_need_reader(path: Path) -> bool:
    """Tables and projects are the workbench's own, and so wait for no plugin."""
    with suppress(OSError):
        is_own = path.suffix.lower()[1:] in (*ALL_SUFFIXES, "pwb")
        return path.is_dir() or (path.is_file() and not is_own)
    return False


def through_reader(
    path: Path,
    catalogs: CatalogSource,
    progress: Progress = no_progress,
    in_worker: bool = True,
    way: ReadBy | None = None,
    others: Sequence[Path] = (),
) -> Columns | Path:
    """What a reader makes of it, or else the path, to be read as a table. It blocks.

    Args:
        way: The reader to use if it takes any of the files, and its options.
        others: More files, to be read with a single one.
    """
    way = way or ReadBy()
    if not may_need_reader(path) or not (info := _reader_for(path, catalogs, way.reader)):
        if way.options and not way.reader and path.exists():
            raise TableError(f"{quoted(path.name)} is not read by a reader, so it has no options.")
        return path
    given = way.options if way.reader in ("", info.declared.id) else {}
    read = partial(_read, info, path.absolute(), _options(info.declared, given), others)
    try:
        return (
            _read_in_worker(read, info, path.stat().st_size, progress)
            if in_worker
            else read(progress)
        )
    except Refused as refusal:
        raise TableError(f"{quoted(path.name)} cannot be read: {refusal}") from None


def simulated(
    catalog: Catalog,
    progress: Progress,
    /,
    reader: str,
    size: int,
    seed: int = 0,
    options: Mapping[str, str] | None = None,
) -> Columns:
    """What a reader makes of files that it simulates itself. It blocks."""
    info = catalog.of(Reader).get(reader)
    if not info or not info.declared.simulate:
        raise InputError(f"there is no reader “{reader}” that simulates files")
    if not 1 <= size <= _MOST_SIMULATED:
        raise InputError(f"the size must be from 1 to {_MOST_SIMULATED:,}")
    read = partial(_read_simulated, info, size, seed, _options(info.declared, options or {}))
    # Starting a worker would take longer than the built-in readers do.
    return read(progress) if info.plugin.is_builtin else _read_in_worker(read, info, 0, progress)


def _read_simulated(
    info: ExtensionInfo[Reader],
    size: int,
    seed: int,
    options: Mapping[str, str],
    progress: Progress,
) -> Columns:
    assert info.declared.simulate
    with tempfile.TemporaryDirectory() as folder:
        with blamed_on(info.blame, "simulate"):
            path = Path(info.declared.simulate(Path(folder), size, seed))
        return replace(_read(info, path, options, (), progress), credit="Simulated data.")


def _options(reader: Reader, given: Mapping[str, str]) -> dict[str, str]:
    known = {each.name: each for each in reader.options}
    for name, value in given.items():
        if name not in known:
            offered = f"It has {', '.join(known)}." if known else "It has none."
            raise TableError(f"The reader “{reader.name}” has no option {quoted(name)}. {offered}")
        if (choices := known[name].choices) and value not in choices:
            raise TableError(f"“{name}” is one of {', '.join(choices)}, not {quoted(value)}.")
    return {name: given.get(name, each.default) for name, each in known.items()}


def _reader_for(path: Path, catalogs: CatalogSource, wanted: str) -> ExtensionInfo[Reader] | None:
    is_folder = path.is_dir()
    names = [each.name for each in files_in(path)] if is_folder else [path.name]

    def claims(catalog: Catalog) -> dict[ExtensionInfo[Reader], int]:
        able = (i for i in catalog.of(Reader).values() if i.declared.folders or not is_folder)
        return {info: sum(map(info.declared.takes, names)) for info in able}

    # No plugin that is still loading can beat a reader that has most of the files.
    counts = claims(catalogs(lambda each: 2 * max([0, *claims(each).values()]) > len(names)))
    if able := [info for info in counts if counts[info]]:
        return max(able, key=lambda info: (info.declared.id == wanted, counts[info]))
    if is_folder:
        known = ", ".join(suffix for info in counts for suffix in info.declared.suffixes)
        hint = f" Folders can be read if they hold: {known}." if known else ""
        raise TableError(f"“{path}” is a folder with no files that a reader knows.{hint}")
    return None


def _read(
    info: ExtensionInfo[Reader],
    path: Path,
    options: Mapping[str, str],
    others: Sequence[Path],
    progress: Progress,
) -> Columns:
    files = info.declared.files_at(path, progress)
    with blamed_on(info.blame, "read"):
        files = replace(files, paths=[*files.paths, *others], options=options)
        contents = info.declared.read(files)
        if not isinstance(contents, Contents):
            raise TypeError(f"it returned a {type(contents).__name__} in place of Contents")
        contents = contents.plain()
    roles: dict[str, Role] = {**contents.roles}
    roles |= {contents.target: "class"} if contents.target else {}
    extras = contents.credit, contents.units, contents.thumbnails, ReadBy(info.declared.id, options)
    return Columns(path, contents.columns, roles, tuple(contents.notices), *extras)


@dataclass(frozen=True)
class _Share:
    progress: float


def _read_reporting(read: Callable[[Progress], Columns]) -> Columns:
    told_at = 0.0

    def report(share: float) -> None:
        nonlocal told_at
        if time.monotonic() > told_at + WAIT_S:
            runner().give(_Share(min(max(float(share), 0.0), 1.0)))
            told_at = time.monotonic()

    return read(report)


def _read_in_worker(
    read: Callable[[Progress], Columns], info: ExtensionInfo[Reader], size: int, progress: Progress
) -> Columns:
    """`progress` is called even while the reader is silent, so that Cancel ends one that hangs."""
    inbox: SimpleQueue[Call] = SimpleQueue()
    call: Callable[[], Columns] = partial(_read_reporting, read)
    limit = _LIMIT_S + size // _SLOWEST_BYTES_PER_S
    with Scheduler(WorkerPool(1), inbox.put) as scheduler:
        task = scheduler.start(Work[Columns]([call], 1, limit, info.blame))
        while task.is_running:
            progress(task.progress or 0.0)
            with suppress(Empty):
                inbox.get(timeout=WAIT_S)()
        return scheduler.wait(task)

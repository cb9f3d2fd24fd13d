"""From files to a table: a row for each, with its class, its name's parts and its measurements."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from workbench.api import CannotFit, Contents, Files
from workbench_media.measured import Measured, Unusable

MAX_FILES = 50_000
_NAMES_IN_NOTICE = 8
_SEPARATORS = re.compile(r"[-_ .]+")
_SPLIT = re.compile(r"(train|test|valid)(ing|ation)?|val|dev", re.IGNORECASE)
_WITHOUT_CODEC = {"heic": "JPEG", "heif": "JPEG", "m4a": "WAV", "aac": "WAV", "wma": "WAV"}


def read_files(
    files: Files, measure: Callable[[Path], Measured], units: Mapping[str, str]
) -> Contents:
    if len(files.paths) > MAX_FILES:
        raise CannotFit(f"it has {len(files.paths):,} files, and the limit is {MAX_FILES:,}.")
    found: dict[str, Measured] = {}
    left_out, doubts = defaultdict(list), defaultdict(list)
    named = {_name(path, files.path): path for path in files.paths}
    for done, (name, path) in enumerate(sorted(named.items())):
        files.progress(done / len(named))
        try:
            found[name] = _measured(path, measure)
        except Unusable as reason:
            left_out[str(reason)].append(name)
        else:
            doubts[found[name].doubt].append(name)
    doubts.pop("", None)
    if not found:
        raise CannotFit(f"{'; '.join(left_out) or 'it has no files of this kind'}.")
    notices = [*_naming({f"Left out ({r})": n for r, n in left_out.items()}), *_naming(doubts)]
    return _table(found, units, files.options["names"], notices)


def _name(path: Path, opened: Path) -> str:
    """Its path within the folder, with any bytes that are no text replaced."""
    name = path.relative_to(opened).as_posix() if opened.is_dir() else path.name
    return name.encode(errors="replace").decode()


def _measured(path: Path, measure: Callable[[Path], Measured]) -> Measured:
    if better := _WITHOUT_CODEC.get(suffix := path.suffix[1:].lower()):
        raise Unusable(f"{suffix.upper()} cannot be read, so convert it to {better}")
    try:
        if not path.is_file():
            raise Unusable("not a file")
        return measure(path)
    except OSError as error:
        raise Unusable(f"{error.strerror or error}".lower()) from None


def _naming(by_reason: Mapping[str, list[str]]) -> Iterator[str]:
    for reason, names in by_reason.items():
        for start in range(0, len(names), _NAMES_IN_NOTICE):
            some = names[start : start + _NAMES_IN_NOTICE]
            yield f"{reason}: {', '.join(f'“{name}”' for name in some)}."


def _table(
    found: Mapping[str, Measured],
    units: Mapping[str, str],
    pattern: str,
    notices: Sequence[str],
) -> Contents:
    """`found` is keyed by each file's path within the folder."""
    paths, rows = list(map(PurePosixPath, found)), list(found.values())
    numbers = {name: [row.values[name] for row in rows] for name in rows[0].values}
    labels = _folders(paths)
    parts, misfits = _name_parts([path.stem for path in paths], pattern)
    if taken := [name for name in parts if name in (*numbers, *labels, "file")]:
        raise CannotFit(f"there is already a column “{taken[0]}”. Give that part another name.")
    columns: dict[str, Any] = {"file": list(found), **parts, **numbers, **labels}
    target = "class" if "class" in columns else None
    # A column of nothing but gaps, such as the pitch of whispers, is no use to a model.
    empty = {name for name, cells in numbers.items() if all(cell != cell for cell in cells)}
    return Contents(
        columns,
        target,
        {
            name: "ignored" if name in empty else "feature" if name in numbers else "id"
            for name in columns
            if name != target
        },
        [*notices, *misfits],
        units=units,
        thumbnails={"file": {name: row.thumbnail for name, row in found.items()}},
    )


def _folders(paths: Sequence[PurePosixPath]) -> dict[str, list[str]]:
    """Each file's class: its first folder, below any that wrap them all or mark a split."""
    folders, labels = [path.parent.parts for path in paths], {}
    while all(len(each) > 1 for each in folders):
        tops = [each[0] for each in folders]
        if all(map(_SPLIT.fullmatch, tops)):
            labels["split"] = tops
        elif len(set(tops)) > 1:
            break
        folders = [each[1:] for each in folders]
    if any(folders):
        labels["class"] = [each[0] if each else "" for each in folders]
    return labels


def _name_parts(stems: Sequence[str], pattern: str) -> tuple[dict[str, list[str]], list[str]]:
    """Columns, and a notice of names that do not fit. With no pattern, the parts that repeat."""
    split = [_SEPARATORS.split(stem) for stem in stems]
    titles = _SEPARATORS.split(pattern.strip()) if pattern.strip() else []
    if len(named := [title for title in titles if title != "*"]) > len(set(named)) or "" in titles:
        raise CannotFit(f"“{pattern}” must give each part a name of its own, or *.")
    count = len(titles) or Counter(map(len, split)).most_common(1)[0][0]
    columns = [[each[at] if len(each) == count else "" for each in split] for at in range(count)]
    misfits = [stem for stem, each in zip(stems, split, strict=True) if len(each) != count]
    if titles:
        notice = f"Names that do not fit “{pattern}”: {len(misfits):,}, such as "
        found = {t: cells for t, cells in zip(titles, columns, strict=True) if t != "*"}
        return found, [f"{notice}“{stem}”." for stem in misfits[:1]]
    is_regular = count > 1 and len(misfits) <= len(stems) / 10
    return {
        f"name part {number}": cells
        for number, cells in enumerate(columns if is_regular else (), 1)
        if 1 < len(set(cells) - {""}) <= len(cells) / 2
    }, []

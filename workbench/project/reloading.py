"""A dataset's file read again, with all that the user has said about its columns and classes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.data.column import Column, plain_numbers
from workbench.data.dataset import Dataset, NamedRows, new_key
from workbench.data.derived import with_derived
from workbench.data.edits import sample_rows, set_features, unique_name
from workbench.data.limits import MAX_CATEGORY_LEVELS
from workbench.data.notices import counted, listed
from workbench.data.progress import Progress, no_progress
from workbench.data.reading.again import read_again
from workbench.data.reading.files import File
from workbench.data.reading.options import ReadOptions, TableError, quoted
from workbench.data.reading.tables import name_of
from workbench.data.styles import unused_style
from workbench.models.encoding import Encoding
from workbench.project.document import Document
from workbench.project.linking.links import Content, Link, relabelled

_MOST_NAMED_ROWS = 2000


@dataclass(frozen=True)
class Reloaded:
    """The dataset that is to take the place of `old`.

    Attributes:
        link: None for a pipe.
        changes: A sentence for each difference in the columns and classes.
        loses_edits: Whether `old` has cells that came from no file, and that `data` lacks.
    """

    old: Dataset
    data: Dataset
    link: Link | None
    summary: str
    changes: tuple[str, ...]
    loses_edits: bool

    def put_in(self, document: Document) -> Document:
        """Edited cells are not thrown away: the dataset as it was stays, tied to no file."""
        others = [each.name for each in document.datasets if each.key != self.old.key]
        data = replace(self.data, name=unique_name(self.data.name, others))
        document = document.with_dataset(data).with_link(data.key, self.link)
        if not self.loses_edits:
            return document
        name = unique_name(f"{self.old.name} as edited", [*others, data.name])
        copy = replace(self.old, name=name, key=new_key())
        axes = {copy.key: document.axes[data.key]} if data.key in document.axes else {}
        return replace(
            document, datasets=(*document.datasets, copy), axes={**document.axes, **axes}
        )


def reload_table(
    old: Dataset, link: Link, path: File, options: ReadOptions, progress: Progress = no_progress
) -> Reloaded:
    """`path` is the link's own file, or another that is to take its place."""
    table, titles, content = _read_whole(path, _known_columns(old, link), options, progress)
    if link.sample and link.sample < len(table):
        table = sample_rows(table, link.sample)
    labels = {
        title: link.labels[link.titles[name]]
        for name, title in titles.items()
        if link.titles[name] in link.labels
    }
    data, titles = _carried_over(old, table, titles, labels)
    changes = (*_column_changes(old, data), *_class_changes(old, data), *_merges(table, labels))
    is_named_after_file = old.name == name_of(Path(link.name))
    data = replace(
        data,
        name=name_of(path) if is_named_after_file else old.name,
        notes=(*changes, *table.notes),
        named_rows=_named_rows(old, data),
    )
    new = replace(link, options=options, titles=titles, labels=labels).holding(data)
    return Reloaded(
        old,
        data,
        _moved(replace(new, content=content), path) if content and isinstance(path, Path) else None,
        _summary(path, len(old), len(data)),
        changes,
        link.is_edited(old) and new.is_edited(old),
    )


def _read_whole(
    path: File, known: Mapping[str, Column], options: ReadOptions, progress: Progress
) -> tuple[Dataset, dict[str, str], Content | None]:
    before = Content.of(path) if isinstance(path, Path) else None
    table, titles = read_again(path, known, options, progress)
    if isinstance(path, Path) and Content.of(path) != before:
        raise TableError(f"{quoted(path.name)} is still being written. Reload it once it is whole.")
    return table, titles, before


def _known_columns(old: Dataset, link: Link) -> dict[str, Column]:
    """What a derived feature is computed from must be read as strictly as a feature."""
    operands = {name for each in old.columns if each.formula for name in each.formula.operands}
    return {
        title: replace(column, role="feature")
        if column.name in operands and column.is_number
        else column
        for title, column in link.as_in_file(old).items()
    }


def _moved(link: Link, path: Path) -> Link:
    """Earlier saves keep their own file. One that was merely found stays known to its author."""
    path = path.absolute()
    is_same = path == link.path if link.path else path.name == link.name
    return replace(link, place=path.name, path=path, key=link.key if is_same else new_key())


def _carried_over(
    old: Dataset, table: Dataset, titles: Mapping[str, str], labels: Mapping[str, Mapping[str, str]]
) -> tuple[Dataset, dict[str, str]]:
    """The old columns with the table's cells, then its new columns; and all their titles."""
    kept = tuple(
        _like(each, table.column(title), labels.get(title, {}))
        for each in old.columns
        if (title := titles.get(each.name))
    )
    found = {each.name: each for each in with_derived(Dataset("", kept), old).columns}
    columns = [found[each.name] for each in old.columns if each.name in found]
    # A dataset that was exported over its own file has its derived features there too.
    used = {*titles.values(), *(each.name for each in columns if each.formula)}
    all_titles, taken = dict(titles), [each.name for each in old.columns]
    for column in (each for each in table.columns if each.name not in used):
        taken.append(name := unique_name(column.name, taken))
        all_titles[name] = column.name
        columns.append(replace(column, name=name))
    classes = next((each.levels or () for each in columns if each.role == "class"), ())
    styles = list(old.styles[: len(classes)])
    while len(styles) < len(classes):
        styles.append(unused_style(styles))
    candidates = tuple(name for name in old.class_candidates if name in found)
    data = replace(
        old,
        columns=tuple(columns),
        styles=tuple(styles),
        class_candidates=candidates,
        rereadings=table.rereadings,
        row_ids=table.row_ids,
    )
    return data, all_titles


def _like(old: Column, column: Column, labels: Mapping[str, str]) -> Column:
    """A class keeps its place even with no rows, and so its colour, costs and priors."""
    if not old.is_number:
        first = (old.levels or ()) if old.role == "class" else ()
        column = relabelled(column.as_text(), labels, first)
    elif old.role in ("feature", "ignored"):
        column = column.as_numbers() or column
    is_unusable = old.role == "feature" and len(column.levels or ()) > MAX_CATEGORY_LEVELS
    return replace(column, name=old.name, role="ignored" if is_unusable else old.role)


def _summary(path: File, before: int, rows: int) -> str:
    change = f"{abs(rows - before):,} {'more' if rows > before else 'fewer'} than"
    return (
        f"Reloaded {quoted(path.name)}: {counted(rows, 'row')}, "
        f"{change if rows != before else 'as many as'} before."
    )


def _column_changes(old: Dataset, data: Dataset) -> Iterator[str]:
    pairs = [(each, now) for each in old.columns if (now := data.find_column(each.name))]
    gone = [each for each in old.columns if not data.find_column(each.name)]
    used = [(each, now) for each, now in pairs if each.role == now.role == "feature"]
    kinds = {
        "Not in the file": [each for each in gone if not each.formula],
        "No longer computed, for lack of numbers": [each for each in gone if each.formula],
        "New, and left out of the features": [
            c for c in data.columns if not old.find_column(c.name)
        ],
        f"Left out of the features, with over {MAX_CATEGORY_LEVELS} categories": [
            now for each, now in pairs if each.role != now.role
        ],
        "Now empty": [now for each, now in used if now.missing.all() and not each.missing.all()],
        "Numbers before, but now words, and so categories": [
            now for each, now in used if plain_numbers(each) and not now.as_numbers()
        ],
        "Words before, but now numbers, and still categories": [
            now for each, now in used if now.levels and now.as_numbers() and not each.as_numbers()
        ],
    }
    for kind, columns in kinds.items():
        if columns:
            yield f"{kind}: {listed([column.name for column in columns])}."


def _class_changes(old: Dataset, data: Dataset) -> Iterator[str]:
    if added := data.classes[len(old.classes) :]:
        yield f"New {'classes' if added[1:] else 'class'}: {listed(added)}."
    counts = zip(old.classes, old.class_counts, data.class_counts, strict=False)
    if emptied := [name for name, before, now in counts if before and not now]:
        yield f"No rows are left in {listed(emptied)}."


def _merges(table: Dataset, labels: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    for title, names in labels.items():
        levels = table.column(title).levels or ()
        for label, name in names.items():
            if label in levels and name in levels and name not in names:
                yield f"“{label}” was renamed “{name}”, which the file now has too: they are one."


def _named_rows(old: Dataset, data: Dataset) -> tuple[NamedRows, ...]:
    """A cluster's name goes to the new rows whose nearest old row had it."""
    shared = [
        each.name
        for each in old.features
        if (now := data.find_column(each.name)) and now.role == "feature"
        if now.is_number == each.is_number
    ]
    if not (old.named_rows and shared and len(old)):
        return ()
    from scipy.spatial import KDTree

    known = set_features(sample_rows(old, _MOST_NAMED_ROWS), shared)
    before, after = (np.ma.masked_invalid(Encoding.of(known).encode(d)) for d in (known, data))
    centre, spread = before.mean(axis=0), before.std(axis=0)
    before, after = (((each - centre) / spread).filled(0) for each in (before, after))
    nearest = known.row_ids[KDTree(before).query(after)[1]]
    return tuple(
        NamedRows(named.name, data.row_ids[np.isin(nearest, named.ids)]) for named in old.named_rows
    )

"""One way in for a path that may be a table or a project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.reading.files import File, Piped
from workbench.data.reading.options import AUTOMATIC, ReadOptions, quoted
from workbench.data.reading.sources import Held
from workbench.data.reading.tables import read_table
from workbench.project.changes import set_class
from workbench.project.document import Document, ViewState
from workbench.project.linking.links import FileState, Link
from workbench.project.reloading import reload_table

PROJECT_SUFFIX = ".pwb"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def open_document(
    path: File | Held,
    options: ReadOptions = AUTOMATIC,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    dataset: str | None = None,
    keep: Sequence[str] = (),
    split_copies: bool = False,
    reload: bool | File = False,
    tell: Callable[[str], object] = lambda _: None,
) -> tuple[Document, ViewState]:
    """A project, turned to the `dataset` named, or else a table as a project with no models.

    A `target` or `group` of "" means that there is no such column. Nobody can be asked here, so
    a dataset with several candidates for the class keeps them, and has no class column.

    Args:
        reload: Read a project's tables again, or this file in place of its dataset's.
        tell: Gets each sentence on a project's tables that needs attention. They are notes too.
    """
    if isinstance(path, Piped | Held) or not is_project(path):
        if dataset is not None:
            raise InputError(f"{path.name} is a table. Only a project has datasets to choose from.")
        if reload:
            raise InputError(f"{path.name} is a table. Only a project has tables to reload.")
        data = read_table(path, options, target=target, features=features, group=group)
        document, view = Document((data,), data.key), ViewState()
    else:
        document, view = _open_project(path, dataset)
        document = _with_tables(document, reload, options, tell)
        document, view = _with_roles(document, view, target, features, group)
    data = document.dataset
    if len(candidates := data.class_candidates) > 1:
        data = replace(edits.choose_class(data, None), class_candidates=candidates)
        data = edits.set_features(data, features) if features else data
    for name in keep:
        if data.column(name).role == "class":
            raise InputError(f"“{name}” is the class, so it cannot be kept as a feature.")
        data = edits.set_role(data, name, "feature")
    return document.with_dataset(replace(data, split_copies=True) if split_copies else data), view


def _open_project(path: Path, dataset: str | None) -> tuple[Document, ViewState]:
    from workbench.project.storage import load_project

    document, view = load_project(path)
    named = {data.name: data for data in document.datasets}
    if dataset is not None and dataset not in named:
        raise InputError(f"{path.name} has no dataset “{dataset}”. It has {', '.join(named)}.")
    data = document.dataset if dataset is None else named[dataset]
    return replace(document, active=data.key), view


def _with_tables(
    document: Document, wanted: bool | File, options: ReadOptions, tell: Callable[[str], object]
) -> Document:
    """With its dataset and test set reloaded if that is wanted, or else a note if they could be."""
    name, links = document.dataset.name, document.links_in_use
    if wanted and document.active not in links:
        raise InputError(f"The project knows of no file for “{name}”, so it cannot be reloaded.")
    for old in (data for data in document.datasets if data.key in links):
        link, is_active = links[old.key], old.key == document.active
        given = wanted if is_active and not isinstance(wanted, bool) else None
        state, path = "changed" if given else link.state(), given or link.path
        if wanted and path and state != "gone" and (state != "same" or options != AUTOMATIC):
            found = reload_table(old, link, path, link.options.updated(options))
            said = [*found.changes]
            if found.loses_edits:
                said.append(f"The edits made to “{old.name}” in the project are not in the file.")
            notes = found.summary, *said, *found.data.notes
            data = replace(found.data, notes=tuple(dict.fromkeys(notes)))
            document = document.with_dataset(data).with_link(old.key, found.link)
        else:
            if wanted and is_active and state == "gone":
                raise InputError(
                    f"{quoted(link.name)} cannot be found. Name it, as in --reload-from FILE (in "
                    "Python, reload=path)."
                )
            said = _not_reloaded(link, state, bool(wanted))
            document = document.with_dataset(replace(old, notes=(*said, *old.notes)))
        for sentence in said:
            tell(sentence)
    return document


def _not_reloaded(link: Link, state: FileState, was_wanted: bool) -> list[str]:
    if state == "changed":
        advice = "To use it, add --reload (in Python, reload=True)."
        return [f"{link.change_sentence} These are the project's own rows. {advice}"]
    if was_wanted and state == "gone":
        return [f"{quoted(link.name)} cannot be found, so these are the project's own rows."]
    return []


def _with_roles(
    document: Document,
    view: ViewState,
    target: str | None,
    features: Sequence[str] | None,
    group: str | None,
) -> tuple[Document, ViewState]:
    if target is not None:
        document = set_class(document, target or None)
    data = document.dataset
    if group is not None:
        data = edits.choose_group(data, group or None)
    document = document.with_dataset(data)
    if features is None:
        return document, view
    document = document.with_axes(replace(document.active_axes, only=False))
    return document.with_dataset(edits.set_features(data, features)), replace(view, bounds={})


def load_data(path: File | Held, options: ReadOptions = AUTOMATIC, **choices: Any) -> Dataset:
    """What the models of `open_document` learn from."""
    return open_document(path, options, **choices)[0].training_data

"""One way in for a path that may be a table or a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.reading import ReadOptions, read_table
from workbench.data.reading.files import File, Piped
from workbench.data.reading.formats.frames import Frame
from workbench.data.reading.options import AUTOMATIC
from workbench.project.changes import set_class
from workbench.project.document import Document, ViewState

PROJECT_SUFFIX = ".pwb"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def open_document(
    path: File | Frame,
    options: ReadOptions = AUTOMATIC,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    dataset: str | None = None,
    keep: Sequence[str] = (),
    split_copies: bool = False,
) -> tuple[Document, ViewState]:
    """A project, turned to the `dataset` named, or else a table as a project with no models.

    A `target` or `group` of "" means that there is no such column. Nobody can be asked here, so
    a dataset with several candidates for the class keeps them, and has no class column.
    """
    if isinstance(path, Piped | Frame) or not is_project(path):
        if dataset is not None:
            raise InputError(f"{path.name} is a table. Only a project has datasets to choose from.")
        data = read_table(path, options, target=target, features=features, group=group)
        document, view = Document((data,), data.key), ViewState()
    else:
        document, view = _open_project(path, target, features, group, dataset)
    data = document.dataset
    if len(candidates := data.class_candidates) > 1:
        data = replace(edits.choose_class(data, None), class_candidates=candidates)
        data = edits.set_features(data, features) if features else data
    for name in keep:
        if data.column(name).role == "class":
            raise InputError(f"“{name}” is the class, so it cannot be kept as a feature.")
        data = edits.set_role(data, name, "feature")
    return document.with_dataset(replace(data, split_copies=True) if split_copies else data), view


def _open_project(
    path: Path,
    target: str | None,
    features: Sequence[str] | None,
    group: str | None,
    dataset: str | None,
) -> tuple[Document, ViewState]:
    from workbench.project.storage import load_project

    document, view = load_project(path)
    named = {data.name: data for data in document.datasets}
    if dataset is not None and dataset not in named:
        raise InputError(f"{path.name} has no dataset “{dataset}”. It has {', '.join(named)}.")
    data = document.dataset if dataset is None else named[dataset]
    document = replace(document, active=data.key)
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


def load_data(path: File | Frame, options: ReadOptions = AUTOMATIC, **choices: Any) -> Dataset:
    """What the models of `open_document` learn from."""
    return open_document(path, options, **choices)[0].training_data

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
from workbench.data.reading.options import AUTOMATIC
from workbench.project.document import Document, ViewState

PROJECT_SUFFIX = ".pwb"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def open_document(
    path: File,
    options: ReadOptions = AUTOMATIC,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    dataset: str | None = None,
) -> tuple[Document, ViewState]:
    """A project, turned to the `dataset` named, or else a table as a project with no models.

    A `target` or `group` of "" means that there is no such column.
    """
    if isinstance(path, Piped) or not is_project(path):
        if dataset is not None:
            raise InputError(f"{path.name} is a table. Only a project has datasets to choose from.")
        data = read_table(path, options, target=target, features=features, group=group)
        return Document((data,), data.key), ViewState()

    from workbench.project.storage import load_project

    document, view = load_project(path)
    named = {data.name: data for data in document.datasets}
    if dataset is not None and dataset not in named:
        raise InputError(f"{path.name} has no dataset “{dataset}”. It has {', '.join(named)}.")
    data = document.dataset if dataset is None else named[dataset]
    if target is not None:
        data = edits.choose_column(data, "class", target or None)
    if group is not None:
        data = edits.choose_column(data, "group", group or None)
    document = replace(document.with_dataset(data), active=data.key)
    if features is None:
        return document, view
    document = document.with_axes(replace(document.active_axes, only=False))
    return document.with_dataset(edits.set_features(data, features)), replace(view, bounds={})


def load_data(path: File, options: ReadOptions = AUTOMATIC, **choices: Any) -> Dataset:
    """What the models of `open_document` learn from."""
    return open_document(path, options, **choices)[0].training_data

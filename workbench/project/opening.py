"""One way in for a path that may be a table or a project."""

from collections.abc import Sequence
from pathlib import Path

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.reading import ReadOptions, read_table
from workbench.data.reading.files import File, Piped

PROJECT_SUFFIX = ".pwb"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def load_data(
    path: File,
    options: ReadOptions | None = None,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    group: str | None = None,
    dataset: str | None = None,
) -> Dataset:
    """A table, or a project's dataset: the one named, or else the one that was on screen.

    A `target` or `group` of "" means that there is no such column.
    """
    if isinstance(path, Piped) or not is_project(path):
        if dataset is not None:
            raise InputError(f"{path.name} is a table. Only a project has datasets to choose from.")
        options = options or ReadOptions()
        return read_table(path, options, target=target, features=features, group=group)

    from workbench.project.storage import load_project

    document = load_project(path)
    named = {data.name: data for data in document.datasets}
    if dataset is not None and dataset not in named:
        raise InputError(f"{path.name} has no dataset “{dataset}”. It has {', '.join(named)}.")
    data = document.dataset if dataset is None else named[dataset]
    if target:
        data = edits.set_role(data, target, "class")
    elif target == "" and data.target:
        data = edits.set_role(data, data.target.name, "ignored")
    if group:
        data = edits.set_role(data, group, "group")
    elif group == "" and data.group:
        data = edits.set_role(data, data.group.name, "ignored")
    if features is not None:
        return edits.set_features(data, features)
    axes = document.axes.get(data.key)
    return axes.resolved(data).training_data(data) if axes else data

"""`pattern-workbench plot`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from workbench.cli.files import STANDARD
from workbench.cli.options import TableFile, with_option_groups
from workbench.cli.output import give_bytes, progress, show_notices
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.notices import notices
from workbench.jobs.errors import ModelError
from workbench.jobs.pool import WorkerPool, core_count
from workbench.pictures.axes import Axes
from workbench.pictures.scatter import Scatter
from workbench.project.document import Document, ViewState
from workbench.project.opening import is_project
from workbench.project.titles import model_titles
from workbench.registry.spec import ModelSpec


@with_option_groups
def plot(
    file: TableFile,
    output: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="A .png, .svg or .pdf, or - for a PNG.")
    ],
    reading: Reading,
    running: Running,
    models: Annotated[
        list[str] | None,
        Option("--model", "-m", metavar="SPEC", help="One pane each. A project has its own."),
    ] = None,
    x: Annotated[str | None, Option("--x", metavar="COLUMN", help="The feature across.")] = None,
    y: Annotated[str | None, Option("--y", metavar="COLUMN", help="The feature upwards.")] = None,
    axes: Annotated[
        Literal["features", "principal", "discriminant"] | None, Option(help="The kind of axes.")
    ] = None,
    only: Annotated[bool, Option("--only", help="Train on the two axes alone.")] = False,
    shading: Annotated[bool, Option("--shading", help="Shade by confidence.")] = False,
) -> None:
    """Draw the models' regions side by side, with a legend. Needs no display."""
    if output == STANDARD and sys.stdout.isatty():
        raise InputError("A terminal cannot show a PNG. Redirect the output, or name a file.")
    from workbench.gui.app.application import start_application

    start_application(offscreen=True)
    from workbench.gui.files.figure import Figure, FigureModel, figure_format

    kind = "png" if output == STANDARD else figure_format(output)
    data = reading.load(file)
    saved, view = _saved(file, data)
    own_axes = saved.axes.get(data.key, Axes())
    chosen = _chosen_axes(own_axes, data, axes, x, y)
    if chosen != own_axes or reading.features:
        view = replace(view, bounds={})
    view = replace(view, layers=replace(view.layers, confidence=view.layers.confidence or shading))
    document = replace(saved, datasets=(data,), active=data.key)
    scatter = Scatter.of(document.with_axes(replace(chosen, only=chosen.only or only)))

    typed = [ModelSpec.parse(text) for text in models or ()]
    specs = typed or [entry.spec for entry in saved.models if entry.shown]
    catalog = running.catalog(specs)
    titles = model_titles(specs, catalog)
    panes = [FigureModel(t, scatter.subject(saved, s)) for t, s in zip(titles, specs, strict=True)]
    figure = Figure(scatter, view, panes, catalog)
    jobs, failures = figure.jobs(), []
    for job in jobs:
        job.time_limit = running.time_limit or job.time_limit
    with WorkerPool(min(core_count(), len(jobs))) as pool, progress("Fitting"):
        outcomes = dict(pool.run(jobs))
    said = [notice.text for notice in notices(scatter.training_data)]
    for index, (title, job) in enumerate(zip(titles, jobs, strict=True)):
        if typed and isinstance(outcomes[job], InputError):
            raise outcomes[job]
        if isinstance(outcomes[job], Exception):
            failures.append(f"{title}: {outcomes[job]}")
        figure.take(index, outcomes[job])
        said += [f"{title}: {notice}" for notice in figure.notices(index)]
    content = getattr(figure, kind)()
    figure.close()
    give_bytes(content, output)
    show_notices(said, stderr=True)
    if failures:
        raise ModelError(" ".join(failures))


def _saved(file: Path, data: Dataset) -> tuple[Document, ViewState]:
    if not is_project(file):
        return Document((data,), data.key), ViewState()
    from workbench.project.storage import load_project_and_view

    return load_project_and_view(file)


def _chosen_axes(
    base: Axes,
    data: Dataset,
    kind: Literal["features", "principal", "discriminant"] | None,
    x: str | None,
    y: str | None,
) -> Axes:
    for name in filter(None, (x, y)):
        if data.column(name) not in data.features or not data.column(name).is_number:
            raise InputError(f"“{name}” cannot be an axis, because it is not a numeric feature.")
    if x or y:
        return replace(base, kind=kind or "features", x=x, y=y)
    return replace(base, kind=kind or base.kind)

"""`pattern-workbench plot`."""

import re
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from workbench.cli.options import TableFile, with_option_groups
from workbench.cli.output import give_bytes, show_notices
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.notices import notices
from workbench.data.reading.files import STANDARD
from workbench.jobs.errors import ModelError
from workbench.pictures.views import Axes, telling_axes, view_names
from workbench.project.changes import ready_for_clusterers
from workbench.project.document import ModelEntry
from workbench.project.needs import missing_extensions
from workbench.project.opening import is_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec

if TYPE_CHECKING:
    from PySide6.QtCore import QSize


@with_option_groups
def plot(
    file: TableFile,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="OUT", help="A .png, .svg, .pdf or .gif, or - for a PNG."),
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
        str | None,
        Option(metavar="KIND", help="features, principal, discriminant, tsne, …"),
    ] = None,
    only: Annotated[bool, Option("--only", help="Train on the two axes alone.")] = False,
    shading: Annotated[bool, Option("--shading", help="Shade by confidence.")] = False,
    variance: Annotated[
        bool, Option("--variance", help="Add the boundaries from other samples.")
    ] = False,
    thumbnails: Annotated[
        bool, Option("--thumbnails", help="Show a folder's files in place of markers.")
    ] = False,
    size: Annotated[str | None, Option(metavar="WxH", help="The size, as in 960x540.")] = None,
    sweep: Annotated[
        str | None, Option(metavar="NAME", help="In a GIF, sweep this parameter.")
    ] = None,
) -> None:
    """Draw the models' regions side by side, with a legend. A GIF plays their timelines."""
    if output == STANDARD and sys.stdout.isatty():
        raise InputError("A terminal cannot show a PNG. Redirect the output, or name a file.")
    from workbench.gui.app.application import start_application

    start_application(offscreen=True)
    from workbench.gui.files.animation import Animation
    from workbench.gui.files.figure import Figure, FigureModel
    from workbench.gui.files.formats import STILLS, picture_format

    kind = "png" if output == STANDARD else picture_format(output, (*STILLS, "gif"))
    if sweep and kind != "gif":
        raise InputError("--sweep makes an animation, so OUT must end in .gif.")
    if variance and kind == "gif":
        raise InputError("--variance is for a .png, .svg or .pdf.")
    wanted = None if size is None else _size(size)
    document, view = reading.open(file)
    own_axes = document.axes.get(document.active, Axes())
    if not (is_project(file) or axes or x or y):
        own_axes = telling_axes(document.dataset)
    chosen = _chosen_axes(own_axes, document.dataset, axes, x, y)
    document = document.with_axes(replace(chosen, only=chosen.only or only))
    layers = replace(view.layers, confidence=view.layers.confidence or shading)
    layers = replace(layers, thumbnails=layers.thumbnails or thumbnails)
    view = replace(view, layers=replace(layers, variance=layers.variance or variance))
    typed = tuple(ModelEntry(ModelSpec.parse(text)) for text in models or ())
    document = replace(document, models=typed or tuple(e for e in document.models if e.shown))
    is_foreign = chosen.kind not in view_names(builtin_catalog())
    specs, is_whole = [entry.spec for entry in typed], is_foreign or bool(document.needs)
    catalog = running.catalog(typed=specs, saved=document.models, is_whole=is_whole)
    show_notices(missing_extensions(document, catalog), stderr=True)
    if axes and axes not in (kinds := view_names(catalog)):
        raise InputError(f"--axes is one of {', '.join(kinds)}, not “{axes}”.")
    document = ready_for_clusterers(document, catalog)
    requests, titles = document.requests(catalog), document.titles(catalog)
    panes = [
        FigureModel(titles[e.key], requests.get(e.key), is_named=bool(e.name))
        for e in document.models
    ]
    view = view if chosen == own_axes else replace(view, bounds={}, probe=None)
    scatter, found = document.scatter(), None
    if is_foreign and scatter.axes.needs_plugin:
        found = running.result(scatter.axes.work(scatter.training_data, catalog))
    given = scatter.completed(found), view, panes, wanted
    said, failures = [notice.text for notice in notices(document.training_data)], []
    if target := document.dataset.target:
        said.insert(0, f"The class is “{target.name}”.")
    figure = Animation(*given, sweep) if kind == "gif" else Figure(*given)
    with closing(figure), running.scheduler() as scheduler:
        scheduler.wait(figure.draw(scheduler))
        for index, (title, cell) in enumerate(zip(titles.values(), figure.cells, strict=False)):
            if typed and isinstance(cell.failure, InputError):
                raise cell.failure
            if cell.failure:
                failures.append(f"{title}: {cell.failure}")
            said += [f"{title}: {notice}" for notice in figure.notices(index)]
        if isinstance(figure, Animation):
            content = scheduler.wait(figure.gif(scheduler))
        else:
            content = figure.graphic().encode(kind)
    give_bytes(content, output)
    show_notices(said, stderr=True)
    if failures:
        raise ModelError(" ".join(failures))


def _size(text: str) -> "QSize":
    from PySide6.QtCore import QSize

    from workbench.gui.files.figure import SIDES

    found = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", text.strip().lower())
    if not found or not all(SIDES[0] <= int(side) <= SIDES[1] for side in found.groups()):
        raise InputError(
            f"--size is a width and a height from {SIDES[0]} to {SIDES[1]}, as in 960x540, "
            f"not “{text}”."
        )
    return QSize(int(found[1]), int(found[2]))


def _chosen_axes(base: Axes, data: Dataset, kind: str | None, x: str | None, y: str | None) -> Axes:
    for name in filter(None, (x, y)):
        if data.column(name) not in data.features:
            raise InputError(f"“{name}” cannot be an axis, because it is not a feature.")
    if x or y:
        return Axes(kind or "features", x, y, base.only)
    return replace(base, kind=kind or base.kind)

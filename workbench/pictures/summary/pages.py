"""One page of a model's summary at a time: its own sections, and then those that any model has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.summaries import Focus, Part, Section
from workbench.data.column import Column
from workbench.data.describing.names import row_names
from workbench.jobs.errors import attempt, blamed_on
from workbench.models.fitted import FittedModel
from workbench.models.request import FitRequest
from workbench.pictures.positions import View
from workbench.pictures.probe import Probe, probed_point
from workbench.pictures.shown import ShownModel, shown_model
from workbench.pictures.summary.diagrams import Draw, node_drawings
from workbench.pictures.summary.error_areas import error_pages
from workbench.pictures.summary.overview import overview, pipeline_note
from workbench.pictures.summary.parts import shown_part
from workbench.pictures.viewport import Viewport

_GRID_SAMPLES = 2_500

Pages = dict[str, Callable[[], Sequence[Part]]]


@dataclass(frozen=True, eq=False)
class Page:
    """The section called `title`, out of `titles`, or its `failure`. Groups are as in `Picture`."""

    titles: tuple[str, ...]
    title: str
    is_clusterer: bool
    parts: tuple[Part, ...] = ()
    failure: str = ""


def summary_page(
    request: FitRequest,
    step: int | None,
    view: View,
    viewport: Viewport,
    probe: Probe | None,
    title: str,
    names: Column | None = None,
) -> Page:
    """The section with this title, or else the first. Rows go by their cells in `names`."""
    shown = shown_model(request, step)
    model = shown.model
    point = probed_point(model, view.plane_through(model, probe.row), probe) if probe else None
    draw = partial(node_drawings, model, view, viewport, view.is_exact_for(model))
    focus = partial(_focus, model, view, viewport, probe, focus_at(model, point, names))
    own = attempt(own_pages, model, focus, draw)
    pages = with_common_pages({} if isinstance(own, Exception) else own, shown, point)
    title = title if title in pages else next(iter(pages))
    failure = str(own) if isinstance(own, Exception) else ""
    page = Page(tuple(pages), title, model.is_clusterer, (), failure)
    if isinstance(parts := attempt(pages[title]), Exception):
        return replace(page, failure=str(parts))
    return replace(page, parts=tuple(parts))


def with_common_pages(own: Pages, shown: ShownModel, point: Floats | None) -> Pages:
    common: Pages = {**error_pages(shown, point), "Overview": partial(overview, shown.model)}
    return own | {title: parts for title, parts in common.items() if title not in own}


def own_pages(model: FittedModel, focus: Callable[[], Focus], draw: Draw | None = None) -> Pages:
    """The plugin's sections, by title."""
    # The window imports this module too, and is spared pydantic.
    from workbench.api.conformance.summaries import check_part, checked_sections

    def parts(section: Section) -> list[Part]:
        with blamed_on(model.info.blame, "summary"):
            given = list(section.parts(focus()))
            for part in given:
                check_part(part, None if model.is_clusterer else len(model.classes))
            shown = [shown_part(part, model, draw) for part in given]
        return [note, *shown] if (note := pipeline_note(model)) else shown

    with blamed_on(model.info.blame, "summary"):
        sections = checked_sections(model.call("summary")) if model.can("summary") else []
    return {str(each.title): partial(parts, each) for each in sections}


def focus_at(model: FittedModel, point: Floats | None, names: Column | None = None) -> Focus:
    """`point` is one encoded row, as a matrix."""
    x = None if point is None else model.pipeline(point)[0]
    return Focus(x, row_name=lambda row: row_names(names, [int(model.given_rows[row])])[0])


def _focus(
    model: FittedModel, view: View, viewport: Viewport, probe: Probe | None, focus: Focus
) -> Focus:
    if view.shows_features:
        focus = replace(focus, axes=tuple(filter(None, view.names)))
    if probe and probe.row is not None and not probe.is_moved:
        found = np.flatnonzero(model.given_rows == probe.row)
        focus = replace(focus, row=int(found[0]) if len(found) else None)
    if view.plane and view.is_exact_for(model):
        grid = replace(viewport, height=1) if view.plane.is_line else viewport.coarse(_GRID_SAMPLES)
        points = model.pipeline(view.plane.embed(grid.all_centres()))
        return replace(focus, grid=points.reshape(grid.height, grid.width, -1))
    corner = viewport.x0, viewport.y0
    places = (view.positions[model.rows] - corner) / np.subtract((viewport.x1, viewport.y1), corner)
    seen = np.flatnonzero(((places >= 0) & (places <= 1)).all(axis=1))
    seen = seen[:: 1 + len(seen) // _GRID_SAMPLES]
    if not len(seen):
        return focus
    sample = model.pipeline(model.encode(model.data)[model.rows[seen]])
    return replace(focus, sample=sample, places=places[seen])

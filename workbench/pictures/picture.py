"""Everything that one pane shows of its model."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.jobs.errors import blamed_on
from workbench.models.plane import Plane
from workbench.models.request import FitRequest
from workbench.pictures import line
from workbench.pictures.decision_map import AdaptiveMap, Labels
from workbench.pictures.drawings import Drawing, drawings_of
from workbench.pictures.regions import Bytes, Regions
from workbench.pictures.shown import ShownModel, shown_model
from workbench.pictures.viewport import Viewport
from workbench.pictures.views import View, slice_through

_SHADING_SAMPLES = 5_000
_DRAFT_STEP = 4
_DRAFT_AFTER_S = 0.003


@dataclass(frozen=True)
class Layers:
    """A switch for each optional part of the picture."""

    marks: bool = True
    mistakes: bool = True
    confidence: bool = False
    true_boundary: bool = True
    excess: bool = False
    disagreement: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """A model as its pane draws it.

    Images cover `viewport`. A group is a cluster, or a class by its index in the dataset.

    Attributes:
        row_groups: The whole model's answer for each row, or -1 for rejected or noise.
        blend: For soft clusters, each row's second cluster and that one's share of the two.
        uncertainty: 0 where the model is sure, and 255 where it is guessing.
        agreement: In a slice, the share of rows for which the slice gives the model's answer.
        trained_rows: The row of the dataset behind each row that the plugin saw.
        train_error: A classifier's, over the rows that it answers.
        group_numbers: The group for each of the plugin's own class or cluster numbers.
        is_draft: Whether a sharper picture follows.
    """

    viewport: Viewport
    is_clusterer: bool
    row_groups: Ints
    trained_rows: Ints
    train_error: float | None
    group_numbers: Ints
    notices: tuple[str, ...]
    has_steps: bool
    chosen: Mapping[str, Any] = field(default_factory=dict)
    drawings: tuple[Drawing, ...] = ()
    blend: tuple[Ints, Floats] | None = None
    suggested_names: tuple[str, ...] = ()
    regions: Regions | None = None
    uncertainty: Bytes | None = None
    agreement: float | None = None
    thresholds: tuple[float, ...] = ()
    true_boundary: Floats | None = None
    excess: Bytes | None = None
    is_draft: bool = False


def draw_picture(
    request: FitRequest, step: int | None, view: View, viewport: Viewport, layers: Layers
) -> Iterator[Picture]:
    """The exact picture, after a draft if that would come noticeably sooner."""
    started, shown = time.perf_counter(), shown_model(request, step)
    model, plane, positions = shown.model, slice_through(view, shown.data), view.positions
    picture = Picture(
        viewport,
        model.is_clusterer,
        shown.row_groups,
        model.rows,
        shown.train_error,
        model.codes if model.cluster_numbers is None else model.cluster_numbers,
        model.notices,
        model.can("steps") or step is not None,
        model.chosen,
        _drawings(shown, plane, viewport, layers, positions),
        _blend(shown),
        shown.suggested_names,
    )
    if not plane or not model.can("predict"):
        yield picture
        return

    on_plane = shown(plane.embed(positions)) if plane.is_slice else shown.answers
    if plane.is_slice:
        picture = replace(picture, agreement=float((on_plane == shown.answers).mean()))
    if layers.confidence:
        picture = replace(picture, uncertainty=_uncertainty(shown, plane, viewport))

    def with_regions(labels: Labels) -> Picture:
        groups = np.arange(labels.max() + 1) if model.is_clusterer else model.codes
        return _with_truth(picture, Regions.pack(labels, groups), shown, plane, layers)

    if plane.is_line:
        row = shown(plane.embed(replace(viewport, height=1).all_centres()))
        picture = replace(picture, thresholds=line.thresholds(shown, plane, viewport, row))
        yield with_regions(np.tile(row.astype(np.int16), (viewport.height, 1)))
        return
    fitted = time.perf_counter()
    regions = AdaptiveMap(lambda points: shown(plane.embed(points)), viewport, positions, on_plane)
    while regions.step > _DRAFT_STEP:
        regions.refine()
    if regions.step > 1 and time.perf_counter() - fitted > _DRAFT_AFTER_S + (fitted - started) / 10:
        yield replace(with_regions(regions.draft()), is_draft=True)
    yield with_regions(regions.finish())


def _drawings(
    shown: ShownModel, plane: Plane | None, viewport: Viewport, layers: Layers, positions: Floats
) -> tuple[Drawing, ...]:
    model = shown.model
    if not layers.marks:
        return ()
    with blamed_on(model.info.blame, "marks"):
        own = list(model.call("marks")) if model.can("marks") else []
    drawings = drawings_of([*own, *shown.step_marks], model, plane, viewport)
    if plane and plane.is_line:
        return (*drawings, *line.curves(shown, plane, viewport, positions[:, 0]))
    return drawings


def _blend(shown: ShownModel) -> tuple[Ints, Floats] | None:
    model = shown.model
    shares = model.predict_proba(shown.data) if model.is_clusterer else None
    if shares is None or shares.shape[1] < 2:
        return None
    rows, own = np.arange(len(shares)), np.clip(model.labels, 0, shares.shape[1] - 1)
    own_share = shares[rows, own]
    shares = shares.copy()
    shares[rows, own] = -1
    second = shares.argmax(axis=1)
    return second, shares[rows, second] / np.maximum(shares[rows, second] + own_share, 1e-300)


def _uncertainty(shown: ShownModel, plane: Plane, viewport: Viewport) -> Bytes | None:
    """From the lead of the best class over the second, so it is greatest on the boundary."""
    model, grid = shown.model, viewport.coarse(_SHADING_SAMPLES)

    def lead(matrix: Floats) -> Floats | None:
        scores = model.scores(matrix)
        if scores is None or scores.shape[1] < 2:
            return None
        ranked = np.sort(np.clip(scores, -1e300, 1e300), axis=1)
        return ranked[:, -1] - ranked[:, -2]

    sureness = lead(plane.embed(grid.all_centres()))
    if sureness is None:
        return None
    if not model.has_probabilities:
        at_rows = lead(model.encoding.encode(shown.data)[:_SHADING_SAMPLES])
        sureness = np.tanh(sureness / (float(np.median(np.asarray(at_rows))) or 1.0))
    uncertainty: Bytes = (255 * (1 - sureness.clip(0, 1))).astype(np.uint8)
    return uncertainty.reshape(grid.height, grid.width)


def _with_truth(
    picture: Picture, regions: Regions, shown: ShownModel, plane: Plane, layers: Layers
) -> Picture:
    picture, known = replace(picture, regions=regions), shown.data.truth
    if not known or picture.is_clusterer or not (layers.true_boundary or layers.excess):
        return picture
    from workbench.pictures import truth

    if not truth.covers(known, plane.names):
        return picture
    if layers.true_boundary:
        boundary = truth.bayes_boundary(known, plane.names, picture.viewport)
        picture = replace(picture, true_boundary=boundary)
    if layers.excess:
        excess = truth.excess_error(known, plane.names, picture.viewport, shown, regions.unpack())
        picture = replace(picture, excess=excess)
    return picture


def disagreement(pictures: Iterable[Picture | None]) -> Bools | None:
    """The pixels where classifiers differ. None unless there are two or more, of one size."""
    classified = [each for each in pictures if each and not each.is_clusterer]
    maps = [each.regions.unpack() for each in classified if each.regions]
    if len(maps) < 2 or len({each.viewport for each in classified}) > 1:
        return None
    differs: Bools = np.logical_or.reduce([each != maps[0] for each in maps[1:]])
    return differs

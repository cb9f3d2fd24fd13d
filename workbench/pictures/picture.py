"""Everything that one pane shows of its model."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.data.simulation.sources import known_truth
from workbench.jobs.errors import blamed_on
from workbench.models.plane import Plane
from workbench.models.request import FitRequest
from workbench.pictures import line
from workbench.pictures.drawings import Drawing, drawings_of
from workbench.pictures.maps.decision_map import AdaptiveMap, Labels, boundary_of
from workbench.pictures.maps.smoothing import Vote
from workbench.pictures.positions import View
from workbench.pictures.regions import Bytes, Regions
from workbench.pictures.shading import sureness_at, uncertainty_on, veil
from workbench.pictures.shown import ShownModel, shown_model
from workbench.pictures.viewport import Viewport

Kind = Literal["exact", "smoothed", "slice"]

_FADING_SAMPLES = 8_000
# Pixels × columns. A slice of thousands of columns is coarser, so that it comes in seconds.
_SLICE_CELLS = 10**9
_FADED_OUT = 245
_ROUGHEST_DRAFT, _FINEST_DRAFT = 8, 4  # in pixels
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
    variance: bool = False
    thumbnails: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """A model as its pane draws it.

    Images cover `viewport`. A group is a cluster, or a class by its index in the dataset.

    Attributes:
        kind: What the regions are: the model itself, its answers at the rows `smoothed`, or a
            `slice` through the probed row.
        row_groups: The whole model's answer for each row, or -1 for rejected or noise.
        blend: For soft clusters, each row's second cluster and that one's share of the two.
        uncertainty: 0 where the model is sure, and 255 where it is guessing. In a smoothed
            picture it is also high where the answers are mixed, and 255 far from any row.
        trained_rows: The row of the dataset behind each row that the plugin saw.
        train_error: A classifier's, over the rows that it answers.
        group_numbers: The group for each of the plugin's own class or cluster numbers.
        boundary: Positions along the regions' edges, broken at NaN. Smoothed answers have none.
        is_draft: Whether a sharper picture follows, or that of the pure fit.
        has_drafts: Whether the model can follow a drag from where it stands.
    """

    viewport: Viewport
    kind: Kind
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
    boundary: Floats | None = None
    uncertainty: Bytes | None = None
    thresholds: tuple[float, ...] = ()
    true_boundary: Floats | None = None
    excess: Bytes | None = None
    is_draft: bool = False
    has_drafts: bool = False
    in_use: Mapping[str, Any] = field(default_factory=dict)


def draw_picture(
    request: FitRequest,
    step: int | None,
    view: View,
    viewport: Viewport,
    layers: Layers,
    row: int | None = None,
) -> Iterator[Picture]:
    """The picture, after a draft if that would come noticeably sooner. `row` is the probed one."""
    started, shown = time.perf_counter(), shown_model(request, step)
    fitted, model = time.perf_counter(), shown.model
    kind: Kind = "exact" if view.is_exact_for(model) else "smoothed"
    plane = view.plane
    if kind == "smoothed" and plane and row is not None and model.can("predict"):
        kind, viewport = "slice", viewport.coarse(_SLICE_CELLS // len(plane.origin))
        plane = view.plane_through(model, row)
    picture = Picture(
        viewport,
        kind,
        model.is_clusterer,
        shown.row_groups,
        model.given_rows,
        shown.train_error,
        model.codes if model.cluster_numbers is None else model.cluster_numbers,
        model.notices,
        model.can("steps") or step is not None,
        model.chosen,
        _drawings(shown, plane, viewport, kind, view.positions) if layers.marks else (),
        _blend(shown),
        shown.suggested_names,
        is_draft=request.is_draft,
        has_drafts=model.can("draft") and not (model.chosen or model.pipeline.projects),
        in_use=shown_model(request).model.in_use,
    )

    def with_regions(labels: Labels, trace: Callable[[], Floats]) -> Picture:
        groups = np.arange(labels.max() + 1) if model.is_clusterer else model.codes
        boundary = None if kind == "smoothed" else trace()
        packed = replace(picture, regions=Regions.pack(labels, groups), boundary=boundary)
        return _with_truth(packed, shown, view.names, layers)

    if kind == "smoothed" and np.isfinite(view.positions).any():
        vote, grid = _vote(shown, view, layers), viewport.coarse(_FADING_SAMPLES)
        picture = replace(picture, uncertainty=veil(vote.strength(grid.all_centres()), grid))
        regions = vote.map(viewport)
    elif not plane or not model.can("predict"):
        yield picture
        return
    else:
        if layers.confidence:
            picture = replace(picture, uncertainty=uncertainty_on(shown, plane, viewport))
        decide = partial(shown.on, plane)
        if plane.is_line:
            along = decide(replace(viewport, height=1).all_centres())
            picture = replace(picture, thresholds=line.thresholds(shown, plane, viewport, along))
            labels = np.tile(along.astype(np.int16), (viewport.height, 1))
            yield with_regions(labels, partial(boundary_of, labels, viewport, decide))
            return
        rows = slice(row, row + 1) if kind == "slice" and row is not None else slice(None)
        regions = AdaptiveMap(decide, viewport, view.positions[rows], shown.answers[rows])
    patience = _DRAFT_AFTER_S + (fitted - started) / 10
    while regions.step > _FINEST_DRAFT:
        regions.refine()
        if regions.step <= _ROUGHEST_DRAFT and time.perf_counter() - fitted > patience:
            yield replace(with_regions(regions.draft(), regions.boundary), is_draft=True)
            break
    yield with_regions(regions.finish(), regions.boundary)


def region_labels(shown: ShownModel, view: View, viewport: Viewport) -> Labels:
    """The regions alone of a picture with no probe, as indexes into the model's classes."""
    if view.plane and view.is_exact_for(shown.model):
        decide = partial(shown.on, view.plane)
        return AdaptiveMap(decide, viewport, view.positions, shown.answers).finish()
    return _vote(shown, view, Layers()).map(viewport).finish()


def _vote(shown: ShownModel, view: View, layers: Layers) -> Vote:
    model = shown.model
    answers = model.labels if model.is_clusterer else shown.answers
    sureness = sureness_at(model, model.encode(shown.data)) if layers.confidence else None
    is_banded = view.levels[0] is not None, view.levels[1] is not None
    sureness = np.ones(len(answers)) if sureness is None else sureness
    return Vote(view.positions, answers, is_banded, sureness)


def _drawings(
    shown: ShownModel, plane: Plane | None, viewport: Viewport, kind: Kind, positions: Floats
) -> tuple[Drawing, ...]:
    model = shown.model
    with blamed_on(model.info.blame, "marks"):
        own = list(model.call("marks")) if model.can("marks") else []
    drawings = drawings_of([*own, *shown.step_marks], model, plane, viewport, kind != "smoothed")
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


def _with_truth(
    picture: Picture, shown: ShownModel, names: tuple[str, str], layers: Layers
) -> Picture:
    regions, known = picture.regions, shown.data.truth
    if not known or picture.is_clusterer or not (layers.true_boundary or layers.excess):
        return picture
    from workbench.pictures import truth

    # Features that are neither shown nor ticked are integrated out.
    known = known if truth.covers(known, names) else known_truth(shown.data)
    if not known or not truth.covers(known, names):
        return picture
    if layers.true_boundary:
        boundary = truth.bayes_boundary(known, names, picture.viewport)
        picture = replace(picture, true_boundary=boundary)
    if layers.excess and regions and picture.kind == "exact":
        excess = truth.excess_error(known, names, picture.viewport, shown, regions.unpack())
        picture = replace(picture, excess=excess)
    return picture


def disagreement(pictures: Iterable[Picture | None]) -> Bools | None:
    """The pixels where classifiers differ. None unless there are two or more, of one size."""
    classified = [each for each in pictures if each and not each.is_clusterer]
    maps = [each.regions.unpack() for each in classified if each.regions]
    if len(maps) < 2 or len({each.viewport for each in classified}) > 1:
        return None
    differs: Bools = np.logical_or.reduce([each != maps[0] for each in maps[1:]])
    for each in classified:
        if each.kind == "smoothed" and (faded := each.uncertainty) is not None:
            rows, columns = (
                np.arange(n) * m // n for n, m in zip(differs.shape, faded.shape, strict=True)
            )
            differs &= (faded < _FADED_OUT)[rows][:, columns]
    return differs

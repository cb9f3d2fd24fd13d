"""Why a model answers as it does at one point."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.models import Explanation
from workbench.api.thresholds import threshold_rules
from workbench.data.dataset import Dataset
from workbench.jobs.errors import blamed_on
from workbench.models.fitted import FittedModel
from workbench.models.plane import Plane
from workbench.models.request import FitRequest
from workbench.pictures import line
from workbench.pictures.calculation import Section, calculation, decision, from_outputs
from workbench.pictures.drawings import NO_GROUP, Drawing, drawings_of, shown_groups
from workbench.pictures.positions import View
from workbench.pictures.shares import Shares, shares_of
from workbench.pictures.shown import ShownModel, shown_model
from workbench.pictures.viewport import Viewport


@dataclass(frozen=True)
class Probe:
    """A position on the plane. On a data point it stands for that whole `row`.

    One that `is_moved` from its row stands for that row with the shown values changed.
    """

    x: float
    y: float
    row: int | None = None
    is_moved: bool = False


@dataclass(frozen=True, eq=False)
class ProbeResult:
    """An `Explanation` as the user sees it.

    Attributes:
        winner: A group as in `Picture`, -1 for no answer, or None if there is no probe.
        reason: A few words to go beside the winner.
        steps: The calculation, in order.
        boundary: Where the answer changes, as lines of text.
    """

    is_clusterer: bool
    winner: int | None = None
    reason: str = ""
    steps: tuple[Section, ...] = ()
    boundary: tuple[str, ...] = ()
    drawings: tuple[Drawing, ...] = ()


def explain_probe(
    request: FitRequest,
    step: int | None,
    view: View,
    viewport: Viewport,
    probe: Probe | None,
    in_full: bool = True,
) -> ProbeResult:
    """Without a probe there is only the boundary. Unless `in_full`, there are no steps either."""
    shown = shown_model(request, step)
    model = shown.model
    plane = view.plane_through(model, probe.row) if probe else None
    boundary = _boundary(shown, view, viewport) if in_full else ()
    if not probe or (point := probed_point(model, plane, probe)) is None:
        return ProbeResult(model.is_clusterer, boundary=boundary)
    result, own = _explain(shown, point, None if probe.is_moved else probe.row, in_full)
    with blamed_on(model.info.blame, "explain"):
        drawings = drawings_of(own.marks, model, plane, viewport) if own else ()
    return replace(result, boundary=boundary, drawings=drawings)


def explain_new_row(request: FitRequest, new: Dataset) -> Iterator[ProbeResult | Shares | None]:
    """The explanation of the one row of `new`, and then its shares."""
    shown = shown_model(request)
    point = shown.model.encode(new)
    yield replace(_explain(shown, point, None, True)[0], boundary=_equations(shown))
    yield from _shares(shown, point)


def _explain(
    shown: ShownModel, point: Floats, row: int | None, in_full: bool
) -> tuple[ProbeResult, Explanation | None]:
    """`row` is the training row that is at `point`, if there is one."""
    model, own, reason = shown.model, None, ""
    if model.can("explain"):
        with blamed_on(model.info.blame, "explain"):
            own = model.call("explain", model.pipeline(point)[0])
            winner, reason = int(shown_groups(model, np.array([own.winner]))[0]), str(own.reason)
            steps = calculation(model, point, own) if in_full else []
    elif model.can("predict"):
        winner, steps = _winner(shown, point), [from_outputs(model, point)]
    else:
        winner = NO_GROUP if row is None else int(model.labels[row])
        text = "This model labels only its own points. Click on one to see its cluster."
        steps = [Section("Result", text)]
    if _is_adjusted(shown):
        winner, reason, steps = _winner(shown, point), "", [*steps, decision(shown, point)]
    reason = reason or _probability(model, point, winner)
    return ProbeResult(model.is_clusterer, winner, reason, tuple(steps)), own


def probe_shares(
    request: FitRequest, step: int | None, view: View, probe: Probe
) -> Iterator[Shares | None]:
    """They take many answers to work out, so they follow the explanation, and can be stopped."""
    shown = shown_model(request, step)
    point = probed_point(shown.model, view.plane_through(shown.model, probe.row), probe)
    if point is not None:
        yield from _shares(shown, point)


def row_shares(request: FitRequest, row: int) -> Iterator[Shares | None]:
    shown = shown_model(request)
    return _shares(shown, shown.model.encode(shown.data)[[row]])


def _shares(shown: ShownModel, point: Floats) -> Iterator[Shares | None]:
    """In the answer that the rule gives, or for a rejected row in the likeliest."""
    answer = int(shown(point)[0])
    return shares_of(shown.model, point[0], answer if answer >= 0 else None)


def probed_point(model: FittedModel, plane: Plane | None, probe: Probe) -> Floats | None:
    """The encoded row that the probe stands for, if it stands for one."""
    if probe.row is not None and not probe.is_moved:
        return model.encode(model.data)[[probe.row]]
    return plane.embed(np.array([[probe.x, probe.y]])) if plane else None


def _winner(shown: ShownModel, point: Floats) -> int:
    answer = shown(point)
    return int((answer if shown.model.is_clusterer else shown_groups(shown.model, answer))[0])


def _is_adjusted(shown: ShownModel) -> bool:
    """Whether the workbench's answer can differ from the model's own."""
    return shown.model.prior_ratio is not None or shown.applies_rule


def _probability(model: FittedModel, point: Floats, winner: int) -> str:
    if winner not in model.codes or (table := model.probabilities(point)) is None:
        return ""
    share = table[0, model.codes.tolist().index(winner)]
    return f"{'membership' if model.is_clusterer else 'probability'} {share:.1%}"


def _equations(shown: ShownModel) -> tuple[str, ...]:
    model = shown.model
    with blamed_on(model.info.blame, "equations"):
        lines = tuple(map(str, model.call("equations"))) if model.can("equations") else ()
    return (
        ("Before your priors, costs and thresholds:", *lines)
        if lines and _is_adjusted(shown)
        else lines
    )


# A probe that is dragged asks again and again of one model.
@lru_cache(maxsize=1)
def _boundary(shown: ShownModel, view: View, viewport: Viewport) -> tuple[str, ...]:
    """Along a single feature, a model with no equations for its answers has them searched for."""
    model, plane, equations = shown.model, view.plane, _equations(shown)
    is_line = plane and plane.is_line and not plane.levels[0] and view.is_exact_for(model)
    if not plane or not is_line or model.is_clusterer or (equations and not _is_adjusted(shown)):
        return equations
    answers = shown.on(plane, replace(viewport, height=1).all_centres())
    cuts = line.thresholds(shown, plane, viewport, answers)
    if len(cuts) > line.MOST_THRESHOLDS:
        return (f"In view, the answer changes at {len(cuts):,} thresholds.",)
    names = [*model.class_names, "no answer"]
    winners = np.append(answers[:-1][np.diff(answers) != 0], answers[-1]) % len(names)
    spread = (viewport.x1 - viewport.x0) / 10
    return "In view:", *threshold_rules(plane.names[0], cuts, winners.tolist(), names, spread)

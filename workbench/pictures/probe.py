"""Why a model answers as it does at one point."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.models import Explanation
from workbench.api.tables import Heading, Row, Table
from workbench.jobs.errors import blamed_on
from workbench.models.fitted import FittedModel
from workbench.models.plane import Plane
from workbench.models.request import FitRequest
from workbench.pictures.drawings import NO_GROUP, Drawing, drawings_of, shown_groups
from workbench.pictures.positions import View
from workbench.pictures.shares import Shares, shares_of
from workbench.pictures.shown import ShownModel, shown_model
from workbench.pictures.viewport import Viewport

_MOST_ROWS = 60
_DIGITS = "{:.4g}"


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
    """An `Explanation` as the user sees it. Groups are as in `Picture`, and -1 is no answer."""

    is_clusterer: bool
    equations: tuple[str, ...]
    winner: int = NO_GROUP
    summary: str = ""
    table: Table = field(default_factory=Table)
    drawings: tuple[Drawing, ...] = ()


def explain_probe(
    request: FitRequest, step: int | None, view: View, viewport: Viewport, probe: Probe | None
) -> ProbeResult:
    """Without a probe there are only the equations."""
    shown = shown_model(request, step)
    model = shown.model
    plane = view.plane_through(model, probe.row) if probe else None
    with blamed_on(model.info.blame, "equations"):
        equations = tuple(map(str, model.call("equations"))) if model.can("equations") else ()
    if not probe or (point := probed_point(model, plane, probe)) is None:
        return ProbeResult(model.is_clusterer, equations)
    if not model.can("explain"):
        return _from_outputs(shown, point, probe, equations)

    with blamed_on(model.info.blame, "explain"):
        own: Explanation = model.call("explain", model.pipeline(point)[0])
        winner, summary = _group(model, own.winner), str(own.summary)
        rows = tuple(
            Row([_cell(cell) for cell in row.cells], _optional_group(model, row.group))
            for row in own.rows[:_MOST_ROWS]
        )
        if any(len(row.cells) != len(own.columns) for row in rows):
            raise ValueError("a row does not have one cell for each column")
        table = Table([Heading(str(name), format=_DIGITS) for name in own.columns], rows)
        drawings = drawings_of(own.marks, model, plane, viewport)
    if model.prior_ratio is not None or shown.applies_rule:
        winner, summary = _winner(shown, point), f"{summary} {_afterwards(shown, point)}"
    return ProbeResult(model.is_clusterer, equations, winner, summary, table, drawings)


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


def _cell(cell: object) -> str | float:
    return float(cell) if isinstance(cell, int | float | np.number) else str(cell)


def _group(model: FittedModel, group: int) -> int:
    return int(shown_groups(model, np.array([group]))[0])


def _optional_group(model: FittedModel, group: int | None) -> int | None:
    return None if group is None else _group(model, group)


def _winner(shown: ShownModel, point: Floats) -> int:
    answer = int(shown(point)[0])
    return answer if shown.model.is_clusterer else _group(shown.model, answer)


def _afterwards(shown: ShownModel, point: Floats) -> str:
    """What the workbench does to the model's own result."""
    model, rule = shown.model, shown.rule
    posteriors = np.asarray(model.probabilities(point))[0]
    names = [shown.data.classes[code] for code in model.codes]

    def listed(values: Floats, order: Floats) -> str:
        return ", ".join(f"{names[i]} {values[i]:.3g}" for i in np.argsort(order)[:3])

    sentences = []
    if model.prior_ratio is not None:
        sentences.append(f"Under your priors the posteriors are {listed(posteriors, -posteriors)}.")
    if shown.applies_rule and rule.costs:
        risks = posteriors @ rule.cost_matrix(names)
        sentences.append(f"The least expected cost wins: {listed(risks, risks)}.")
    if shown.applies_rule and (cut := rule.threshold):
        sentences.append(f"The answer is “{cut.answer}” from a posterior of {cut.probability:.3g}.")
    if shown.applies_rule and posteriors.max() < rule.reject:
        sentences.append(f"No posterior reaches {rule.reject:.3g}, so the point is rejected.")
    return " ".join(sentences)


def _from_outputs(
    shown: ShownModel, point: Floats, probe: Probe, equations: tuple[str, ...]
) -> ProbeResult:
    model = shown.model
    if not model.can("predict"):
        winner = NO_GROUP if probe.row is None or probe.is_moved else int(model.labels[probe.row])
        summary = "This model labels only its own points. Click on one to see its cluster."
        return ProbeResult(model.is_clusterer, equations, winner, summary)
    scores = model.scores(point)
    pairs = [] if scores is None else zip(model.codes, scores[0], strict=False)
    rows = tuple(Row([float(score)], int(group)) for group, score in pairs)
    summary = "This model does not show its working."
    if shown.applies_rule:
        summary += f" {_afterwards(shown, point)}"
    column = "probability" if model.has_probabilities else "score"
    table = Table([Heading(column, format=_DIGITS)], rows)
    return ProbeResult(model.is_clusterer, equations, _winner(shown, point), summary, table)

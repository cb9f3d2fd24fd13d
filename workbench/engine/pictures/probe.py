"""Why a model answers as it does at one point."""

from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.models import Explanation, Row
from workbench.data.dataset import Dataset
from workbench.engine.catalog import Catalog
from workbench.engine.errors import blamed_on
from workbench.engine.fitted import FittedModel
from workbench.engine.pictures.drawings import NO_GROUP, Drawing, Projector, shown_groups
from workbench.engine.pictures.subject import Decider, Subject, decider_for
from workbench.engine.pictures.viewport import Viewport
from workbench.engine.plane import Plane

_MOST_ROWS = 60


@dataclass(frozen=True)
class Probe:
    """A position on the plane. On a data point it stands for that whole `row`."""

    x: float
    y: float
    row: int | None = None


@dataclass(frozen=True, eq=False)
class Reasoning:
    """An `Explanation` as the user sees it. Groups are as in `Picture`, and -1 is no answer."""

    is_clusterer: bool
    equations: tuple[str, ...]
    winner: int = NO_GROUP
    summary: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    drawings: tuple[Drawing, ...] = ()


def probe_job(
    data: Dataset,
    catalog: Catalog,
    subject: Subject,
    plane: Plane,
    view: Viewport,
    probe: Probe | None,
) -> Reasoning:
    """Without a probe there are only the equations."""
    decider = decider_for(data, catalog, subject)
    model = decider.model
    with blamed_on(model.info.blame, "equations"):
        equations = tuple(map(str, model.call("equations"))) if model.can("equations") else ()
    if probe is None:
        return Reasoning(model.is_clusterer, equations)
    if probe.row is None:
        point = plane.embed(np.array([[probe.x, probe.y]]))
    else:
        point = model.encoding.encode(data)[[probe.row]]
    if not model.can("explain"):
        return _from_outputs(decider, point, probe, equations)

    with blamed_on(model.info.blame, "explain"):
        own: Explanation = model.call("explain", model.preprocessor(point)[0])
        winner, summary = _group(model, own.winner), str(own.summary)
        rows = tuple(
            Row([_cell(cell) for cell in row.cells], _optional_group(model, row.group))
            for row in own.rows[:_MOST_ROWS]
        )
        columns = tuple(map(str, own.columns))
        drawings = Projector(model, plane, view).drawings(own.marks)
    if model.prior_ratio is not None or decider.applies_rule:
        winner, summary = _winner(decider, point), f"{summary} {_afterwards(decider, point)}"
    return Reasoning(model.is_clusterer, equations, winner, summary, columns, rows, drawings)


def _cell(cell: object) -> str | float:
    return float(cell) if isinstance(cell, int | float | np.number) else str(cell)


def _group(model: FittedModel, group: int) -> int:
    return int(shown_groups(model, np.array([group]))[0])


def _optional_group(model: FittedModel, group: int | None) -> int | None:
    return None if group is None else _group(model, group)


def _winner(decider: Decider, point: Floats) -> int:
    answer = int(decider(point)[0])
    return answer if decider.model.is_clusterer else _group(decider.model, answer)


def _afterwards(decider: Decider, point: Floats) -> str:
    """What the workbench does to the model's own result."""
    model, rule = decider.model, decider.rule
    posteriors = np.asarray(model.probabilities(point))[0]
    names = [decider.data.classes[code] for code in model.codes]

    def listed(values: Floats, order: Floats) -> str:
        return ", ".join(f"{names[i]} {values[i]:.3g}" for i in np.argsort(order)[:3])

    sentences = []
    if model.prior_ratio is not None:
        sentences.append(f"Under your priors the posteriors are {listed(posteriors, -posteriors)}.")
    if decider.applies_rule and rule.costs:
        risks = posteriors @ rule.cost_matrix(names)
        sentences.append(f"The least expected cost wins: {listed(risks, risks)}.")
    if decider.applies_rule and posteriors.max() < rule.reject:
        sentences.append(f"No posterior reaches {rule.reject:.3g}, so the point is rejected.")
    return " ".join(sentences)


def _from_outputs(
    decider: Decider, point: Floats, probe: Probe, equations: tuple[str, ...]
) -> Reasoning:
    model = decider.model
    if not model.can("predict"):
        winner = NO_GROUP if probe.row is None else int(model.labels[probe.row])
        summary = "This model labels only its own points. Click on one to see its cluster."
        return Reasoning(model.is_clusterer, equations, winner, summary)
    scores = model.scores(point)
    pairs = [] if scores is None else zip(model.codes, scores[0], strict=False)
    rows = tuple(Row([float(score)], int(group)) for group, score in pairs)
    summary = "This model does not show its working."
    if decider.applies_rule:
        summary += f" {_afterwards(decider, point)}"
    column = "probability" if model.has_probabilities else "score"
    return Reasoning(
        model.is_clusterer, equations, _winner(decider, point), summary, (column,), rows
    )

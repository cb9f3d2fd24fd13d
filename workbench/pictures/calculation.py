"""A model's calculation at one point, in order: from the table's values to the final answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.marks import Points
from workbench.api.models import Explanation, Working
from workbench.api.tables import Cell, Heading, Row, Table
from workbench.data.describing.names import name_column
from workbench.models.fitted import FittedModel
from workbench.models.transforms import resolve_scale
from workbench.pictures.drawings import shown_group
from workbench.pictures.shown import ShownModel

_MOST_ROWS, _MOST_FEATURES, _MOST_AXES = 60, 30, 12
_DIGITS = "{:z.4g}"
_ROUNDING = 1e-9
_SCALES = {
    "standard": "A number's centre and divisor are its mean and standard deviation (over n) in {}.",
    "uniform": "The centres are the means of {}, and the divisor is the root of the features' mean "
    "variance (over n).",
}


@dataclass(frozen=True, eq=False)
class Section:
    """A step as the user sees it. `rows` has the dataset's row that each line names, or -1."""

    title: str
    text: str
    table: Table = field(default_factory=Table)
    rows: tuple[int, ...] = ()


def calculation(model: FittedModel, point: Floats, own: Explanation) -> list[Section]:
    """`own` is what the model says of `point`, which is a matrix of one encoded row."""
    last = Working("Result", own.summary, own.columns, own.rows, own.points)
    names_rows = any(step.points is not None for step in (*own.workings, last))
    # The workbench numbers the clusters, so only it can put them in order.
    steps = (_section(model, s, model.is_clusterer and s.points is None) for s in own.workings)
    return [
        *_preparation(model, point, own.is_scaled),
        *(() if names_rows else _ringed(model, own)),
        *steps,
        _section(model, last, _is_by_group(model, last)),
    ]


def _is_by_group(model: FittedModel, step: Working) -> bool:
    """Whether it has a line for each class or cluster, and so no order of its own."""
    groups = {row.group for row in step.rows} - {None}
    is_whole = model.is_clusterer or (len(groups) == len(model.classes) and step.points is None)
    return is_whole and len(groups) == len(step.rows)


def _section(model: FittedModel, step: Working, by_group: bool) -> Section:
    lines = [
        Row(list(map(_cell, row.cells)), shown_group(model, row.group), bool(row.is_bold))
        for row in step.rows[:_MOST_ROWS]
    ]
    if any(len(line.cells) != len(step.columns) for line in lines):
        raise ValueError("a row does not have one cell for each column")
    columns = [
        _heading(name, [line.cells[at] for line in lines]) for at, name in enumerate(step.columns)
    ]
    rows = [-1] * len(lines)
    if step.points is not None:
        for at, row in zip(range(len(lines)), _rows_at(model, step), strict=False):
            rows[at] = row
        ids = list(filter(None, [name_column(model.data)]))
        columns = [Heading("Row"), *(Heading(column.name) for column in ids), *columns]
        for at, (line, row) in enumerate(zip(lines, rows, strict=True)):
            names: list[Cell] = [row + 1, *(column.text(row) for column in ids)]
            lines[at] = replace(line, cells=[*(n if row >= 0 else "" for n in names), *line.cells])
    order = np.arange(len(lines))
    if by_group:
        groups = {at: line.group for at, line in enumerate(lines) if line.group is not None}
        order[list(groups)] = sorted(groups, key=lambda at: (groups[at] < 0, groups[at]))
    title, text = str(step.title), str(step.text)
    if len(step.rows) > len(lines):
        text += f" The first {len(lines)} of {len(step.rows):,} lines are listed."
    table = Table(columns, [lines[at] for at in order], title)
    return Section(title, text, table, tuple(rows[at] for at in order))


def _cell(cell: object) -> Cell:
    if isinstance(cell, int | np.integer):
        return int(cell)
    return float(cell) if isinstance(cell, float | np.number) else "" if cell is None else str(cell)


def _heading(name: str | Heading, cells: Sequence[Cell]) -> Heading:
    if isinstance(name, Heading):
        return Heading(str(name.name), str(name.help), str(name.format))
    are_counts = not any(isinstance(cell, float) for cell in cells)
    return Heading(str(name), format="" if are_counts else _DIGITS)


# A probe that is dragged asks again and again of one model.
@lru_cache(maxsize=1)
def _training(model: FittedModel) -> tuple[Ints, Floats, Floats]:
    """The rows that it was given, their values in its space, and the rounding in each column."""
    rows = np.sort(model.given_rows)
    X = np.asfortranarray(model.pipeline(model.encode(model.data)[rows]))
    return rows, X, _ROUNDING * np.ptp(X, axis=0).clip(np.finfo(float).tiny)


def _rows_at(model: FittedModel, step: Working) -> Iterator[int]:
    """The dataset's row at each of `points`. Copies of a row take turns.

    A row is known by its values, since a fit may sort, drop or repeat those that it is given.
    """
    rows, X, slack = _training(model)
    used = np.zeros(len(rows), bool)
    for line, point in zip(step.rows, np.asarray(step.points, float), strict=False):
        found = np.flatnonzero(np.abs(X[:, 0] - point[0]) <= slack[0])
        found = found[(np.abs(X[found] - point) <= slack).all(axis=1)]
        if line.group is not None:
            groups = model.labels[found] if model.is_clusterer else model.data.codes[rows[found]]
            found = found[groups == shown_group(model, line.group)]
        if len(found):
            used[first := found[used[found].argmin()]] = True
        yield int(rows[first]) if len(found) else -1


def _ringed(model: FittedModel, own: Explanation) -> Iterator[Section]:
    """A model that names no rows may still ring some on the canvas."""
    for mark in own.marks:
        if isinstance(mark, Points) and mark.shape == "halo":
            groups = [None] * len(mark.X) if mark.groups is None else list(mark.groups)
            text = "The training rows that the model rings for this point."
            step = Working("Ringed rows", text, (), [Row((), each) for each in groups], mark.X)
            if max((section := _section(model, step, False)).rows, default=-1) >= 0:
                yield section


def _preparation(model: FittedModel, point: Floats, is_scaled: bool) -> Iterator[Section]:
    """How the table's values became the model's own, as far as its figures depend on that."""
    pipeline, spans = model.pipeline, model.encoding.spans
    units, x = pipeline.units, pipeline(point)[0]
    is_scaled = is_scaled and bool(units.offset.any() or (units.factor != 1).any())
    used = (each for each in spans if each.name in model.features)
    gaps = [f"“{each.name}”" for each in used if np.isnan(point[0, spans[each]]).any()]
    if pipeline.projects:
        yield _projection(model, point[0])
    if not is_scaled and not gaps:
        return
    figures, sentences = [units.to_data(x)], []
    # Enough digits for the value to differ from its centre, as a timestamp would not.
    digits = 5 + int(np.log10(np.abs(units.offset / units.factor).max().clip(10, 1e10)) - 1)
    columns = [Heading(n, format=f"{{:z.{digits}g}}") for n in ("Feature", "Value", "Centre")]
    if is_scaled:
        figures += [units.offset, units.factor, np.where(np.abs(x) < 1e-12, 0, x)]
        columns += [Heading("Divisor"), Heading("Scaled", format=_DIGITS)]
        scale = resolve_scale(model.spec.params.get("scale", "auto"), model.data.origin)
        how = _SCALES["uniform" if pipeline.projects else scale]
        sentences.append("The model works with scaled values: (value − centre) / divisor.")
        sentences.append(how.format(f"the {len(model.rows):,} training rows"))
    if model.encoding.categories and not pipeline.projects:
        sentences.append("A category's value is 1 if the row has it, and else 0.")
    if gaps:
        more = " and others" if len(gaps) > 3 else ""
        sentences.append(
            f"Missing, and filled in from the training rows: {', '.join(gaps[:3])}{more}."
        )
    if len(x) > _MOST_FEATURES:
        sentences.append(f"The first {_MOST_FEATURES} of {len(x):,} features are listed.")
    lines = zip(pipeline.names, np.transpose(figures)[:_MOST_FEATURES].tolist(), strict=False)
    title, rows = "Scaling" if is_scaled else "Values", [Row([n, *line]) for n, line in lines]
    yield Section(title, " ".join(sentences), Table(columns[: len(figures) + 1], rows, title))


def _projection(model: FittedModel, row: Floats) -> Section:
    """All the steps up to the new axes are one weighted sum, which is read off column by column."""
    pipeline, axes = model.pipeline, model.pipeline.names
    if pipeline.is_opaque:
        return Section("New columns", f"The model's steps make {len(axes)} columns of the table's.")
    text = f"The model sees only {len(axes)} new axes, each a weighted sum of the table's values."
    if len(row) > _MOST_FEATURES or len(axes) > _MOST_AXES:
        return Section("New axes", f"{text} There are too many weights to list.")
    steps = np.vstack([0 * row, np.eye(len(row)) + 0 * row, row])  # Missing values stay missing.
    constant, *moved, total = pipeline.units.to_data(pipeline(steps))
    lines = zip(model.encoding.names, row.tolist(), moved, strict=True)
    rows = [Row([n, x, *(to - constant).tolist()]) for n, x, to in lines if (to != constant).any()]
    rows += [
        Row(["constant", "", *constant.tolist()]),
        Row(["sum", "", *total.tolist()], None, True),
    ]
    columns = [
        Heading("Feature"),
        Heading("Value"),
        *(Heading(name, format="{:z.6g}") for name in axes),
    ]
    return Section("New axes", text, Table(columns, rows, "New axes"))


def from_outputs(model: FittedModel, point: Floats) -> Section:
    """All that can be said of a model that does not explain itself."""
    scores = model.scores(point)
    pairs = [] if scores is None else zip(model.codes, scores[0], strict=False)
    rows = [Row([float(score)], int(group)) for group, score in pairs]
    column = Heading("Probability" if model.has_probabilities else "Score", format=_DIGITS)
    return Section(
        "Result", "This model does not show its working.", Table([column], rows, "Result")
    )


def decision(shown: ShownModel, point: Floats) -> Section:
    """What the workbench does to the model's own probabilities."""
    model, rule, sentences = shown.model, shown.rule, []
    posteriors = np.asarray(model.probabilities(point))[0]
    figures = {"Posterior": posteriors}
    if model.prior_ratio is not None:
        figures = {"Prior / share": model.prior_ratio, **figures}
        sentences.append(
            "Each probability is multiplied by your prior over the class's share of the training "
            "rows, and then taken as a share of the total."
        )
    if shown.applies_rule and rule.costs:
        costs = rule.cost_matrix(model.class_names)
        figures["Expected cost"] = posteriors @ costs
        sentences.append(
            "An answer's expected cost adds up each true class's posterior × the cost of giving "
            "that answer for it. The least wins."
        )
    if shown.applies_rule and (cut := rule.threshold):
        sentences.append(f"The answer is “{cut.answer}” from a posterior of {cut.probability:.3g}.")
    if shown.applies_rule and rule.reject:
        sentences.append(f"A point is rejected if no posterior reaches {rule.reject:.3g}.")
    lines = np.transpose(list(figures.values()))[:_MOST_ROWS].tolist()
    rows = list(map(Row, lines, model.codes.tolist()))
    columns = [Heading(name, format=_DIGITS) for name in figures]
    return Section("Decision", " ".join(sentences), Table(columns, rows, "Decision"))

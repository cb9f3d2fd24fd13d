"""The steps that prepare rows for a model: imputing, scaling and projecting."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.api.arrays import Floats
from workbench.api.training import Units
from workbench.data.dataset import Dataset, Origin
from workbench.models.categories import find_flags, forget_categories, keep_missing
from workbench.models.encoding import Encoding
from workbench.models.pipeline import Fill, Learner, Project, Rescale, TrainingRows
from workbench.models.plane import Projection, projected_plane
from workbench.registry.parameters import Scale


def learners(
    scale: Scale,
    projection: Projection | None,
    width: int,
    categories_as: str,
    added: Sequence[Learner],
) -> list[Learner]:
    """The steps for a model with these settings, on rows of this many columns."""
    steps: list[Learner] = [
        find_flags,
        keep_missing,
        partial(impute, by_shares=True),
        partial(rescale, scale),
    ]
    if categories_as == "numbers":
        steps = [impute, forget_categories, partial(rescale, scale)]
    for step in added:
        steps += [step, partial(rescale, "uniform")]
    if not projection or width <= 2:
        return steps
    # Scaling components one by one would make the least of them count as much as the first.
    before, scale = (steps, "none") if added else ([impute], scale)
    return [*before, partial(project, projection, scale), partial(rescale, "uniform")]


def impute(rows: TrainingRows, by_shares: bool = False) -> tuple[Fill, TrainingRows]:
    """A category that is filled in `by_shares` gets no one value's answer, but one between."""
    fill = Fill(typical_row(rows.X, () if by_shares else rows.categories))
    return fill, replace(rows, X=fill.forward(rows.X))


def project(
    kind: Projection, scale: Scale, rows: TrainingRows
) -> tuple[Project | None, TrainingRows]:
    if len(rows.names) <= 2:
        return None, rows
    factor = learn_units(rows.X, scale).factor
    plane = projected_plane(kind, rows.X, rows.classes, factor)
    step = Project(plane.dual, np.asarray(plane.shift), plane.basis, plane.origin)
    return step, rows.on_axes(step.forward(rows.X), plane.names)


def rescale(scale: Scale, rows: TrainingRows) -> tuple[Rescale, TrainingRows]:
    units = learn_units(rows.X, scale, rows.categories)
    return Rescale(units), replace(rows, X=units.to_model(rows.X), units=units)


def resolve_scale(scale: Scale, origin: Origin) -> Scale:
    if scale != "auto":
        return scale
    return "standard" if origin == "table" else "uniform"


def typical_row(matrix: Floats, categories: tuple[range, ...]) -> Floats:
    """Each number's mean and each text's commonest category, ignoring what is missing."""
    known = ~np.isnan(matrix)
    if not known.all():
        matrix = np.sort(matrix, axis=0)  # For the same reason as in `learn_units`.
        known = ~np.isnan(matrix)
    typical: Floats = matrix.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    for span in categories:
        shares = typical[span]
        typical[span] = shares > 0.5 if len(span) == 1 else np.arange(len(span)) == shares.argmax()
    if known.all():
        return typical
    # Rounding can put the mean of a constant just beside it, which would make it vary.
    highest, lowest = np.fmax.reduce(matrix), np.fmin.reduce(matrix)
    return np.where(highest == lowest, highest, typical)


def complete_rows(data: Dataset) -> Floats:
    """The encoded rows with their gaps filled, for placing them on the canvas."""
    encoding = Encoding.of(data)
    matrix = encoding.encode(data)
    gaps = any(column.missing.any() for column in data.features)
    return Fill(typical_row(matrix, encoding.categories)).forward(matrix) if gaps else matrix


def learn_units(matrix: Floats, scale: Scale, categories: tuple[range, ...] = ()) -> Units:
    """`standard` sets any two categories √2 apart, or else the rarest would count for most."""
    width = matrix.shape[1]
    if scale == "none":
        return Units(np.zeros(width), np.ones(width))
    # Rounding in a sum follows the order of its terms, and would later settle ties.
    matrix = np.array(matrix, order="F")
    matrix.sort(axis=0)
    # A constant such as 0.1 has a mean and a variance that are off by rounding. Dividing by that
    # variance would blow the rounding up into a feature.
    varies = matrix[0] != matrix[-1]
    variance = np.where(varies, matrix.var(axis=0), 0.0)
    if scale == "uniform":
        variance = np.full(width, variance.mean())
    offset = np.where(varies, matrix.mean(axis=0), matrix[0])
    if scale == "standard":
        indicators = [column for span in categories for column in span]
        offset[indicators], variance[indicators] = 0, 1
        # Two rows of different categories differ in two columns, unless there is only one.
        variance[[span.start for span in categories if len(span) == 1]] = 0.5
    return Units(offset, np.where(variance > 0, np.sqrt(variance), 1.0))

"""Weighted sums of a model's own columns, carried back through its pipeline to the table's."""

from dataclasses import dataclass
from typing import assert_never

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.column import Column
from workbench.data.errors import InputError
from workbench.models.fitted import FittedModel
from workbench.models.graphs.steps import plain_steps
from workbench.models.pipeline import Fill, Opaque, Project, Rescale, Take


@dataclass(frozen=True, eq=False)
class Sums:
    """`x @ weights + bias`, in which a missing x adds its line of `if_missing` instead."""

    weights: Floats
    bias: Floats
    if_missing: Floats


def through_pipeline(model: FittedModel, weights: Floats, bias: Floats) -> Sums:
    """Sums of the model's own columns, as sums of the encoded columns in the data's units."""
    steps, widths = list(plain_steps(model.pipeline)), []
    row = np.zeros((1, len(model.encoding.names)))
    for step in steps:
        widths.append(row.shape[1])
        row = step.forward(row)
    gaps = np.zeros(weights.shape)
    for step, width in zip(steps[::-1], widths[::-1], strict=True):
        match step:
            case Take():
                both = np.zeros((width, 2, len(bias)))
                np.add.at(both, step.columns, np.stack([weights, gaps], axis=1))
                weights, gaps = both[:, 0], both[:, 1]
            case Fill():
                values = step.values[:, None]
                gaps = np.where(np.isnan(values), gaps, values * weights)
            case Rescale():
                weights = weights / step.units.factor[:, None]
                shifts = step.units.offset[:, None] * weights
                bias, gaps = bias - shifts.sum(axis=0), gaps + shifts
            case Project():
                weights, bias = step.axes @ weights, bias + step.shift @ weights
                gaps = np.zeros(weights.shape)
            case Opaque():
                raise InputError(f"{step.blame} is not linear, so the model has no formula.")
            case _:
                assert_never(step)
    return Sums(weights, bias, gaps)


def features_in(model: FittedModel, sums: Sums) -> list[Column]:
    """The features that make any difference to the sums."""
    matters = np.hstack([sums.weights, sums.if_missing])
    names = {each.name for each, span in model.encoding.spans.items() if matters[span].any()}
    return [column for column in model.data.features if column.name in names]

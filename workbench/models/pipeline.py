"""Imputing and scaling, learned from training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.training import Units
from workbench.data.dataset import Origin
from workbench.models.encoding import Encoding
from workbench.models.plane import Plane, Projection, projected_plane
from workbench.registry.parameters import Scale


def resolve_scale(scale: Scale, origin: Origin) -> Scale:
    if scale != "auto":
        return scale
    return "standard" if origin == "table" else "uniform"


def typical_row(matrix: Floats, encoding: Encoding) -> Floats:
    """Each number's mean and each text's commonest category, ignoring what is missing."""
    known = ~np.isnan(matrix)
    typical: Floats = matrix.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    for feature, span in encoding.spans.items():
        shares = typical[span]
        if feature.levels and len(shares) == 1:
            typical[span] = shares > 0.5
        elif feature.levels:
            typical[span] = np.arange(len(shares)) == shares.argmax()
    return typical


def filled(matrix: Floats, typical: Floats) -> Floats:
    missing = np.isnan(matrix)
    return np.where(missing, typical, matrix) if missing.any() else matrix


def learn_units(matrix: Floats, scale: Scale) -> Units:
    width = matrix.shape[1]
    if scale == "none":
        return Units(np.zeros(width), np.ones(width))
    # A constant such as 0.1 has a mean and a variance that are off by rounding. Dividing by that
    # variance would blow the rounding up into a feature.
    varies = (matrix != matrix[0]).any(axis=0)
    variance = np.where(varies, matrix.var(axis=0), 0.0)
    if scale == "uniform":
        variance = np.full(width, variance.mean())
    offset = np.where(varies, matrix.mean(axis=0), matrix[0])
    return Units(offset, np.where(variance > 0, np.sqrt(variance), 1.0))


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """Fills gaps, projects onto `plane` if there is one, and scales by `units`."""

    typical: Floats
    plane: Plane | None
    units: Units

    @classmethod
    def learn(
        cls,
        matrix: Floats,
        classes: Ints,
        encoding: Encoding,
        scale: Scale,
        axes: Projection | None,
    ) -> Self:
        typical = typical_row(matrix, encoding)
        if np.isnan(matrix).any():
            # Rounding can put the mean of a constant just beside it, which would make it vary.
            highest, lowest = np.fmax.reduce(matrix), np.fmin.reduce(matrix)
            typical = np.where(highest == lowest, highest, typical)
            matrix = filled(matrix, typical)
        units = learn_units(matrix, scale)
        if not axes or matrix.shape[1] <= 2:
            return cls(typical, None, units)
        plane = projected_plane(axes, matrix, classes, units.factor)
        return cls(typical, plane, learn_units(plane.project(matrix), "uniform"))

    def __call__(self, matrix: Floats) -> Floats:
        matrix = filled(matrix, self.typical)
        return self.units.to_model(self.plane.project(matrix) if self.plane else matrix)

    def to_data(self, X: Floats) -> Floats:
        """Encoded rows in the data's units, from positions in the model's space."""
        unscaled = self.units.to_data(X)
        return self.plane.embed(unscaled) if self.plane else unscaled

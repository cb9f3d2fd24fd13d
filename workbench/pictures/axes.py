"""The user's choice of axes, and the plane and training data that follow from it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.dataset import Dataset
from workbench.data.edits import set_features
from workbench.jobs.errors import NeedsData
from workbench.models.encoding import Encoding
from workbench.models.pipeline import filled, learn_units, resolve_scale, typical_row
from workbench.models.plane import Plane, Projection, feature_plane, projected_plane, tilted
from workbench.registry.spec import ModelSpec

_MOST_PLANE_ROWS = 20_000


@dataclass(frozen=True)
class Axes:
    """`only` trains the models on what is shown, which makes the picture exact."""

    kind: Literal["features", "principal", "discriminant"] = "features"
    x: str | None = None
    y: str | None = None
    only: bool = False

    @property
    def projection(self) -> Projection | None:
        return None if self.kind == "features" else self.kind

    def resolved(self, data: Dataset) -> "Axes":
        """The nearest choice that this dataset's features allow."""
        numbers = [column.name for column in data.features if column.is_number]
        encoded = Encoding.of(data).names
        kind = self.kind if numbers or self.projection else "principal"
        if not len(data) or len(encoded) <= 2:
            kind = "features"
        names = numbers or encoded
        x = self.x if self.x in names else next((n for n in names if n != self.y), None)
        x = x or next(iter(names), None)
        others = [name for name in names if name != x]
        y = self.y if self.y in others else next(iter(others), None)
        return replace(self, kind=kind, x=x, y=y)

    def training_data(self, data: Dataset) -> Dataset:
        shown = [name for name in (self.x, self.y) if name]
        if self.only and not self.projection and {c.name for c in data.features} > set(shown):
            return set_features(data, shown)
        return data

    def training_spec(self, spec: ModelSpec) -> ModelSpec:
        """A model learns its own projection, so that folds never see their test rows' axes."""
        return spec.with_params({"project": self.kind}) if self.only and self.projection else spec

    def plane(self, data: Dataset) -> Plane:
        encoding = Encoding.of(data)
        if not self.x:
            raise NeedsData("Choose at least one column as a feature.")
        if not self.projection:
            columns = [encoding.names.index(name) for name in (self.x, self.y) if name]
            names = (self.x, self.y or "")
            if len(columns) == len(encoding.names) or not len(data):
                return feature_plane(names, columns, np.zeros(len(encoding.names)))
            sample = encoding.encode(data)[:: 1 + len(data) // _MOST_PLANE_ROWS]
            typical = typical_row(sample, encoding)
            level = feature_plane(names, columns, typical)
            return tilted(level, filled(sample, typical), list(encoding.numeric.values()))
        matrix = complete_rows(data)
        factor = learn_units(matrix, resolve_scale("auto", data.origin)).factor
        return projected_plane(self.projection, matrix, data.codes.astype(int), factor)


def complete_rows(data: Dataset) -> Floats:
    """The encoded rows with their gaps filled, for placing them on the canvas."""
    encoding = Encoding.of(data)
    matrix = encoding.encode(data)
    gaps = any(column.missing.any() for column in data.features)
    return filled(matrix, typical_row(matrix, encoding)) if gaps else matrix

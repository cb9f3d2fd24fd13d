"""Views: where rows are drawn, for each choice of axes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import get_args

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset, new_key
from workbench.data.edits import set_features
from workbench.jobs.errors import NeedsData
from workbench.models.encoding import Encoding
from workbench.models.plane import Plane, Projection, feature_plane, projected_plane, tilted
from workbench.models.transforms import (
    complete_rows,
    filled,
    learn_units,
    resolve_scale,
    typical_row,
)
from workbench.registry.spec import ModelSpec

_MOST_PLANE_ROWS = 20_000
_BANDS = (-0.21, -0.03)
_GOLDEN_RATIO = 0.6180339887


@dataclass(frozen=True, eq=False)
class View:
    """A position for each row, as a pure function of the data.

    Attributes:
        plane: The way back from a position to a row. Without one, points cannot be drawn or
            moved, and a model shows its answers at the rows alone.
        shows_features: Whether the axes are columns, and `plane` leaves the others out.
    """

    names: tuple[str, str]
    positions: Floats
    plane: Plane | None = None
    shows_features: bool = False
    revision: str = field(default_factory=new_key, init=False)

    def __post_init__(self) -> None:
        # Column-major, because drawing and picking work on one coordinate at a time.
        object.__setattr__(self, "positions", np.asfortranarray(self.positions))

    def carried(self, old: Dataset, new: Dataset) -> "View":
        """A stand-in for the view of `new`, in which the rows of `old` stay where they are."""
        if self.plane:
            return replace(self, positions=self.plane.project(complete_rows(new)))
        known = np.vstack([self.positions, [np.nan, np.nan]])
        return replace(self, positions=known[old.find_rows(new.row_ids)])


def band_heights(classes: Ints, class_count: int) -> Floats:
    """Below a single axis: a band for each class, with its rows spread so that they hide less."""
    spread = np.arange(len(classes)) * _GOLDEN_RATIO % 1 * 0.8 + 0.1
    share = np.where(classes >= 0, (classes + spread) / max(class_count, 1), spread)
    return _BANDS[1] + (_BANDS[0] - _BANDS[1]) * share


def projected_view(kind: Projection, data: Dataset) -> View:
    matrix = complete_rows(data)
    factor = learn_units(matrix, resolve_scale("auto", data.origin)).factor
    plane = projected_plane(kind, matrix, data.codes.astype(int), factor, Encoding.of(data).names)
    return View(plane.names, plane.project(matrix), plane)


# The views that take computing, which a worker does. Each has its name on screen.
COMPUTED_VIEWS: dict[str, tuple[str, Callable[[Dataset], View]]] = {
    "principal": ("Principal axes", partial(projected_view, "principal")),
    "discriminant": ("Discriminant axes", partial(projected_view, "discriminant")),
}


@dataclass(frozen=True)
class Axes:
    """The user's choice of view: the features `x` and `y`, or a `kind` of `COMPUTED_VIEWS`.

    `only` trains the models on what is shown, which makes the picture exact.
    """

    kind: str = "features"
    x: str | None = None
    y: str | None = None
    only: bool = False

    @property
    def is_computed(self) -> bool:
        return self.kind != "features"

    def resolved(self, data: Dataset) -> "Axes":
        """The nearest choice that this dataset's features allow."""
        numbers = [column.name for column in data.features if column.is_number]
        encoded = Encoding.of(data).names
        kind = self.kind if numbers or self.is_computed else "principal"
        if not len(data) or len(encoded) <= 2:
            kind = "features"
        names = numbers or encoded
        x = self.x if self.x in names else next((n for n in names if n != self.y), None)
        x = x or next(iter(names), None)
        others = [name for name in names if name != x]
        y = self.y if self.y in others else next(iter(others), None)
        # A model can train on computed axes only if it can find them itself, in each fold.
        only = self.only and kind in ("features", *get_args(Projection))
        return replace(self, kind=kind, x=x, y=y, only=only)

    def training_data(self, data: Dataset) -> Dataset:
        shown = [name for name in (self.x, self.y) if name]
        if self.only and not self.is_computed and {c.name for c in data.features} > set(shown):
            return set_features(data, shown)
        return data

    def training_spec(self, spec: ModelSpec) -> ModelSpec:
        """A model learns its own projection, so that folds never see their test rows' axes."""
        return spec.with_params({"project": self.kind}) if self.only and self.is_computed else spec

    def view(self, data: Dataset) -> View:
        if not self.x:
            raise NeedsData("Choose at least one column as a feature.")
        if self.is_computed:
            return COMPUTED_VIEWS[self.kind][1](data)
        shown, encoded = [name for name in (self.x, self.y) if name], Encoding.of(data).names
        # This runs at every move of a drag, so the other features are not looked at.
        needed = replace(
            data, columns=tuple(c for c in data.features if c.name in shown) or data.features
        )
        columns = [Encoding.of(needed).names.index(name) for name in shown]
        positions = np.empty((len(data), 2), order="F")
        positions[:, : len(shown)] = complete_rows(needed)[:, columns]
        if not self.y:
            positions[:, 1] = band_heights(data.codes.astype(int), len(data.classes))
        names = self.x, self.y or ""
        plane = feature_plane(names, [*map(encoded.index, shown)], np.zeros(len(encoded)))
        return View(names, positions, plane, shows_features=True)


@lru_cache(maxsize=1)
def slice_through(view: View, data: Dataset) -> Plane | None:
    """The plane on which a model is asked. Features that are not shown follow those that are."""
    if not view.plane or not view.shows_features or not view.plane.is_slice:
        return view.plane
    encoding = Encoding.of(data)
    sample = encoding.encode(data)[:: 1 + len(data) // _MOST_PLANE_ROWS]
    typical = typical_row(sample, encoding.categories)
    level = replace(view.plane, origin=np.where(view.plane.basis.any(axis=0), 0.0, typical))
    return tilted(level, filled(sample, typical), list(encoding.numeric.values()))

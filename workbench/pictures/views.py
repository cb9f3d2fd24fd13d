"""The choice among views, what it means for training, and the choice that a table opens with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np

from workbench.api.extensions import views
from workbench.data.dataset import Dataset
from workbench.data.edits import set_features
from workbench.jobs.errors import NeedsData
from workbench.jobs.task import Work
from workbench.models.encoding import Encoding
from workbench.models.pairs import rank_pairs
from workbench.models.plane import Projection
from workbench.models.request import time_limit
from workbench.pictures.positions import FEW_VALUES, View, feature_view
from workbench.pictures.projections import declared_view, discriminant_view, principal_view
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog, ExtensionInfo
from workbench.registry.spec import ModelSpec

# The views that take computing, besides the plugins'. Each has its name on screen.
COMPUTED_VIEWS: dict[str, tuple[str, Callable[[Dataset], View]]] = {
    "principal": ("Principal axes", principal_view),
    "discriminant": ("Discriminant axes", discriminant_view),
}
# Rows hide each other less along a number of many values, which is worth this much of a score.
_SPREAD_LEAD = 0.02
# A view may take this many times as long as a fit.
_PATIENCE = 2


@dataclass(frozen=True)
class Axes:
    """The user's choice of view: the features `x` and `y`, or another `kind` of `view_names`.

    Attributes:
        only: Trains the models on what is shown, which makes the picture exact.
        rank, ranked_for: If we picked `x` and `y`, their place among the best pairs for that
            class column. They have then seen every row, so each fit must pick for itself.
    """

    kind: str = "features"
    x: str | None = None
    y: str | None = None
    only: bool = False
    rank: int = 0
    ranked_for: str | None = None

    @property
    def is_computed(self) -> bool:
        return self.kind != "features"

    @property
    def can_train(self) -> bool:
        """A model can train on computed axes only if it can find them itself, in each fold."""
        return self.kind in ("features", *get_args(Projection))

    def resolved(self, data: Dataset) -> "Axes":
        """The nearest choice that this dataset's features allow. Numbers come before categories."""
        features = data.features
        numbers = [column.name for column in features if column.is_number]
        names = numbers + [column.name for column in features if not column.is_number]
        kind = self.kind if len(Encoding.of(data).names) > 2 and len(data) else "features"
        x = self.x if self.x in names else next((n for n in names if n != self.y), None)
        x = x or next(iter(names), None)
        # Models that train on a lone number are not given a category unasked.
        others = [name for name in (numbers if self.only and self.x else names) if name != x]
        y = self.y if self.y in names and self.y != x else next(iter(others), None)
        axes = Axes(kind, x, y, self.only and replace(self, kind=kind).can_train)
        is_same = {x, y} == {self.x, self.y} and data.target and data.target.name == self.ranked_for
        return replace(axes, rank=self.rank, ranked_for=self.ranked_for) if is_same else axes

    def training_data(self, data: Dataset) -> Dataset:
        shown = [name for name in (self.x, self.y) if name]
        is_narrowed = self.only and not self.is_computed and not self.rank
        return (
            set_features(data, shown) if is_narrowed and len(data.features) > len(shown) else data
        )

    def training_spec(self, spec: ModelSpec) -> ModelSpec:
        """A model finds its own pair or projection, so that no fold's axes have seen its tests."""
        if self.only and self.is_computed:
            return spec.with_params({"project": self.kind})
        return spec.with_params({"best_pair": self.rank}) if self.only and self.rank else spec

    @property
    def needs_plugin(self) -> bool:
        return self.is_computed and self.kind not in COMPUTED_VIEWS

    def view(self, data: Dataset, catalog: Catalog | None = None) -> View:
        """Computed here and now. Without a catalog, only the built-in plugins are looked in."""
        if not self.x:
            raise NeedsData("Choose at least one column as a feature.")
        if self.needs_plugin:
            return declared_view(self._declared(catalog or builtin_catalog()), data)
        if self.is_computed:
            return COMPUTED_VIEWS[self.kind][1](data)
        return feature_view(data, self.x, self.y)

    def _declared(self, catalog: Catalog) -> ExtensionInfo[views.View]:
        return catalog.extension(views.View, self.kind, ("features", *COMPUTED_VIEWS))

    def work(self, data: Dataset, catalog: Catalog | None) -> Work[View]:
        """`view`, for a worker. Raises if no plugin has it."""
        if not (catalog and self.needs_plugin):
            return Work([partial(self.view, data)])
        blame = self._declared(catalog).blame
        return Work([partial(self.view, data, catalog)], 1, _PATIENCE * time_limit(data), blame)


def view_names(catalog: Catalog) -> dict[str, str]:
    """By kind, as the axes chooser lists them."""
    own = {kind: name for kind, (name, _) in COMPUTED_VIEWS.items()}
    declared = {id: info.declared.name for id, info in catalog.of(views.View).items()}
    return {"features": "Two features", **own, **declared}


def telling_axes(data: Dataset) -> Axes:
    """The best pair if it parts held-out rows too, or else a view that is blind to the classes."""
    if len(data.features) <= 2:
        return Axes()
    numbers, ranking = {c.name: c.values for c in data.features if c.is_number}, rank_pairs(data)
    if not (ranking.holds and data.target):
        return Axes("principal" if len(numbers) > 2 else "features")
    names = {name for pair in ranking.pairs for name in pair[:2] if name in numbers}
    spread = {name for name in names if len(np.unique(numbers[name][:10_000])) > FEW_VALUES}
    best = max(ranking.pairs, key=lambda p: p.score + _SPREAD_LEAD * len({p.x, p.y} & spread))
    rank = ranking.pairs.index(best) + 1
    return Axes("features", best.x, best.y, rank=rank, ranked_for=data.target.name)

"""What a project holds. A `Document` is immutable, and its changes can be undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from workbench.data.dataset import Dataset, new_key
from workbench.data.edits import unique_name
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling
from workbench.pictures.axes import Axes
from workbench.pictures.picture import Layers
from workbench.pictures.probe import Probe
from workbench.registry.spec import ModelSpec

DEFAULT_MODEL = "qda"
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True)
class ModelEntry:
    """`shown` gives the model a pane. Every model is scored, shown or not."""

    spec: ModelSpec
    shown: bool = True
    key: str = field(default_factory=new_key)


@dataclass(frozen=True)
class Lesson:
    """Words shown above the panes."""

    title: str
    look: str
    try_this: str


@dataclass(frozen=True)
class ViewState:
    """How the document is looked at. It is saved, but undo leaves it alone.

    Attributes:
        bounds: x0, x1, y0, y1 for each dataset's key. A dataset without any is fitted to the pane.
        current_model: The key of the model whose parameters and timeline are shown.
    """

    layers: Layers = field(default_factory=Layers)
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    current_model: str | None = None
    probe: Probe | None = None


@dataclass(frozen=True)
class Document:
    """There is always at least one dataset. `active` and the keys of `axes` are datasets' keys."""

    datasets: tuple[Dataset, ...]
    active: str
    models: tuple[ModelEntry, ...] = ()
    axes: Mapping[str, Axes] = field(default_factory=dict)
    protocol: Resampling = field(default_factory=Resampling)
    rule: DecisionRule = field(default_factory=DecisionRule)
    lesson: Lesson | None = None

    @classmethod
    def new(cls, data: Dataset | None = None) -> Self:
        data = data or Dataset.empty_drawing()
        return cls((data,), data.key, (ModelEntry(ModelSpec(DEFAULT_MODEL)),))

    @property
    def dataset(self) -> Dataset:
        return next(data for data in self.datasets if data.key == self.active)

    @property
    def active_protocol(self) -> Resampling:
        """A test set cannot test itself or a table of other columns, which get folds instead."""
        test = self.find_dataset(self.protocol.test_key)
        if self.protocol.kind != "test" or not test:
            return self.protocol
        names = {column.name for column in test.columns}
        is_related = any(feature.name in names for feature in self.dataset.features)
        is_usable = is_related and test is not self.dataset
        return self.protocol if is_usable else replace(self.protocol, kind="folds")

    def find_dataset(self, key: str | None) -> Dataset | None:
        return next((data for data in self.datasets if data.key == key), None)

    def find_model(self, key: str | None) -> ModelEntry | None:
        return next((entry for entry in self.models if entry.key == key), None)

    def with_dataset(self, data: Dataset) -> Self:
        """Put in an edited version of one of the datasets."""
        datasets = tuple(data if old.key == data.key else old for old in self.datasets)
        return replace(self, datasets=datasets)

    def add_dataset(self, data: Dataset, axes: Axes | None = None) -> Self:
        """Add a dataset and turn to it. It takes the place of a lone drawing with no points."""
        kept = self.datasets
        if len(kept) == 1 and not len(kept[0]) and len(data):
            kept = ()
        name = unique_name(data.name, [other.name for other in kept])
        data = replace(data, name=name, key=new_key())
        return replace(self, datasets=(*kept, data), active=data.key).with_axes(axes or Axes())

    def remove_dataset(self, key: str) -> Self:
        kept = tuple(data for data in self.datasets if data.key != key)
        kept = kept or (Dataset.empty_drawing(),)
        protocol = self.protocol
        if protocol.test_key == key:
            kind = "folds" if protocol.kind == "test" else protocol.kind
            protocol = replace(protocol, kind=kind, test_key=None)
        active = kept[-1].key if self.active == key else self.active
        return replace(self, datasets=kept, active=active, protocol=protocol)

    def with_axes(self, axes: Axes) -> Self:
        return replace(self, axes={**self.axes, self.active: axes})

    def add_models(self, *entries: ModelEntry) -> Self:
        return replace(self, models=(*self.models, *entries))

    def remove_model(self, key: str) -> Self:
        return replace(self, models=tuple(entry for entry in self.models if entry.key != key))

    def with_model(self, entry: ModelEntry) -> Self:
        models = tuple(entry if old.key == entry.key else old for old in self.models)
        return replace(self, models=models)

    def with_params(self, key: str, changes: Mapping[str, Any]) -> Self:
        """Change a model's parameters. None returns one to its default."""
        entry = self.find_model(key)
        return (
            self.with_model(replace(entry, spec=entry.spec.with_params(changes))) if entry else self
        )

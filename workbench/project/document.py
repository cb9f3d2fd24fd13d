"""What a project holds. A `Document` is immutable, and its changes can be undone."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, Self

from workbench.data.dataset import Dataset, new_key
from workbench.data.edits import unique_name
from workbench.data.errors import InputError
from workbench.models.decisions import DecisionRule
from workbench.models.priors import priors_among
from workbench.models.request import FitRequest
from workbench.models.resampling import Resampling
from workbench.pictures.picture import Layers
from workbench.pictures.probe import Probe
from workbench.pictures.scatter import Bounds, Scatter
from workbench.pictures.views import Axes
from workbench.project.linking.links import Link
from workbench.project.questions import Question
from workbench.project.titles import model_titles
from workbench.registry.catalog import Catalog
from workbench.registry.parameters import FEATURES, INHERITED, PRIORS
from workbench.registry.requirements import Requirement
from workbench.registry.spec import ModelSpec

DEFAULT_MODEL = "qda"
ResultsSize = Literal["closed", "open", "enlarged"]
MAX_STEPS, MAX_LETTERS = 500, 50_000


@dataclass(frozen=True)
class ModelEntry:
    """One of a project's models. `shown` gives it a pane; every model is scored.

    Attributes:
        defaults: By algorithm, the defaults that held when it was saved. They stay in force, so
            that a later release or plugin gives a saved model the same parameters.
        name: What the user calls it, in place of a title made from the spec.
        pinned: The parameters that presentation mode shows.
        hidden: Whether its answers are kept back, everywhere, until it is revealed.
        needs: By algorithm, the plugins that it and its members had when it was saved.
    """

    spec: ModelSpec
    shown: bool = True
    key: str = field(default_factory=new_key)
    defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    name: str = ""
    pinned: tuple[str, ...] = ()
    hidden: bool = False
    needs: Mapping[str, Requirement] = field(default_factory=dict)

    def resolved(self, catalog: Catalog) -> ModelSpec:
        """The spec, with those of its saved defaults that are not today's."""
        return self._pinned(self.spec, catalog, is_member=False)

    def _pinned(self, spec: ModelSpec, catalog: Catalog, is_member: bool) -> ModelSpec:
        if not self.defaults or not (info := catalog.algorithms.get(spec.algorithm)):
            return spec
        saved, params = self.defaults.get(info.id, {}), dict(spec.params)
        for each in info.all_parameters:
            if is_member and each.name in INHERITED:
                continue
            value = params.get(each.name, saved.get(each.name, each.default))
            if each.editor == "models" and isinstance(value, list):
                with suppress(InputError, AttributeError):  # The fit reports a bad member.
                    value = [str(self._pinned(ModelSpec.parse(m), catalog, True)) for m in value]
            if each.name in params or value != each.default:
                params[each.name] = value
        return ModelSpec(spec.algorithm, params)

    def with_defaults(self, catalog: Catalog) -> Self:
        """With today's defaults written down, for it and its members, where it has none."""
        defaults, waiting = dict(self.defaults), [self.resolved(catalog)]
        for spec in waiting:
            if info := catalog.algorithms.get(spec.algorithm):
                defaults[info.id] = {**info.defaults, **defaults.get(info.id, {})}
                waiting += info.members(spec)
        return replace(self, defaults=defaults)


@dataclass(frozen=True)
class ViewState:
    """The way that the document is looked at. It is saved, but undo leaves it alone.

    Attributes:
        bounds: x0, x1, y0, y1 for each dataset's key. A dataset without any is fitted to the pane.
        current_model: The key of the model whose parameters and timeline are shown.
        enlarged: The key of the model whose pane is shown alone.
        results: Whether the results' tabs are closed, under the panes, or in their place.
        timeline: By model key, the place in its timeline of a model that is not at the end.
        tab, choices: The results tab, and what is chosen in each of its controls, by name.
        chart: The place, among the enlarged tab's charts, of one that is shown alone.
    """

    layers: Layers = field(default_factory=Layers)
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    current_model: str | None = None
    probe: Probe | None = None
    enlarged: str | None = None
    results: ResultsSize = "open"
    timeline: Mapping[str, int] = field(default_factory=dict)
    tab: str = ""
    choices: Mapping[str, bool | str] = field(default_factory=dict)
    chart: int | None = None


@dataclass(frozen=True)
class Snapshot:
    """The whole state of a window."""

    document: "Document"
    view: ViewState


@dataclass(frozen=True)
class LessonStep:
    """A `scene`, whose document has no lesson, and its `words` in Markdown.

    Attributes:
        draft: The scene as its reader left it, if they edited it.
    """

    scene: Snapshot
    title: str = ""
    words: str = ""
    question: Question | None = None
    draft: Snapshot | None = None
    key: str = field(default_factory=new_key)

    def __post_init__(self) -> None:
        if len(self.title) + len(self.words) + len(str(self.question)) > MAX_LETTERS:
            raise InputError(f"A step may have {MAX_LETTERS:,} characters of text.")


@dataclass(frozen=True)
class Lesson:
    """Steps, of which the `current` one is on screen. `workbench.project.steps` changes them."""

    title: str
    steps: tuple[LessonStep, ...]
    current: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.current < len(self.steps) <= MAX_STEPS:
            raise InputError(f"A lesson has from 1 to {MAX_STEPS} steps, and is at one of them.")

    @property
    def step(self) -> LessonStep:
        return self.steps[self.current]


# An edit to the models then leaves the training data the same object, which workers already have.
@lru_cache(maxsize=1)
def _learning(axes: Axes, data: Dataset) -> tuple[Axes, Dataset]:
    # Features that cannot be encoded are reported by the view and by each fit.
    with suppress(InputError):
        axes = axes.resolved(data)
        return axes, axes.training_data(data)
    return Axes(x=data.features[0].name), data


@dataclass(frozen=True)
class Document:
    """A project's contents, with at least one dataset.

    `active` and the keys of `axes` and `links` are datasets' keys. `needs` has the plugins that
    it used when it was saved, besides its algorithms', under keys such as "view polar".
    """

    datasets: tuple[Dataset, ...]
    active: str
    models: tuple[ModelEntry, ...] = ()
    axes: Mapping[str, Axes] = field(default_factory=dict)
    protocol: Resampling = field(default_factory=Resampling)
    rule: DecisionRule = field(default_factory=DecisionRule)
    lesson: Lesson | None = None
    links: Mapping[str, Link] = field(default_factory=dict)
    needs: Mapping[str, Requirement] = field(default_factory=dict, compare=False)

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
        needed = (
            name
            for each in self.dataset.features
            for name in (each.name, *(each.formula.operands if each.formula else ()))
        )
        is_usable = not names.isdisjoint(needed) and test is not self.dataset
        return self.protocol if is_usable else replace(self.protocol, kind="folds")

    @cached_property
    def _learning(self) -> tuple[Axes, Dataset]:
        return _learning(self.axes.get(self.active, Axes()), self.dataset)

    @property
    def active_axes(self) -> Axes:
        return self._learning[0]

    @property
    def training_data(self) -> Dataset:
        """The active dataset as the models see it. It has the same rows."""
        return self._learning[1]

    @property
    def test_set(self) -> Dataset | None:
        protocol = self.active_protocol
        return self.find_dataset(protocol.test_key) if protocol.kind == "test" else None

    @property
    def links_in_use(self) -> dict[str, Link]:
        """Those of the active dataset and its test set."""
        keys = (data.key for data in (self.dataset, self.test_set) if data)
        return {key: self.links[key] for key in keys if key in self.links}

    @property
    def active_rule(self) -> DecisionRule:
        return self.rule.among([*self.dataset.classes, *(self.test_set or self.dataset).classes])

    def request(self, spec: ModelSpec, catalog: Catalog) -> FitRequest:
        """What the document asks of a model. Its picture, scores and exports all come from this."""
        info = catalog.algorithms.get(spec.algorithm)
        if not (info and info.drawn_parameter):  # Drawn lines name their own features.
            spec = self.active_axes.training_spec(spec)
        request = FitRequest(spec, self.training_data, catalog)
        if request.is_clusterer:
            return request
        protocol, rule = self.active_protocol, self.active_rule
        return replace(request, protocol=protocol, test=self.test_set, rule=rule)

    def typed_request(self, spec: ModelSpec, catalog: Catalog) -> FitRequest:
        """For a spec that was typed. It has the document's features, but not its projection."""
        request = self.request(spec, catalog)
        return replace(request, spec=spec) if self.active_axes.is_computed else request

    def requests(self, catalog: Catalog) -> dict[str, FitRequest]:
        """By model key. A hidden model has none, so that nothing can give its answers away."""
        specs, requests = self._specs(catalog), {}
        for entry in (each for each in self.models if not each.hidden):
            request = self.request(specs[entry.key].throughout(self._for_dataset), catalog)
            requests[entry.key] = replace(request, needs=entry.needs)
        return requests

    def _specs(self, catalog: Catalog) -> dict[str, ModelSpec]:
        """By model key. Training on the axes alone overrides a model's own features."""

        def in_force(spec: ModelSpec) -> ModelSpec:
            info = catalog.algorithms.get(spec.algorithm)
            is_overridden = self.active_axes.only and info and info.has_common(FEATURES)
            return spec.with_params({FEATURES: None}) if is_overridden else spec

        return {each.key: each.resolved(catalog).throughout(in_force) for each in self.models}

    def _for_dataset(self, spec: ModelSpec) -> ModelSpec:
        if PRIORS not in spec.params:
            return spec
        priors = priors_among(spec.params[PRIORS], self.dataset.classes)
        return replace(spec, params={**spec.params, PRIORS: priors})

    def titles(self, catalog: Catalog) -> dict[str, str]:
        """What each model is called, by key."""
        specs, names = self._specs(catalog), [entry.name for entry in self.models]
        titles = model_titles(list(specs.values()), catalog, names=names)
        return dict(zip(specs, titles, strict=True))

    def scatter(self) -> Scatter:
        """The active dataset on its axes, as yet without a view."""
        return Scatter(self.dataset, self.active_axes, self.training_data, self.protocol)

    def find_dataset(self, key: str | None) -> Dataset | None:
        return next((data for data in self.datasets if data.key == key), None)

    def find_model(self, key: str | None) -> ModelEntry | None:
        return next((entry for entry in self.models if entry.key == key), None)

    def with_dataset(self, data: Dataset) -> Self:
        """Put in an edited version of one of the datasets."""
        datasets = tuple(data if old.key == data.key else old for old in self.datasets)
        return replace(self, datasets=datasets)

    def with_link(self, key: str, link: Link | None) -> Self:
        others = {other: each for other, each in self.links.items() if other != key}
        return replace(self, links=others | {key: link} if link else others)

    def add_dataset(
        self, data: Dataset, axes: Axes | None = None, link: Link | None = None
    ) -> Self:
        """Add a dataset and turn to it. It takes the place of a lone drawing with no points."""
        kept = self.datasets
        if len(kept) == 1 and not len(kept[0]) and len(data) and not self.links:
            kept = ()
        name = unique_name(data.name, [other.name for other in kept])
        data = replace(data, name=name, key=new_key())
        added = replace(self, datasets=(*kept, data), active=data.key)
        return added.with_axes(axes or Axes()).with_link(data.key, link)

    def remove_dataset(self, key: str) -> Self:
        kept = tuple(data for data in self.datasets if data.key != key)
        kept = kept or (Dataset.empty_drawing(),)
        protocol = self.protocol
        if protocol.test_key == key:
            kind = "folds" if protocol.kind == "test" else protocol.kind
            protocol = replace(protocol, kind=kind, test_key=None)
        active = kept[-1].key if self.active == key else self.active
        return replace(self, datasets=kept, active=active, protocol=protocol).with_link(key, None)

    def with_axes(self, axes: Axes) -> Self:
        return replace(self, axes={**self.axes, self.active: axes})

    def add_models(self, *entries: ModelEntry) -> Self:
        return replace(self, models=(*self.models, *entries))

    def remove_model(self, key: str) -> Self:
        return replace(self, models=tuple(entry for entry in self.models if entry.key != key))

    def move_model(self, key: str, place: int) -> Self:
        models = [entry for entry in self.models if entry.key != key]
        if entry := self.find_model(key):
            models.insert(max(place, 0), entry)
        return replace(self, models=tuple(models))

    def with_model(self, entry: ModelEntry) -> Self:
        models = tuple(entry if old.key == entry.key else old for old in self.models)
        return replace(self, models=models)

    def with_params(self, key: str, changes: Mapping[str, Any]) -> Self:
        """Change a model's parameters. None returns one to today's default."""
        if not (entry := self.find_model(key)):
            return self
        defaults = dict(entry.defaults)
        if own := defaults.get(entry.spec.algorithm):
            defaults[entry.spec.algorithm] = {k: v for k, v in own.items() if k not in changes}
        spec = entry.spec.with_params(changes)
        return self.with_model(replace(entry, spec=spec, defaults=defaults))

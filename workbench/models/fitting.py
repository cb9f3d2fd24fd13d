"""Fitting: a pure function from a request to a model."""

import warnings
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats, Ints
from workbench.api.graphs import Tensor
from workbench.api.training import TrainingSet, Units
from workbench.data.column import Column
from workbench.data.dataset import Dataset, Origin
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError, TooManyRows, blamed_on
from workbench.models.clusters.choosing import fit_chosen
from workbench.models.encoding import Encoding
from workbench.models.fitted import FittedModel, cluster_labels
from workbench.models.graphs.answers import support_graph
from workbench.models.pipeline import Pipeline, TrainingRows
from workbench.models.priors import prior_weights
from workbench.models.request import FitRequest
from workbench.models.search.equipping import equipped
from workbench.models.settings import Settings, automatic, validate
from workbench.models.steps import learn_step
from workbench.models.subsets.balancing import balance, class_shares
from workbench.models.subsets.columns import narrow, own_features, picked_pair, selected
from workbench.models.transforms import learners, resolve_scale
from workbench.models.tuning import tune
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.declarations import CommonParams
from workbench.registry.loading import load_algorithm
from workbench.registry.parameters import BEST_PAIR, FEATURES, INHERITED, SELECT
from workbench.registry.requirements import version_notices
from workbench.registry.spec import ModelSpec


def fit(
    request: FitRequest, rows: Ints | None = None, last: FittedModel | None = None
) -> FittedModel:
    """Fit on `rows`, or on all. The pipeline and the tuning see those rows and no others.

    A fold's `rows` may happen to hold a single class. The model then predicts that class.
    A draft goes on from the `last` model, if that can.
    """
    rows = request.training_rows(rows)
    model = _fit(_encoded(request.data), request, rows, last if request.is_draft else None)
    changes = version_notices(request.needs, request.catalog)
    return replace(model, notices=(*dict.fromkeys(changes), *model.notices))


def _encoded(data: Dataset) -> TrainingRows:
    encoding = Encoding.of(data)
    unscaled = Units(np.zeros(len(encoding.names)), np.ones(len(encoding.names)))
    X, classes = encoding.encode(data), data.codes.astype(int)
    features = {each.name: range(span.start, span.stop) for each, span in encoding.spans.items()}
    known = X, classes, encoding.names, features, encoding.categories, unscaled
    return TrainingRows(*known, opposites=encoding.opposites)


def _fit(
    table: TrainingRows, request: FitRequest, rows: Ints, last: FittedModel | None = None
) -> FittedModel:
    """`table` holds all the rows of the request's dataset. Each branch settles one parameter."""
    info, algorithm = request.info, load_algorithm(request.info)
    settings = validate(request.spec, info, algorithm.params)
    common, fit_on = settings.common, partial(_fit_on, table, request, rows)
    if common.features:
        return fit_on(FEATURES, own_features(common.features, table.features))
    if common.best_pair:
        return fit_on(BEST_PAIR, *picked_pair(table, rows, common.best_pair))
    if automatic(request.spec, info) and info.kind == "clusterer":
        return fit_chosen(request, fit, rows, common.seed)
    if automatic(request.spec, info):
        chosen = tune(request, partial(_fit, table), table.X, rows, common.seed)
        return replace(_fit(table, request.with_params(chosen), rows), chosen=chosen)
    if common.select:
        return fit_on(SELECT, *selected(table, rows, common.select))
    if last and _can_draft(last, request, rows):
        algorithm = replace(algorithm, fit=lambda training, _: last.call("draft", training))
    return _fit_settled(table, request, rows, algorithm, settings)


def _can_draft(last: FittedModel, request: FitRequest, rows: Ints) -> bool:
    """Whether nothing but the rows has changed, and every class still has some."""
    data, was = request.data, last.data
    is_same = (last.spec, was.key, was.classes) == (request.spec, data.key, data.classes)
    if not (is_same and last.can("draft") and last.encoding.names == Encoding.of(data).names):
        return False
    return last.is_clusterer or np.array_equal(last.codes, np.unique(data.codes[rows]))


def _fit_on(
    table: TrainingRows,
    request: FitRequest,
    rows: Ints,
    parameter: str,
    features: list[str],
    notice: str = "",
) -> FittedModel:
    """A model of the `features` that `parameter` asked for. It takes whole rows like any other."""
    step, narrowed, data = narrow(table, request.data, features)
    model = _fit(narrowed, replace(request.with_params({parameter: None}), data=data), rows)
    steps = (step,) if len(step.columns) < step.width else ()
    return replace(
        model,
        spec=request.spec.with_params(model.chosen),
        data=request.data,
        encoding=Encoding.of(request.data),
        pipeline=replace(model.pipeline, steps=(*steps, *model.pipeline.steps)),
        notices=(notice, *model.notices) if notice else model.notices,
    )


def _fit_settled(
    table: TrainingRows, request: FitRequest, rows: Ints, algorithm: Algorithm, settings: Settings
) -> FittedModel:
    info, data, common = request.info, request.data, settings.common
    limit = None if common.balance == "undersample" else algorithm.max_rows
    if limit is not None and len(rows) > limit:
        raise TooManyRows(
            f"{info.name} would need too much memory or time for {len(rows):,} rows. "
            f"It can take a sample of {limit:,}.",
            limit,
        )
    scale = resolve_scale(common.scale, data.origin)
    axes = None if common.project == "none" else common.project
    labels = data.classes if info.kind == "classifier" else ()
    added = [
        partial(learn_step, info.steps[id], value, labels, common.seed)
        for id, value in settings.steps.items()
    ]
    steps = learners(scale, axes, len(table.names), common.categories_as, added)
    pipeline, ready = Pipeline.learn(steps, table.take(rows))

    codes, y, shares = np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
    priors, weights, drawn = shares, None, None
    if info.kind == "classifier":
        counts = np.bincount(data.codes[rows])
        codes, y = np.flatnonzero(counts), (np.cumsum(counts > 0) - 1)[data.codes[rows]]
        ready, y, drawn = balance(ready, y, algorithm, common.balance, common.seed)
        priors = shares = class_shares(y, ready.weights)
        if (weights := prior_weights(settings.priors, data.classes)) is not None:
            priors = weights[codes] / weights[codes].sum()
    names = tuple(data.classes[code] for code in codes)
    # A search's candidates carry `others` to an executor, and it needs rows only for their weights.
    prepared = ready.take(rows[:0]) if ready.weights is None else ready
    others = _OtherModels(request.catalog, prepared, names, common, bool(added), data.origin)
    ready.X.flags.writeable = y.flags.writeable = False
    known = ready.X, y, names, ready.names, priors, ready.units
    training = TrainingSet(*known, common.seed, others.fit, ready.categories, ready.weights)
    drawn = None if drawn is None else rows[drawn]
    if info.kind == "classifier":
        setting = repr(
            (request.catalog.revision, common, settings.steps, data.origin, ready.features)
        )
        training = equipped(training, request, rows if drawn is None else drawn, setting)
    model, notices = _run(algorithm, info, training, settings)

    values = [data.label_values.get(name, name) for name in names]
    classes = np.array(values, object if len(set(map(type, values))) > 1 else None)
    fitted = FittedModel(
        request.spec, info, model, Encoding.of(data), pipeline, data, rows, classes, codes, notices
    )
    features = tuple(table.features) if pipeline.projects else _used_features(model, ready, info)
    fitted = replace(fitted, features=features, drawn=drawn)
    if info.kind == "clusterer":
        return _number_clusters(fitted)
    fitted = replace(fitted, priors=priors)
    if not fitted.can("predict"):
        raise ModelError(f"{info.blame}: fit returned a {type(model).__name__} with no predict.")
    if weights is None or algorithm.priors == "own":
        return fitted
    if not fitted.has_probabilities:
        raise InputError(f"{info.name} gives no probabilities, so it cannot take priors.")
    return replace(fitted, prior_ratio=priors / shares)


def _used_features(model: object, ready: TrainingRows, info: AlgorithmInfo) -> tuple[str, ...]:
    with blamed_on(info.blame, "used_columns"):
        if (columns := getattr(model, "used_columns", None)) is None:
            return tuple(ready.features)
        used = set(map(int, columns))
    return tuple(name for name, span in ready.features.items() if not used.isdisjoint(span))


class _OnlyClass:
    def predict(self, X: Floats) -> Ints:
        return np.zeros(len(X), np.intp)

    def predict_proba(self, X: Floats) -> Floats:
        return np.ones((len(X), 1))


def _run(
    algorithm: Algorithm, info: AlgorithmInfo, training: TrainingSet, settings: Settings
) -> tuple[Any, tuple[str, ...]]:
    if training.n_classes == 1:
        return _OnlyClass(), ()
    with blamed_on(info.blame, "fit"), warnings.catch_warnings(record=True) as caught:
        # Libraries report a failure to converge as a UserWarning, which nobody would see.
        warnings.simplefilter("always", UserWarning)
        model = algorithm.fit(training, settings.own)
        notices = [str(notice) for notice in getattr(model, "notices", ())]
    notices += [
        " ".join(str(warning.message).split())
        for warning in caught
        if issubclass(warning.category, UserWarning)
    ]
    return model, tuple(dict.fromkeys(notices))


def _number_clusters(fitted: FittedModel) -> FittedModel:
    labels = cluster_labels(fitted.model, len(fitted.rows), fitted.info)
    used, first_row = np.unique(labels[labels >= 0], return_index=True)
    first_seen = np.full(labels.max() + 1, len(labels))
    first_seen[used] = first_row
    numbers = np.argsort(np.argsort(first_seen, kind="stable"))
    clusters = np.arange(len(used))
    return replace(fitted, classes=clusters, codes=clusters, cluster_numbers=numbers)


@dataclass(frozen=True, eq=False)
class _OtherModels:
    """The source of `TrainingSet.fit_other`. Each model scales as its owner does by default."""

    catalog: Catalog
    prepared: TrainingRows
    class_names: tuple[str, ...]
    common: CommonParams
    has_steps: bool
    origin: Origin

    def fit(
        self,
        text: str,
        X: Floats,
        y: Ints,
        weights: Floats | None = None,
        groups: Ints | None = None,
    ) -> "Member":
        spec, prepared = ModelSpec.parse(text), self.prepared
        if (info := self.catalog[spec.algorithm]).kind != "classifier":
            raise InputError(f"{spec.algorithm} is not a classifier.")
        inherited = self.common.model_dump(include=set(filter(info.has_common, INHERITED)))
        if self.has_steps:  # Their columns are to keep their sizes.
            inherited["scale"] = "uniform"
        spec = ModelSpec(spec.algorithm, {**inherited, **spec.params})
        # Numbered, since the names of encoded columns may clash.
        columns = (Column.of_numbers(str(i), x) for i, x in enumerate(prepared.units.to_data(X).T))
        target = Column("", np.array(y, np.int32), self.class_names, "class")
        grouping = () if groups is None else (Column.of_numbers("group", groups, "group"),)
        data = Dataset("", (*columns, target, *grouping), self.origin)
        if weights is None and X is prepared.X:  # The very rows that the owner was given.
            weights = prepared.weights
        names, features, categories = prepared.names, prepared.features, prepared.categories
        table = replace(
            _encoded(data), names=names, features=features, categories=categories, weights=weights
        )
        try:
            model = _fit(table, FitRequest(spec, data, self.catalog), np.arange(len(data)))
        except InputError as error:
            raise InputError(f"In the member {text}: {error}") from None
        used = tuple(column for name in model.features for column in features[name])
        return Member(model, prepared.units, len(self.class_names), used)


@dataclass(frozen=True, eq=False)
class Member:
    """What `fit_other` returns. `fitted` takes its owner's columns, after `units.to_data`."""

    fitted: FittedModel
    units: Units
    n_classes: int
    used_columns: tuple[int, ...]

    @property
    def notices(self) -> tuple[str, ...]:
        return self.fitted.notices

    def predict(self, X: Floats) -> Ints:
        return self.fitted.codes[self.fitted.decide(self.units.to_data(X))]

    def predict_proba(self, X: Floats) -> Floats:
        posteriors = self.fitted.probabilities(self.units.to_data(X))
        if posteriors is None:
            return np.eye(self.n_classes)[self.predict(X)]
        table = np.zeros((len(X), self.n_classes))
        table[:, self.fitted.codes] = posteriors
        return table

    def graph(self, X: Tensor) -> Tensor:
        own = support_graph(self.fitted, X * self.units.factor + self.units.offset)
        return own @ np.eye(self.n_classes)[self.fitted.codes]

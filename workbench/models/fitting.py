"""Fitting: a pure function from a request to a model."""

import itertools
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats, Ints
from workbench.api.training import TrainingSet, Units
from workbench.data.column import Column
from workbench.data.dataset import Dataset, Origin
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError, Refused, TooManyRows, blamed_on
from workbench.models.encoding import Encoding
from workbench.models.fitted import FittedModel, cluster_labels
from workbench.models.pairs import fit_on_pair
from workbench.models.pipeline import Pipeline, TrainingRows
from workbench.models.priors import prior_weights
from workbench.models.request import FitRequest
from workbench.models.resampling import deal_folds, split_groups
from workbench.models.settings import Settings, automatic, validate
from workbench.models.transforms import learners, resolve_scale
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.loading import load_algorithm
from workbench.registry.spec import ModelSpec

TUNING_FOLDS = 5


def fit(request: FitRequest, rows: Ints | None = None) -> FittedModel:
    """Fit on `rows`, or on all. The pipeline and the tuning see those rows and no others.

    A fold's `rows` may happen to hold a single class. The model then predicts that class.
    """
    info, data, algorithm = request.info, request.data, load_algorithm(request.info)
    settings, rows = validate(request.spec, info, algorithm.params), request.training_rows(rows)
    if settings.common.best_pair:
        return fit_on_pair(fit, request, rows, settings.common.best_pair)
    if automatic(request.spec, info):
        chosen = _tune(request, rows, settings.common.seed)
        return replace(fit(request.with_params(chosen), rows), chosen=chosen)
    if algorithm.max_rows is not None and len(rows) > algorithm.max_rows:
        raise TooManyRows(
            f"{info.name} would need too much memory or time for {len(rows):,} rows. "
            f"It can take a sample of {algorithm.max_rows:,}.",
            algorithm.max_rows,
        )
    encoding = Encoding.of(data)
    matrix, width = encoding.encode(data)[rows], len(encoding.names)
    unscaled = Units(np.zeros(width), np.ones(width))
    given = TrainingRows(
        matrix, data.codes[rows].astype(int), encoding.names, encoding.categories, unscaled
    )
    scale = resolve_scale(settings.common.scale, data.origin)
    axes = None if settings.common.project == "none" else settings.common.project
    pipeline, ready = Pipeline.learn(learners(scale, axes, width), given)

    codes, y, shares = np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
    priors, weights = shares, None
    if info.kind == "classifier":
        counts = np.bincount(data.codes[rows])
        codes, y = np.flatnonzero(counts), (np.cumsum(counts > 0) - 1)[data.codes[rows]]
        priors = shares = counts[codes] / len(rows)
        if (weights := prior_weights(settings.priors, data.classes)) is not None:
            priors = weights[codes] / weights[codes].sum()
    names = tuple(data.classes[code] for code in codes)
    others = _OtherModels(request.catalog, ready.names, names, ready.units, settings, data.origin)
    ready.X.flags.writeable = y.flags.writeable = False
    known = ready.X, y, names, ready.names, priors, ready.units
    training = TrainingSet(
        *known, settings.common.seed, others.fit, ready.categories, ready.weights
    )
    model, notices = _run(algorithm, info, training, settings)

    classes = np.array([data.label_values.get(name, name) for name in names])
    if len({type(data.label_values.get(name, name)) for name in names}) > 1:
        classes = np.array([data.label_values.get(name, name) for name in names], object)
    fitted = FittedModel(
        request.spec, info, model, encoding, pipeline, data, rows, classes, codes, notices
    )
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


def _tune(request: FitRequest, rows: Ints, seed: int) -> dict[str, Any]:
    """The candidate with the fewest cross-validated errors, and the simplest of those that tie.

    One that the algorithm refuses comes last, so its refusal is seen only if all are refused.
    """
    data = request.data
    groups = None if (together := split_groups(data)) is None else together[rows]
    fold_of_row = deal_folds(data.codes[rows], TUNING_FOLDS, seed, groups)
    tests = [fold_of_row == fold for fold in np.unique(fold_of_row)]
    matrix = Encoding.of(data).encode(data)

    def errors(candidate: dict[str, Any]) -> float:
        wrong = 0
        for test in tests if len(tests) > 1 else ():
            try:
                model = fit(request.with_params(candidate), rows[~test])
            except (Refused, InputError):
                return np.inf
            predicted = model.codes[model.decide(matrix[rows[test]])]
            wrong += int((predicted != data.codes[rows[test]]).sum())
        return wrong

    grid = {each.name: each.search for each in automatic(request.spec, request.info)}
    candidates = (dict(zip(grid, each, strict=True)) for each in itertools.product(*grid.values()))
    return min(candidates, key=errors)


@dataclass(frozen=True, eq=False)
class _OtherModels:
    """The source of `TrainingSet.fit_other`. Each model scales as its owner does by default."""

    catalog: Catalog
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]
    units: Units
    owner: Settings
    origin: Origin

    def fit(self, text: str, X: Floats, y: Ints) -> "_Member":
        spec = ModelSpec.parse(text)
        if self.catalog[spec.algorithm].kind != "classifier":
            raise InputError(f"{spec.algorithm} is not a classifier.")
        inherited = self.owner.common.model_dump(include={"scale", "seed"})
        spec = ModelSpec(spec.algorithm, {**inherited, **spec.params})
        features = map(Column.of_numbers, self.feature_names, self.units.to_data(X).T)
        target = Column("", np.array(y, np.int32), self.class_names, "class")
        data = Dataset("", (*features, target), self.origin)
        model = fit(FitRequest(spec, data, self.catalog), np.arange(len(data)))
        return _Member(model, self.units, len(self.class_names))


@dataclass(frozen=True, eq=False)
class _Member:
    fitted: FittedModel
    units: Units
    n_classes: int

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

"""What a script may give as a model: a spec, an `Algorithm`, an estimator or a plain class."""

import copy
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats
from workbench.api.notebooks import data_frame
from workbench.api.params import Params
from workbench.api.training import TrainingSet
from workbench.api.wrapping import (
    fit_estimator,
    from_class,
    from_sklearn,
    params_named,
    seeded_clone,
)
from workbench.data.dataset import Dataset
from workbench.data.edits import for_clustering, unique_name
from workbench.data.errors import InputError
from workbench.models.encoding import FLAG_LEVELS, Encoding
from workbench.models.request import FitRequest
from workbench.project.titles import model_titles
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.describing import describe_given
from workbench.registry.discovery import catalog_with
from workbench.registry.spec import ModelSpec
from workbench.scripting.datasets import caller_of, cells_of

Learner = Any  # a spec, an Algorithm, an estimator or a plain class


def resolve(
    models: Sequence[Learner], data: Dataset, is_whole: bool = False
) -> tuple[list[ModelSpec], Catalog]:
    """A spec for each, and a catalog that can fit them. An object's name serves as its id."""
    specs = {n: ModelSpec.parse(m) for n, m in enumerate(models) if isinstance(m, str | ModelSpec)}
    objects = {n: _checked(model) for n, model in enumerate(models) if n not in specs}
    taken = [*builtin_catalog().algorithms, *(spec.algorithm for spec in specs.values())]
    titles = model_titles(list(map(_summary, objects.values())), Catalog())
    given = []
    for (place, model), title in zip(objects.items(), titles, strict=True):
        # In a spec, a colon would end the id.
        taken.append(name := unique_name(title.replace(":", " ").strip(), taken))
        specs[place] = ModelSpec(name)
        if isinstance(model, Algorithm):
            given.append(describe_given(replace(model, id=name)))
        else:
            given.append(_describe_estimator(name, model, data))
    ordered = [specs[place] for place in range(len(models))]
    return ordered, catalog_with(given, ordered, is_whole)


def request_for(spec: Learner, data: Dataset, *tests: Any) -> FitRequest:
    (parsed,), catalog = resolve([spec], data)
    data = for_clustering(data) if catalog.is_clusterer(parsed) else data
    return FitRequest(parsed, data, catalog, *tests)


def _checked(model: Learner) -> Learner:
    if isinstance(model, type) and not hasattr(model, "__sklearn_tags__"):
        try:
            return from_class(model.__name__, model)
        except TypeError as error:
            raise InputError(f"{error}.") from None
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Give an instance: {model.__name__}().")
    if not isinstance(model, Algorithm) and not hasattr(model, "__sklearn_tags__"):
        raise InputError(
            "A model is a spec such as “knn:k=5”, a scikit-learn estimator, a class with fit and "
            f"predict or an Algorithm, not this {type(model).__name__}."
        )
    return model


def _summary(model: Learner) -> ModelSpec:
    """Its name, and the parameters that differ from their defaults, for a title to choose from."""
    if isinstance(model, Algorithm):
        return ModelSpec(model.id)
    if hasattr(model, "steps"):
        steps = [_summary(step) for _, step in model.steps if hasattr(step, "get_params")]
        params = {name: value for step in steps for name, value in step.params.items()}
        return ModelSpec(" + ".join(step.algorithm for step in steps), params)
    declared = inspect.signature(type(model)).parameters
    changed = {
        name: _short(value)
        for name, value in model.get_params(deep=False).items()
        if repr(value) != repr(declared[name].default if name in declared else None)
    }
    return ModelSpec(type(model).__name__, {n: v for n, v in changed.items() if v != ""})


def _short(value: object) -> object:
    """A value as a title would have it, or "" if it is too long for one."""
    if hasattr(value, "get_params"):
        return _summary(value).algorithm
    if value is None or isinstance(value, str | int | float | dict):
        return value
    return text if len(text := str(value)) <= 12 else ""


def _describe_estimator(name: str, estimator: Any, data: Dataset) -> AlgorithmInfo:
    """It gets the rows in their own units, as it would if the caller fitted it."""
    from sklearn.compose import ColumnTransformer

    try:
        # Its own empty `Params` class could not be pickled.
        algorithm = replace(from_sklearn(name, estimator), params=Params)
    except TypeError as error:
        raise InputError(f"{error}.") from None
    template, presets = _seeded(estimator), {"scale": "none"}
    if any(isinstance(each, ColumnTransformer) for each in template.get_params().values()):
        own = for_clustering(data) if algorithm.kind == "clusterer" else data
        template = _after_decoding(template, Encoding.of(own), caller_of(data).library)
        presets["categories_as"] = "numbers"  # which adds no columns for what is missing
    fit = partial(_fit, template, algorithm, data.label_values)
    return replace(describe_given(replace(algorithm, fit=fit)), presets=presets)


def _seeded(estimator: Any) -> Any:
    """A clone. Each `random_state` that is left open gets a spec's default seed, 0."""
    own = params_named(estimator, "random_state").items()
    kept = {path: copy.deepcopy(seed) for path, seed in own if seed is not None}
    return seeded_clone(estimator, 0).set_params(**kept)


def _after_decoding(estimator: Any, encoding: Encoding, library: str | None) -> Any:
    """A pipeline that picks columns, by name or by type, needs the table's own."""
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import FunctionTransformer

    decoder = FunctionTransformer(partial(_decoded, encoding, library))
    return Pipeline([("table", decoder), ("model", estimator)])


def _decoded(encoding: Encoding, library: str | None, X: Floats) -> Any:
    columns = []
    for feature, span in encoding.spans.items():
        column = feature.decode(X[:, span])
        is_flag = feature.levels == FLAG_LEVELS
        columns.append((column.name, column.values > 0) if is_flag else cells_of(column, {}))
    return data_frame(columns, library)


def _fit(
    template: Any, algorithm: Algorithm, values: Mapping[str, Any], data: TrainingSet, _: object
) -> Any:
    """It learns the classes as 0, 1, …, so the parameters that name one are translated."""
    from sklearn.base import clone

    estimator = clone(template)
    codes: dict[object, int] = {name: code for code, name in enumerate(data.class_names)}
    codes |= {values[name]: code for code, name in enumerate(data.class_names) if name in values}

    def code_of(label: object) -> int | None:
        return codes.get(label, codes.get(str(label)))

    for path, weights in params_named(estimator, "class_weight").items():
        if isinstance(weights, Mapping):
            coded = {code_of(label): weight for label, weight in weights.items()}
            estimator.set_params(**{path: {c: w for c, w in coded.items() if c is not None}})
    for name in ("pos_label", "constant"):
        for path, label in params_named(estimator, name).items():
            if label is not None and code_of(label) is not None:
                estimator.set_params(**{path: code_of(label)})
    return fit_estimator(estimator, algorithm.name, algorithm.kind, data)

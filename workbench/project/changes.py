"""Edits that touch several parts of a document, which must stay in step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.models.decisions import Cost
from workbench.models.priors import priors_among
from workbench.pictures.views import Axes
from workbench.project.document import DEFAULT_MODEL, Document, ModelEntry
from workbench.project.lines import renamed_in
from workbench.project.linking.links import Link
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.parameters import FEATURES, FROM_DATA, PRIORS
from workbench.registry.spec import ModelSpec, feature_names

# It is quick at any size, and copes with categories, rare classes and more features than rows.
_TABLE_MODEL = "lda"
_LONGEST_MODEL_NAME = 60


def rename_class(document: Document, index: int, name: str) -> Document:
    """The class keeps its costs, threshold and typed priors, and is renamed in the test set too."""
    data, old = edits.rename_class(document.dataset, index, name), document.dataset.classes[index]
    if (name := data.classes[index]) == old:
        return document
    test, rule = document.test_set, document.rule
    if test and old in test.classes and name not in test.classes:
        document = document.with_dataset(edits.rename_class(test, test.classes.index(old), name))
        document = _class_renamed(document, test, old, name)
    document = _class_renamed(document, data, old, name)
    for each in document.rule.costs:
        true, predicted = (name if n == old else n for n in (each.true, each.predicted))
        rule = rule.with_cost(Cost(true, predicted, each.cost))

    if rule.threshold and rule.threshold.answer == old:
        rule = replace(rule, threshold=replace(rule.threshold, answer=name))

    def renamed(priors: Any) -> Any:
        if not isinstance(priors, dict):
            return priors
        return {**priors, name: priors[old]} if old in priors else priors

    return _after_class_change(replace(document, rule=rule), data, renamed)


def _class_renamed(document: Document, data: Dataset, old: str, name: str) -> Document:
    link, target = document.links.get(data.key), data.target
    return document.with_link(
        data.key, link.with_class_renamed(target.name, old, name) if link and target else link
    )


def _column_renamed(document: Document, data: Dataset, old: str, name: str) -> Document:
    link = document.links.get(data.key)
    return document.with_link(data.key, link and link.with_column_renamed(old, name.strip()))


def remove_class(document: Document, index: int) -> Document:
    """Its rows, its costs and its typed priors go with it."""

    def remaining(priors: Any) -> Any:
        weights = priors.split("/") if isinstance(priors, str) else priors
        is_listed = isinstance(weights, list) and len(weights) > 1
        return weights[:index] + weights[index + 1 :] if is_listed else priors

    return _after_class_change(document, edits.remove_class(document.dataset, index), remaining)


def _after_class_change(
    document: Document, data: Dataset, priors: Callable[[Any], Any]
) -> Document:
    document = document.with_dataset(data)
    classes = [name for each in document.datasets for name in each.classes]

    def followed(spec: ModelSpec) -> ModelSpec:
        if PRIORS not in spec.params:
            return spec
        kept = priors_among(priors(spec.params[PRIORS]), classes)
        return spec.with_params({PRIORS: None if kept == FROM_DATA else kept})

    return replace(_with_specs(document, followed), rule=document.rule.among(classes))


def _with_specs(document: Document, change: Callable[[ModelSpec], ModelSpec]) -> Document:
    """Change every model, and every member of one."""
    models = (replace(entry, spec=entry.spec.throughout(change)) for entry in document.models)
    return replace(document, models=tuple(models))


def rename_column(document: Document, old: str, name: str) -> Document:
    """The axes, the test set, and the models' own features and drawn lines follow."""
    data = edits.rename_column(document.dataset, old, name)
    axes, test = document.active_axes, document.test_set
    if data is document.dataset:
        return document
    if test and any(column.name == old for column in test.columns):
        document = document.with_dataset(edits.rename_column(test, old, name))
        document = _column_renamed(document, test, old, name)
    document = _column_renamed(document, data, old, name)
    columns = {column.name for column in document.dataset.columns}

    def followed(spec: ModelSpec) -> ModelSpec:
        if old not in (names := feature_names(spec.params.get(FEATURES), columns)):
            return spec
        return spec.with_params({FEATURES: [name.strip() if n == old else n for n in names]})

    document = _with_specs(_with_specs(document, followed), partial(renamed_in, old, name.strip()))
    named = axes.x, axes.y, axes.ranked_for
    x, y, target = (name.strip() if each == old else each for each in named)
    return document.with_dataset(data).with_axes(replace(axes, x=x, y=y, ranked_for=target))


def set_class(document: Document, name: str | None) -> Document:
    """The test set follows, or else it would be scored against its old class column."""
    if (test := document.test_set) and name:
        document = document.with_dataset(
            edits.choose_class(test, name if test.find_column(name) else None)
        )
    return document.with_dataset(edits.choose_class(document.dataset, name))


def set_kind(document: Document, name: str, is_category: bool) -> Document:
    """Turn numbers into categories, or back. The test set's column follows where it can."""
    change = edits.make_category if is_category else edits.make_numbers
    data, test = change(document.dataset, name), document.test_set
    if test:
        with suppress(InputError):
            document = document.with_dataset(change(test, name))
    return document.with_dataset(data)


def set_parameter(
    document: Document, key: str, info: AlgorithmInfo, name: str, value: Any
) -> Document:
    """A spec holds only what differs from the defaults, and only what applies.

    None is a value of an optional parameter, and returns any other to its default.
    """
    if not (entry := document.find_model(key)):
        return document
    default = info.defaults.get(name)
    optional = {each.name for each in info.parameters if each.optional}
    if value is None and default is not None and name in optional:
        spec = replace(entry.spec, params={**entry.spec.params, name: None})
        return document.with_model(replace(entry, spec=spec))
    values = {**info.defaults, **entry.defaults.get(info.id, {}), **entry.spec.params}
    values[name] = default if value is None else value
    idle = {each.name: None for each in info.parameters if not each.applies(values)}
    return document.with_params(key, {name: None if value == default else value, **idle})


def ready_for_clusterers(document: Document, catalog: Catalog) -> Document:
    """If there is a clusterer, no measurement is left standing as the class by a guess."""
    if any(request.is_clusterer for request in document.requests(catalog).values()):
        return document.with_dataset(edits.for_clustering(document.dataset))
    return document


def add_table(document: Document, data: Dataset, axes: Axes, link: Link | None = None) -> Document:
    """The first table changes the starting model, if nobody has touched it, to one for tables."""
    is_first = data.origin == "table" and all(d.origin != "table" for d in document.datasets)
    models = [(entry.spec, entry.defaults) for entry in document.models]
    if is_first and models == [(ModelSpec(DEFAULT_MODEL), {})] and not document.lesson:
        document = document.with_model(replace(document.models[0], spec=ModelSpec(_TABLE_MODEL)))
    return document.add_dataset(data, axes, link)


def add_sample(document: Document, size: int) -> Document:
    """Some of the active dataset's rows. Reloading it draws as many from the file."""
    data, link = edits.sample_rows(document.dataset, size), document.links.get(document.active)
    return document.add_dataset(data, link=link and replace(link, sample=size).holding(data))


def add_every_classifier(document: Document, catalog: Catalog) -> Document:
    """They get scores but no panes, which would crowd the canvas."""
    present = {entry.spec.algorithm for entry in document.models}
    infos = (each for each in catalog.listed if not (each.searches or each.drawn_parameter))
    wanted = (each.id for each in infos if each.kind == "classifier")
    return document.add_models(
        *(ModelEntry(ModelSpec(id), False) for id in wanted if id not in present)
    )


def rename_model(document: Document, key: str, name: str) -> Document:
    """Without a name, it goes back to a title made from its parameters."""
    if len(name := " ".join(name.split())) > _LONGEST_MODEL_NAME:
        raise InputError(f"A model's name may have up to {_LONGEST_MODEL_NAME} letters.")
    entry = document.find_model(key)
    return document.with_model(replace(entry, name=name)) if entry else document


def show_only(document: Document, is_shown: Callable[[ModelEntry], bool]) -> Document:
    return replace(document, models=tuple(replace(e, shown=is_shown(e)) for e in document.models))

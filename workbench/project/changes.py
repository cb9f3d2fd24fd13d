"""Edits that touch several parts of a document, which must stay in step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.models.decisions import Cost
from workbench.pictures.views import Axes
from workbench.project.document import DEFAULT_MODEL, Document, ModelEntry
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.parameters import PRIORS
from workbench.registry.spec import ModelSpec

# It is quick at any size, and copes with categories, rare classes and more features than rows.
_TABLE_MODEL = "lda"


def rename_class(document: Document, index: int, name: str) -> Document:
    """The class keeps its costs and its typed priors, and its name changes in the test set too."""
    data, old = edits.rename_class(document.dataset, index, name), document.dataset.classes[index]
    if (name := data.classes[index]) == old:
        return document
    test, rule = document.test_set, document.rule
    if test and old in test.classes and name not in test.classes:
        document = document.with_dataset(edits.rename_class(test, test.classes.index(old), name))
    for each in document.rule.costs:
        true, predicted = (name if n == old else n for n in (each.true, each.predicted))
        rule = rule.with_cost(Cost(true, predicted, each.cost))

    def renamed(priors: Any) -> Any:
        if not isinstance(priors, dict):
            return priors
        return {name if each == old else each: share for each, share in priors.items()}

    return _after_class_change(replace(document, rule=rule), data, renamed)


def remove_class(document: Document, index: int) -> Document:
    """Its rows, its costs and its typed priors go with it."""
    old = document.dataset.classes[index]

    def remaining(priors: Any) -> Any:
        if isinstance(priors, dict):
            return {name: share for name, share in priors.items() if name != old} or None
        weights = priors.split("/") if isinstance(priors, str) else priors
        is_listed = isinstance(weights, list) and len(weights) > 1
        return weights[:index] + weights[index + 1 :] if is_listed else priors

    return _after_class_change(document, edits.remove_class(document.dataset, index), remaining)


def _after_class_change(
    document: Document, data: Dataset, priors: Callable[[Any], Any]
) -> Document:
    document = document.with_dataset(data)
    for entry in document.models:
        if PRIORS in entry.spec.params:
            document = document.with_params(entry.key, {PRIORS: priors(entry.spec.params[PRIORS])})
    classes = [name for each in document.datasets for name in each.classes]
    return replace(document, rule=document.rule.among(classes))


def rename_column(document: Document, old: str, name: str) -> Document:
    """The axes and the test set follow."""
    data = edits.rename_column(document.dataset, old, name)
    axes, test = document.active_axes, document.test_set
    if data is document.dataset:
        return document
    if test and any(column.name == old for column in test.columns):
        document = document.with_dataset(edits.rename_column(test, old, name))
    x, y = (name.strip() if each == old else each for each in (axes.x, axes.y))
    return document.with_dataset(data).with_axes(replace(axes, x=x, y=y))


def set_parameter(
    document: Document, key: str, info: AlgorithmInfo, name: str, value: Any
) -> Document:
    """A spec holds only what differs from the defaults, and only what applies."""
    if not (entry := document.find_model(key)):
        return document
    default = info.defaults.get(name)
    values = {**info.defaults, **entry.defaults.get(info.id, {}), **entry.spec.params}
    values[name] = default if value is None else value
    idle = {each.name: None for each in info.parameters if not each.applies(values)}
    return document.with_params(key, {name: None if value == default else value, **idle})


def add_table(document: Document, data: Dataset, axes: Axes) -> Document:
    """The first table changes the starting model, if nobody has touched it, to one for tables."""
    is_first = data.origin == "table" and all(d.origin != "table" for d in document.datasets)
    models = [(entry.spec, entry.defaults) for entry in document.models]
    if is_first and models == [(ModelSpec(DEFAULT_MODEL), {})] and not document.lesson:
        document = document.with_model(replace(document.models[0], spec=ModelSpec(_TABLE_MODEL)))
    return document.add_dataset(data, axes)


def add_every_classifier(document: Document, catalog: Catalog) -> Document:
    """They get scores but no panes, which would crowd the canvas."""
    present = {entry.spec.algorithm for entry in document.models}
    wanted = (i.id for i in catalog.algorithms.values() if i.kind == "classifier")
    return document.add_models(
        *(ModelEntry(ModelSpec(id), False) for id in wanted if id not in present)
    )


def show_only(document: Document, is_shown: Callable[[ModelEntry], bool]) -> Document:
    return replace(document, models=tuple(replace(e, shown=is_shown(e)) for e in document.models))

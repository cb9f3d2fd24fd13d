"""Predictions and clusters, as columns beside a table's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import unique_name
from workbench.data.notices import counted
from workbench.evaluation.clusters import Clustering
from workbench.evaluation.trials import NO_PROBABILITIES, answer
from workbench.jobs.pool import default_time_limit
from workbench.jobs.work import Work
from workbench.models.decisions import REJECTED, DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec


@dataclass(frozen=True, eq=False)
class Predictions:
    """`decisions` index `classes`, or are negative for a row that is rejected or is noise."""

    classes: tuple[str, ...]
    decisions: Ints
    probabilities: Floats | None
    notices: tuple[str, ...]
    are_clusters: bool = False

    @property
    def predicted(self) -> list[str | None]:
        names = [*self.classes, None]
        return [names[decision] for decision in self.decisions.tolist()]


def predict_rows(
    model: FittedModel, data: Dataset, new: Dataset, rule: DecisionRule
) -> Predictions:
    """Apply a model that was fitted on `data` to `new`, matching columns by name."""
    matrix = model.encoding.encode(new)
    notices = list(model.notices)
    if gaps := int(np.isnan(matrix).any(axis=1).sum()):
        notices.append(
            f"{counted(gaps, 'row')} of {new.name} with a missing value or an unknown category: "
            "filled in with the training rows' mean or commonest category."
        )
    if model.is_clusterer:
        names = tuple(map(str, model.classes))
        labels = model.decide(matrix)
        names += tuple(map(str, range(len(names), labels.max(initial=-1) + 1)))
        return Predictions(names, labels, model.probabilities(matrix), tuple(notices), True)
    answers = answer(model, matrix, len(data.classes))
    decisions = answers.decisions(rule, data.classes)
    if not rule.is_plain and not answers.are_probabilities:
        notices.append(NO_PROBABILITIES)
    if rejected := int((decisions == REJECTED).sum()):
        notices.append(f"{counted(rejected, 'row')} rejected, and left with no class.")
    return Predictions(data.classes, decisions, answers.probabilities, tuple(notices))


def run_prediction(
    spec: ModelSpec, data: Dataset, new: Dataset, catalog: Catalog, rule: DecisionRule
) -> Iterator[Predictions]:
    yield predict_rows(fit(spec, data, catalog), data, new, rule)


def prediction_work(
    spec: ModelSpec, data: Dataset, new: Dataset, catalog: Catalog, rule: DecisionRule
) -> Work:
    """Yields one `Predictions`."""
    time_limit = max(default_time_limit(data), default_time_limit(new))
    task = run_prediction, (spec, data, new, catalog, rule)
    return Work((task,), 1, time_limit, catalog[spec.algorithm].blame)


def prediction_columns(new: Dataset, predictions: Predictions) -> list[Column]:
    """The table's own columns, the class, and a probability for each class."""
    if predictions.are_clusters:
        return _with_clusters(new, predictions.decisions, predictions.probabilities)
    added = [Column("predicted", predictions.decisions.astype(np.int32), predictions.classes)]
    if predictions.probabilities is not None:
        names = [f"P({name})" for name in predictions.classes]
        added += map(Column.of_numbers, names, predictions.probabilities.T)
    return _beside(new, added)


def cluster_columns(data: Dataset, clustering: Clustering) -> list[Column]:
    """The table's own columns, the cluster (-1 for noise), and a membership for each cluster."""
    return _with_clusters(data, clustering.labels, clustering.memberships)


def _with_clusters(data: Dataset, labels: Ints, memberships: Floats | None) -> list[Column]:
    added = [Column.of_numbers("cluster", labels)]
    if memberships is not None:
        added += [
            Column.of_numbers(f"membership {n}", each) for n, each in enumerate(memberships.T)
        ]
    return _beside(data, added)


def _beside(data: Dataset, added: Sequence[Column]) -> list[Column]:
    columns = list(data.columns)
    for column in added:
        name = unique_name(column.name, [each.name for each in columns])
        columns.append(replace(column, name=name, role="ignored"))
    return columns

"""Predictions and clusters, as columns beside a table's own."""

from dataclasses import dataclass, replace
from itertools import chain, repeat

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.derived import unseen_categories
from workbench.data.edits import unique_name
from workbench.data.notices import counted
from workbench.data.styles import ClassStyle
from workbench.evaluation.clusters.quality import Clustering, assess
from workbench.evaluation.review.novelty import unusual
from workbench.evaluation.trials import NO_PROBABILITIES
from workbench.jobs.task import Work
from workbench.models.answers import answer
from workbench.models.clusters.names import cluster_names, numbered
from workbench.models.decisions import REJECTED
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.models.request import FitRequest, time_limit


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's answers.

    Attributes:
        decisions: Indexes into `classes`, or -1 for a rejected row or for noise.
        names: Those of the clusters, or None for a classifier.
        unusual: For new rows, what makes each unlike the training rows, if anything does.
    """

    classes: tuple[str, ...]
    decisions: Ints
    probabilities: Floats | None
    notices: tuple[str, ...]
    names: tuple[str, ...] | None = None
    unusual: Column | None = None

    @property
    def are_clusters(self) -> bool:
        return self.names is not None

    @property
    def predicted(self) -> list[str | None]:
        names = [*self.classes, None]
        return [names[decision] for decision in self.decisions.tolist()]

    def columns(self, beside: Dataset) -> list[Column]:
        """The answer, the shares, a cluster's name and `unusual`, unlike `beside`'s in name."""
        codes, named = self.decisions.astype(np.int32), None
        if self.names is None:
            first, pattern = Column("predicted", codes, self.classes), "P({1})"
        else:
            first, pattern = Column.of_numbers("cluster", codes), "membership {0}"
            if self.names != numbered(len(self.names)):
                named = Column("cluster name", codes, self.names)
        shares = () if self.probabilities is None else self.probabilities.T
        names = (pattern.format(*each) for each in enumerate(chain(self.classes, repeat(""))))
        taken, columns = [column.name for column in beside.columns], []
        added = first, *map(Column.of_numbers, names, shares), named, self.unusual
        for column in filter(None, added):
            taken.append(unique_name(column.name, taken))
            columns.append(replace(column, name=taken[-1], role="ignored"))
        return columns

    def added_to(self, data: Dataset) -> tuple[Column, ...]:
        return *data.columns, *self.columns(data)

    def as_classes(self, data: Dataset, model: str, styles: tuple[ClassStyle, ...]) -> Dataset:
        """`data` with the answers added as its classes, so that they colour its rows."""
        first, *others = self.columns(data)
        answers = Column(first.name, self.decisions.astype(np.int32), self.classes, "class")
        own = (replace(c, role="ignored") if c.role == "class" else c for c in data.columns)
        columns = *own, *(replace(each, answered_by=model) for each in (answers, *others))
        return replace(data, columns=columns, styles=styles, truth=None, class_candidates=())


def _predict(model: FittedModel, request: FitRequest, new: Dataset | None) -> Predictions:
    data, rule = request.data, request.rule
    matrix, notices = model.encode(new or data), list(model.notices)
    if gaps := int(np.isnan(matrix).any(axis=1).sum()):
        notices.append(
            f"{counted(gaps, 'row')} of {(new or data).name} with a missing value or an unknown "
            "category: filled in from the training rows."
        )
    notices += unseen_categories(data, new) if new else []
    if model.is_clusterer:
        labels = model.decide(matrix) if new else model.labels
        numbers = tuple(map(str, range(max(len(model.classes), labels.max(initial=-1) + 1))))
        names = cluster_names(data, model.labels)
        # A new row may fall to a component that won no training row.
        names += numbered(len(numbers))[len(names) :]
        return Predictions(numbers, labels, model.probabilities(matrix), tuple(notices), names)
    answers = answer(model, matrix, len(data.classes))
    decisions = answers.decisions(rule, data)
    if not rule.is_plain and not answers.are_probabilities:
        notices.append(NO_PROBABILITIES)
    if rejected := int((decisions == REJECTED).sum()):
        notices.append(f"{counted(rejected, 'row')} rejected, and left with no class.")
    return Predictions(data.classes, decisions, answers.probabilities, tuple(notices))


def predict(request: FitRequest, new: Dataset | None = None) -> Predictions:
    """The answers for the model's own rows, or for those of `new`, matched by column name."""
    return predict_with(fit(request), request, new)


def predict_with(model: FittedModel, request: FitRequest, new: Dataset | None) -> Predictions:
    found = _predict(model, request, new)
    if not new:
        return found
    flags = unusual(model, new)
    return replace(found, unusual=flags, notices=(*_unusual_notices(flags), *found.notices))


def _unusual_notices(flags: Column) -> list[str]:
    codes = flags.values[~flags.missing]
    if not len(codes) or not flags.levels:
        return []
    return [
        f"{counted(len(codes), 'row is', 'rows are')} unlike the training rows, and may be "
        f"answered badly. The commonest reason is “{flags.levels[np.bincount(codes).argmax()]}”."
    ]


def prediction_work(request: FitRequest, new: Dataset | None = None) -> Work[Predictions]:
    work = request.work(predict, new)
    return replace(work, time_limit=max(time_limit(request.data), time_limit(new or request.data)))


def cluster_and_label(request: FitRequest) -> tuple[Clustering, Predictions]:
    model = fit(request)
    return assess(model), _predict(model, request, None)

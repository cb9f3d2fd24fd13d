"""The model behind a pane. A worker keeps the latest, so that pan, zoom and probe do not refit."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.marks import Mark
from workbench.data.dataset import Dataset
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.readiness import training_rows
from workbench.models.resampling import Resampling, held_out_rows
from workbench.pictures.replay import Replay
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec

_BATCH = 16_384


@dataclass(frozen=True)
class Subject:
    """Which model a pane shows, and at which kept step of its timeline (None for the end).

    Under a hold-out `protocol`, a classifier is trained without the test rows.
    """

    spec: ModelSpec
    protocol: Resampling | None = None
    rule: DecisionRule = field(default_factory=DecisionRule)
    step: int | None = None


@dataclass(frozen=True, eq=False)
class ShownModel:
    """A model under a decision rule. Its answers index `model.classes`, or are -1."""

    model: FittedModel
    rule: DecisionRule
    step_marks: tuple[Mark, ...] = ()

    @property
    def data(self) -> Dataset:
        return self.model.data

    @property
    def applies_rule(self) -> bool:
        model = self.model
        return not self.rule.is_plain and not model.is_clusterer and model.has_probabilities

    def __call__(self, matrix: Floats) -> Ints:
        if len(matrix) > _BATCH:
            starts = range(0, len(matrix), _BATCH)
            return np.concatenate([self(matrix[start : start + _BATCH]) for start in starts])
        if self.applies_rule and (posteriors := self.model.probabilities(matrix)) is not None:
            return self.rule.decide(posteriors, [self.data.classes[c] for c in self.model.codes])
        return self.model.decide(matrix)

    @cached_property
    def answers(self) -> Ints:
        """Its answer for each of the dataset's rows."""
        return self(self.model.encoding.encode(self.data))

    @cached_property
    def row_groups(self) -> Ints:
        """Each row's cluster, or the index in the dataset of its predicted class, or -1."""
        if self.model.is_clusterer:
            return self.model.labels
        return np.append(self.model.codes, -1)[self.answers]

    @cached_property
    def train_error(self) -> float | None:
        answers, classes = self.row_groups[self.model.rows], self.data.codes[self.model.rows]
        if self.model.is_clusterer or answers.max() < 0:
            return None
        return float((answers != classes)[answers >= 0].mean())


class _Kept:
    def __init__(self, data: Dataset, catalog: Catalog, subject: Subject) -> None:
        # Only workers fit. The window imports this module too, and is spared pydantic.
        from workbench.models.fitting import fit

        self.identity = _identity(data, catalog, subject)
        info, rows = catalog[subject.spec.algorithm], None
        if subject.protocol and info.kind == "classifier":
            training_rows(info, data)
            rows = np.flatnonzero(~held_out_rows(data, subject.protocol))
        self.final = ShownModel(fit(subject.spec, data, catalog, rows), subject.rule)
        self.replay = Replay(self.final.model)


def _identity(data: Dataset, catalog: Catalog, subject: Subject) -> object:
    return data.revision, catalog.revision, subject.spec, subject.protocol


_latest: list[_Kept] = []


def _kept(data: Dataset, catalog: Catalog, subject: Subject) -> _Kept:
    if not _latest or _latest[0].identity != _identity(data, catalog, subject):
        _latest.clear()
        _latest.append(_Kept(data, catalog, subject))
    kept = _latest[0]
    if kept.final.rule != subject.rule:
        kept.final = replace(kept.final, rule=subject.rule)
    return kept


def shown_model(data: Dataset, catalog: Catalog, subject: Subject) -> ShownModel:
    kept = _kept(data, catalog, subject)
    if subject.step is None or not kept.final.model.can("steps"):
        return kept.final
    step = kept.replay.step(subject.step)
    if step is None:
        return kept.final
    model = replace(kept.final.model, model=step.model, notices=())
    return ShownModel(model, subject.rule, tuple(step.marks))


def timeline_job(data: Dataset, catalog: Catalog, subject: Subject) -> Iterator[object]:
    """Yields None now and then, so that a picture need not wait, and at last the `Timeline`."""
    replay = _kept(data, catalog, subject).replay
    while not replay.advance(seconds=0.01):
        yield None
    yield replay.timeline()

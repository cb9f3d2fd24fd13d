"""The model behind a pane. A worker keeps the latest, so that pan, zoom and probe do not refit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.marks import Mark
from workbench.data.dataset import Dataset
from workbench.jobs.running import runner
from workbench.models.clusters.names import suggested_names
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.plane import Plane
from workbench.models.request import FitRequest
from workbench.models.resampling import held_out_rows
from workbench.pictures.replay import Replay, Timeline

_BATCH, _BATCH_CELLS = 16_384, 4_000_000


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
            return self.rule.decide(posteriors, self.model.class_names)
        return self.model.decide(matrix)

    def on(self, plane: Plane, positions: Floats) -> Ints:
        """Its answers at these positions, whose rows are made a few at a time if they are wide."""
        size = 1 + _BATCH_CELLS // max(len(plane.origin), 1)
        starts = range(0, max(len(positions), 1), size)
        return np.concatenate([self(plane.embed(positions[at : at + size])) for at in starts])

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
    def suggested_names(self) -> tuple[str, ...]:
        return suggested_names(self.data, self.model.labels) if self.model.is_clusterer else ()

    @cached_property
    def train_error(self) -> float | None:
        answers, classes = self.row_groups[self.model.rows], self.data.codes[self.model.rows]
        if self.model.is_clusterer or answers.max() < 0:
            return None
        return float((answers != classes)[answers >= 0].mean())


def pictured(request: FitRequest) -> FitRequest:
    """Under a hold-out, a pane shows the model that has not seen the test rows."""
    return request if request.protocol.kind == "holdout" else request.without_tests()


class _Kept:
    def __init__(self, request: FitRequest, last: FittedModel | None) -> None:
        # Only workers fit. The window imports this module too, and is spared pydantic.
        from workbench.models.fitting import fit

        held = held_out_rows(request.data, request.protocol)
        rows = None if request.is_clusterer else np.flatnonzero(~held)
        self.final = ShownModel(fit(request, rows, last), request.rule)
        self.replay = Replay(self.final.model)


def _kept(request: FitRequest) -> _Kept:
    if request.fits_key not in (shelf := runner().shelf):
        last = next((each.final.model for each in shelf.values() if request.is_draft), None)
        shelf.clear()
        shelf[request.fits_key] = _Kept(request, last)
    kept: _Kept = shelf[request.fits_key]
    if kept.final.rule != request.rule:
        kept.final = replace(kept.final, rule=request.rule)
    return kept


def shown_model(request: FitRequest, step: int | None = None) -> ShownModel:
    """The model at a kept step of its timeline, or with None, at the end."""
    kept = _kept(request)
    moment = kept.replay.step(step) if step is not None and kept.final.model.can("steps") else None
    if moment is None:
        return kept.final
    model = replace(kept.final.model, model=moment.model, notices=())
    return ShownModel(model, request.rule, tuple(moment.marks))


def replay_timeline(request: FitRequest) -> Iterator[Timeline | None]:
    """The timeline, after a None now and then so that a picture need not wait for it."""
    replay = _kept(request).replay
    while not replay.advance(seconds=0.01):
        yield None
    yield replay.timeline()

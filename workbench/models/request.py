"""A fit request: all that decides a model and its scores."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.dataset import Dataset
from workbench.data.notices import class_question
from workbench.jobs.errors import NeedsData
from workbench.jobs.task import Work
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.requirements import Requirement, check_present
from workbench.registry.spec import AUTO, ModelSpec

T = TypeVar("T")


def time_limit(data: Dataset) -> float:
    """How long one fit may take before it counts as hung: 60 s, or 1 s per 1,000 cells."""
    return max(60.0, len(data) * len(data.features) / 1000)


def check_real_classes(data: Dataset) -> None:
    """A model that learned from another's answers, or was scored on them, would look perfect."""
    if data.answered_by:
        raise NeedsData(f"These classes are answers from {data.answered_by}, not real labels.")


@dataclass(frozen=True, eq=False)
class FitRequest:
    """The source of a model's picture, scores, sweeps, predictions and script.

    Two are equal if their results would be, whatever edits lie between them. `test` is the test
    set, when the `protocol` has one. `needs` are those of a saved model. One that `is_draft` is for
    a pane in mid-drag, and is the only kind whose result may depend on what was fitted before.
    """

    spec: ModelSpec
    data: Dataset
    catalog: Catalog
    protocol: Resampling = field(default_factory=Resampling)
    test: Dataset | None = None
    rule: DecisionRule = field(default_factory=DecisionRule)
    needs: Mapping[str, Requirement] = field(default_factory=dict)
    is_draft: bool = False

    @cached_property
    def fits_key(self) -> Hashable:
        """What decides the fitted models. The rule has a say only in `auto` and in a search."""
        test = self.test and tuple((column.role, column.digest) for column in self.test.columns)
        model = str(self.spec), self.rule.costs if AUTO in self.spec.params.values() else ()
        goal = self.rule.for_search if self.searches else None
        code = self.catalog.revision_for(self.spec)
        return model, goal, self.data.fingerprint, code, self.protocol, test, self.is_draft

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FitRequest):
            return NotImplemented
        return (self.fits_key, self.rule) == (other.fits_key, other.rule)

    def __hash__(self) -> int:
        return hash((self.fits_key, self.rule))

    @property
    def info(self) -> AlgorithmInfo:
        check_present(self.spec, self.needs, self.catalog)
        return self.catalog[self.spec.algorithm]

    @property
    def is_clusterer(self) -> bool:
        return self.catalog.is_clusterer(self.spec)

    @property
    def searches(self) -> bool:
        info = self.catalog.algorithms.get(self.spec.algorithm)
        return info is not None and info.searches

    def with_params(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, spec=self.spec.with_params(changes))

    def without_tests(self) -> Self:
        """The request for one fit to all the rows."""
        return replace(self, protocol=Resampling(), test=None)

    def training_rows(self, rows: Ints | None = None) -> Ints:
        """Those of `rows`, or of all, that it can learn from. Raises if they will not do."""
        info, data = self.info, self.data
        check_real_classes(data)
        if not data.features:
            raise NeedsData("Choose at least one column as a feature.")
        usable = np.arange(len(data)) if rows is None else rows
        if info.kind == "clusterer":
            if not len(usable):
                raise NeedsData("Add some points to cluster.")
            return usable
        if data.target is None:
            raise NeedsData(
                class_question(data)
                or "A classifier needs a class column. Choose one, or use a clusterer."
            )
        usable = usable[data.codes[usable] >= 0]
        if not len(usable):
            raise NeedsData("Add points of two classes to classify.")
        if rows is None and np.count_nonzero(data.class_counts) < 2:
            raise NeedsData("Add a point of a second class.")
        return usable

    def work(
        self, function: Callable[..., Iterator[T] | T], *arguments: Any, parts: int = 1
    ) -> Work[T]:
        """The work of `function(self, *arguments)`. Raises if there is nothing to fit."""
        self.training_rows()
        call = partial(function, self, *arguments)
        return Work([call], parts, time_limit(self.data), self.info.blame)

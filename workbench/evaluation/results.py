"""The scores of all of a document's models, as far as they have come."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from workbench.api.extensions.scores import Score
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.evaluation.clusters.quality import Clustering
from workbench.evaluation.comparison import Comparison, assemble
from workbench.evaluation.scores import ModelScore, score_model
from workbench.evaluation.splits import plan_splits
from workbench.models.request import FitRequest


@dataclass(frozen=True, eq=False)
class Results:
    """The answers to some `requests`, which like `names` are by model key.

    Attributes:
        comparison: The classifiers, or None and then `problem` says why.
        clusterings: A clustering, why there is none, or None while it is `pending`.
    """

    data: Dataset
    requests: Mapping[str, FitRequest]
    names: Mapping[str, str]
    pending: frozenset[str] = frozenset()
    comparison: Comparison | None = None
    problem: str = ""
    clusterings: Mapping[str, Clustering | Exception | None] = field(default_factory=dict)

    @property
    def classifiers(self) -> dict[str, FitRequest]:
        return {key: each for key, each in self.requests.items() if not each.is_clusterer}

    @property
    def scores(self) -> dict[str, ModelScore]:
        return dict(
            zip(self.classifiers, self.comparison.models if self.comparison else (), strict=False)
        )

    def answers(self, other: "Results") -> bool:
        """Whether these are the results of what `other` asks."""
        same_order = list(self.names.items()) == list(other.names.items())
        ours, theirs = ((each.data, each.requests, each._declared) for each in (self, other))
        return same_order and ours == theirs

    @property
    def _declared(self) -> tuple[object, ...]:
        """The plugins' scores, which may come and go while the fits stay."""
        first = next(iter(self.requests.values()), None)
        return tuple(first.catalog.of(Score).values()) if first else ()

    def given(self, outcomes: Mapping[str, Any], scored: dict[Hashable, ModelScore]) -> Self:
        """With the outcomes of the models' tasks. `scored` remembers each one's reduction."""
        pending = frozenset(key for key in self.requests if outcomes[key] is None)
        clusterings = {key: outcomes[key] for key in self.requests if key not in self.classifiers}
        results, models = replace(self, pending=pending, clusterings=clusterings), []
        before = dict(scored)
        scored.clear()
        for key, request in self.classifiers.items():
            try:
                plan_splits(request)
            except InputError as error:
                return replace(results, problem=str(error))
            mark = request.fits_key, request.rule, self._declared
            score = before.get(mark) or score_model(request, "", outcomes[key])
            scored |= {mark: score} if score.pooled else {}
            models.append(replace(score, name=self.names[key]))
        return replace(results, comparison=assemble(models, request)) if models else results

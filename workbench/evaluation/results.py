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
from workbench.jobs.errors import Cancelled
from workbench.models.request import FitRequest
from workbench.models.subsets.sample import Sample


@dataclass(frozen=True, eq=False)
class Results:
    """The answers to some `requests`, which like `names` are by model key.

    Attributes:
        comparison: The classifiers, or None and then `problem` says why.
        clusterings: A clustering, why there is none, or None while it is `pending`.
        stopped: The models whose fits were cancelled.
        sample: The one that the requests are for, if they are not for the whole table.
        first: The same classifiers' results on a sample, if the table is large.
    """

    data: Dataset
    requests: Mapping[str, FitRequest]
    names: Mapping[str, str]
    pending: frozenset[str] = frozenset()
    comparison: Comparison | None = None
    problem: str = ""
    clusterings: Mapping[str, Clustering | Exception | None] = field(default_factory=dict)
    stopped: frozenset[str] = frozenset()
    sample: Sample | None = None
    first: "Results | None" = None

    @property
    def classifiers(self) -> dict[str, FitRequest]:
        return {key: each for key, each in self.requests.items() if not each.is_clusterer}

    @property
    def scores(self) -> dict[str, ModelScore]:
        return dict(
            zip(self.classifiers, self.comparison.models if self.comparison else (), strict=False)
        )

    @property
    def unfinished(self) -> list[str]:
        """The classifiers that have neither been scored nor failed."""
        return [key for key in self.classifiers if key in self.pending | self.stopped]

    @property
    def ranked(self) -> "Results":
        """Those to rank by: the sample's, until the whole table has answered for every model."""
        if not self.first or not self.first.comparison:
            return self
        has_any = any(score.pooled for score in self.scores.values())
        had_any = any(score.pooled for score in self.first.scores.values())
        is_awaited = bool(self.first.pending and self.unfinished)
        return self.first if is_awaited or (had_any and (self.unfinished or not has_any)) else self

    def on(self, sample: Sample) -> "Results":
        """What the same classifiers ask of a sample."""
        requests = {key: sample.request(each) for key, each in self.classifiers.items()}
        return Results(sample.data, requests, self.names, frozenset(requests), sample=sample)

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
        stopped = frozenset(key for key in self.requests if isinstance(outcomes[key], Cancelled))
        results = replace(self, pending=pending, clusterings=clusterings, stopped=stopped)
        models = []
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
        comparison = assemble(models, request, self.sample) if models else None
        return replace(results, comparison=comparison)

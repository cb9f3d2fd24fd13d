"""Models and results as scripts get them: the same fields, with DataFrames in and out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from numpy.typing import NDArray

from workbench.api.arrays import Floats
from workbench.api.notebooks import data_frame
from workbench.api.tables import Table
from workbench.data.describing.contrast import Difference
from workbench.evaluation import comparison, leaderboard
from workbench.evaluation.clusters.profiles import ProfiledClustering
from workbench.evaluation.features import importance
from workbench.evaluation.review import findings
from workbench.evaluation.review.mislabelled import Suspect
from workbench.evaluation.review.unlabelled import Candidate
from workbench.models.fitted import FittedModel
from workbench.pictures import shares
from workbench.reports import clusters, review
from workbench.scripting.datasets import Rows, caller_of, new_rows
from workbench.scripting.display import NO_FRAME, Caller, Displayed, Part
from workbench.scripting.summary import Summary, summarise


class Model(FittedModel):
    """A fitted model. `X` is an array, or a `Dataset` or DataFrame that is matched by name."""

    def predict(self, X: Rows) -> NDArray[Any]:
        """The class or cluster of each row."""
        return super().predict(new_rows(X, self.data))

    def predict_proba(self, X: Rows) -> Floats | None:
        """Rows × `classes`, or None if the model has no probabilities or memberships."""
        return super().predict_proba(new_rows(X, self.data))

    def summary(self, at: Rows | None = None) -> Summary:
        """What it learned, as the Model tab shows it. `at` is one row, in the part of the probe."""
        return summarise(self, None if at is None else self.encode(new_rows(at, self.data)))


@dataclass(frozen=True, repr=False)
class Comparison(comparison.Comparison, Displayed):
    """Classifiers' scores on the same splits."""

    caller: Caller = field(default=NO_FRAME, repr=False, compare=False)

    def parts(self) -> list[Part]:
        head = f"The class is “{self.target}”. {self.description}."
        verdict = " ".join([self.verdict.text, *self.context])
        return [head, replace(self.table(), title=""), verdict, *self.failures, self.all_notices]

    def to_frame(self, library: str | None = None) -> Any:
        """Every score, with a row for each model."""
        return self.table(details=True).to_frame(library or self.caller.library)


@dataclass(frozen=True, repr=False)
class Importance(importance.Importance, Displayed):
    """What drives a model."""

    caller: Caller = field(default=NO_FRAME, repr=False, compare=False)

    def parts(self) -> list[Part]:
        return [self.summary, replace(self.table(), title=""), [self.description, *self.notices]]


@dataclass(frozen=True, repr=False)
class Leaderboard(leaderboard.Leaderboard, Displayed):
    """The models that a search tried."""

    caller: Caller = field(default=NO_FRAME, repr=False, compare=False)

    def parts(self) -> list[Part]:
        return [self.summary, self.table()]


@dataclass(frozen=True, repr=False)
class Shares(shares.Shares, Displayed):
    """Each column's share in one row's answer."""

    caller: Caller = field(default=NO_FRAME, repr=False, compare=False)

    def parts(self) -> list[Part]:
        return [self.summary, self.table()]


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(ProfiledClustering, Displayed):
    """Named, profiled clusters."""

    caller: Caller = field(default=NO_FRAME, repr=False, compare=False)

    def table(self) -> Table:
        return clusters.profile_table(self, any(p.stability is not None for p in self.profiles))

    def parts(self) -> list[Part]:
        traits = [f"Cluster {n}: {each.description}" for n, each in enumerate(self.profiles)]
        return [f"{self.spec}. {self.verdict}", self.table(), [*traits, *self.notices]]

    def to_frame(self, library: str | None = None, *, labels: bool = False) -> Any:
        """The profiles, or with `labels` each row's cluster, with the caller's index."""
        if not labels:
            return super().to_frame(library)
        names = [*(each.name for each in self.profiles), None]
        named = [names[label] for label in self.labels.tolist()]
        return self.caller.frame([("cluster", self.labels), ("cluster name", named)], library)


@dataclass(frozen=True)
class Review(findings.Review, Displayed):
    """The rows to check, and the rows to label."""

    def parts(self) -> list[Part]:
        listed = review.review_tables(self).items()
        return [part for text, table in listed for part in (text, table if table.rows else "")]

    def to_frame(self, library: str | None = None, *, worth_labelling: bool = False) -> Any:
        """The suspects, or else the rows that are `worth_labelling`, with the caller's index."""
        request = self.comparison.request
        kind, found, data = (
            (Candidate, self.worth_labelling, request.data)
            if worth_labelling
            else (Suspect, self.suspects, request.test or request.data)
        )
        return caller_of(data).frame(_fields(kind, found), library, [each.row for each in found])


class Differences(list[Difference], Displayed):
    """How some rows differ from the rest, the largest effect first."""

    def parts(self) -> list[Part]:
        return [review.difference_sentence(self), review.difference_table(self) if self else ""]

    def to_frame(self, library: str | None = None) -> Any:
        """The fields of each, as numbers where they are."""
        return data_frame(_fields(Difference, self), library or self.caller.library)


def _fields(kind: type, records: Sequence[object]) -> list[tuple[str, list[Any]]]:
    return [(f.name, [getattr(each, f.name) for each in records]) for f in fields(kind)]

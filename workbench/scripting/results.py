"""Models and results as scripts get them: the same fields, with DataFrames in and out."""

from dataclasses import astuple, dataclass, field, fields, replace
from typing import Any

from numpy.typing import NDArray

from workbench.api.arrays import Floats
from workbench.api.tables import Row, Table, by_column
from workbench.data.contrast import Difference
from workbench.evaluation import comparison
from workbench.evaluation.clusters.profiles import ProfiledClustering
from workbench.evaluation.features import importance
from workbench.evaluation.review import findings
from workbench.models.fitted import FittedModel
from workbench.pictures import shares
from workbench.reports import clusters, review
from workbench.scripting.datasets import Rows, caller_of, new_rows
from workbench.scripting.display import NO_FRAME, Caller, Displayed, Part


class Model(FittedModel):
    """A fitted model. `X` is an array, or a `Dataset` or DataFrame that is matched by name."""

    def predict(self, X: Rows) -> NDArray[Any]:
        """The class or cluster of each row."""
        return super().predict(new_rows(X, self.data))

    def predict_proba(self, X: Rows) -> Floats | None:
        """Rows × `classes`, or None if the model has no probabilities or memberships."""
        return super().predict_proba(new_rows(X, self.data))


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
        return [self.summary, self.table(), [self.description, *self.notices]]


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
        traits = [f"{each.name}: {each.description}" for each in self.profiles]
        return [f"{self.spec}. {self.verdict}", self.table(), [*traits, *self.notices]]


@dataclass(frozen=True)
class Review(findings.Review, Displayed):
    """The rows to check, and the rows to label."""

    def parts(self) -> list[Part]:
        listed = review.review_tables(self).items()
        return [part for text, table in listed for part in (text, table if table.rows else "")]

    def to_frame(self, library: str | None = None, *, worth_labelling: bool = False) -> Any:
        """The suspects, or else the rows that are `worth_labelling`, with the caller's index."""
        result, data = self.comparison, self.comparison.request.data
        if worth_labelling:
            rows = [each.row for each in self.worth_labelling]
            table = review.candidate_table(data, self.worth_labelling)
        else:
            rows, data = [each.row for each in self.suspects], result.request.test or data
            table = review.suspect_table(result, self.suspects)
        return caller_of(data).frame(by_column(table), library, rows)


class Differences(list[Difference], Displayed):
    """How some rows differ from the rest, the largest effect first."""

    def parts(self) -> list[Part]:
        return [review.difference_sentence(self), review.difference_table(self) if self else ""]

    def to_frame(self, library: str | None = None) -> Any:
        names = [each.name for each in fields(Difference)]
        table = Table(names, [Row(astuple(each)) for each in self])
        return table.to_frame(library or self.caller.library)

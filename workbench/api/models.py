"""What `fit` returns. Only `Classifier` or `Clusterer` is required; the rest is found by name.

Every `X` is in the model's own space, as in `TrainingSet.X`. A model may also have any of these
attributes:

    notices   Sentences about the fit, such as "Did not converge in 500 epochs."
    stats     Figures by name, such as `sse`, `objective`, `log_likelihood` and `bic`.
    in_use    What unset parameters came to, by name: a number, a word, or a number for each class.
    centres   A clusterer's centres, one row per cluster. Without it, the clusters' means are used.
    heights   A hierarchy's merge heights.
    used_columns   The only columns of `X` that its answers depend on, if it ignores some.
    draft     A method. `draft(training)` is a quick refit to rows that have changed a little.
    standings The final `Standings` of an algorithm that `searches`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from workbench.api.arrays import Floats, Ints
from workbench.api.marks import Mark
from workbench.api.tables import Heading, Row

Kind = Literal["classifier", "clusterer"]


@runtime_checkable
class Classifier(Protocol):
    def predict(self, X: Floats) -> Ints:
        """The class of each row. A clusterer that has this method gets regions too."""


@runtime_checkable
class Clusterer(Protocol):
    @property
    def labels(self) -> Ints:
        """The cluster of each training row: 0, 1, …, or -1 for noise."""


Model = Classifier | Clusterer


@runtime_checkable
class HasProbabilities(Protocol):
    def predict_proba(self, X: Floats) -> Floats:
        """Rows × classes. Each row sums to 1 and is largest at the predicted class."""


@runtime_checkable
class HasScores(Protocol):
    def scores(self, X: Floats) -> Floats:
        """Rows × classes, larger for likelier classes. For models without probabilities."""


@runtime_checkable
class HasDensities(Protocol):
    def log_densities(self, X: Floats) -> Floats:
        """Rows × classes (or clusters): ln p(x | class)."""


@runtime_checkable
class HasMemberships(Protocol):
    def memberships(self, X: Floats) -> Floats:
        """Rows × clusters. Each row sums to 1."""


@runtime_checkable
class HasMarks(Protocol):
    def marks(self) -> Iterable[Mark]:
        """What to draw over the regions."""


@dataclass(frozen=True, eq=False)
class Working:
    """One step of a calculation: a few words of title, how its figures are found, and a table.

    Attributes:
        points: The rows of `TrainingSet.X` that the first of `rows` are about, one for each. The
            workbench names them as the user's table does.
    """

    title: str
    text: str
    columns: Sequence[str | Heading] = ()
    rows: Sequence[Row] = ()
    points: Floats | None = None


@dataclass(frozen=True, eq=False)
class Explanation:
    """A model's own calculation at one point, with the numbers filled in.

    The workbench names the winner, and then shows how the point was scaled, the `workings`, and
    the last step: `summary`, `columns`, `rows` and `points`. It shows each row's group by name and
    colour. It renumbers clusters, so text should not refer to a cluster by its number.

    Attributes:
        winner: The class or cluster that the calculation arrives at.
        summary: The rule, in a sentence or two.
        columns: A heading for each cell of a row.
        marks: Drawn on the canvas while the probe is there.
        workings: The steps before the last, in order.
        points: As in a `Working`.
        reason: A few words beside the answer, such as "4 of 5 votes". Left empty, it is the
            answer's probability.
        is_scaled: Whether any figure comes from scaled values. If not, the scaling is left out.
    """

    winner: int
    summary: str
    columns: Sequence[str | Heading] = ()
    rows: Sequence[Row] = ()
    marks: Sequence[Mark] = ()
    workings: Sequence[Working] = ()
    points: Floats | None = None
    reason: str = ""
    is_scaled: bool = True


@runtime_checkable
class Explains(Protocol):
    def explain(self, x: Floats) -> Explanation:
        """Why the point `x`, a single row, gets its class or cluster."""


@runtime_checkable
class HasEquations(Protocol):
    def equations(self) -> Sequence[str]:
        """The boundary's equations, as plain text in the data's own units."""


@dataclass(frozen=True, eq=False)
class Step:
    """One moment of an iterative fit.

    Attributes:
        model: The model as it stood. It must not change afterwards.
        note: One line on what this step did.
        objective: The figures to plot, under the same names at every step.
        marks: Drawn at this step only, such as the points behind an update.
    """

    model: Model
    note: str
    objective: Mapping[str, float] = field(default_factory=dict)
    marks: Sequence[Mark] = ()


@runtime_checkable
class HasSteps(Protocol):
    def steps(self) -> Iterable[Step]:
        """Replay the fit, ending at this model.

        It is called only when the timeline is wanted, so `fit` need record nothing. Yield the
        steps one by one: the workbench keeps a few hundred of a long run and drops the rest.
        """

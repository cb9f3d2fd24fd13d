"""The two decision rules that most classifiers end in: the largest score, and Bayes' rule."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from workbench.api import Bools, Explanation, Floats, Ints, Mark, TrainingSet, Working
from workbench_builtin.shared.tables import TINY, blockwise, lead, softmax, winners
from workbench_builtin.shared.wording import density_columns, table_of
from workbench_builtin.shared.workings import relative_note


class LargestWins(ABC):
    """A classifier that picks the class with the largest discriminant g(x)."""

    def __init__(self, training: TrainingSet) -> None:
        self.training = training

    @abstractmethod
    def discriminants(self, X: Floats) -> Floats:
        """Classes × points."""

    def predict(self, X: Floats) -> Ints:
        return blockwise(lambda rows: winners(self.discriminants(rows)), X, self.training.n_classes)

    def tabulate(self, X: Floats) -> Floats:
        """The discriminants of any number of points, however far away."""
        return blockwise(self.discriminants, X, self.training.n_classes)

    def ranking(self, x: Floats) -> Ints:
        """The classes at one point, the winner first."""
        return np.argsort(-self.tabulate(x[None])[:, 0], kind="stable")

    def explain_by_class(
        self,
        x: Floats,
        summary: str,
        columns: Mapping[str, Sequence[str | float] | Floats],
        marks: Sequence[Mark] = (),
        workings: Sequence[Working] = (),
        *,
        reason: str = "",
        is_scaled: bool = False,
    ) -> Explanation:
        """An explanation that ends in one row for each class."""
        ranking = self.ranking(x)
        last = summary, list(columns), table_of(columns, ranking)
        return Explanation(int(ranking[0]), *last, marks, workings, None, reason, is_scaled)


def confirmed(rough: Floats, doubtful: Bools, X: Floats, exact: Callable[[Floats], Floats]) -> Ints:
    """The winners by `rough` discriminants, but by the `exact` ones wherever they are doubtful."""
    labels = winners(rough)
    if doubtful.any():
        labels[doubtful] = winners(exact(X[doubtful]))
    return labels


class Scored(LargestWins):
    """A rule whose discriminants rank the classes, but are not probabilities."""

    def scores(self, X: Floats) -> Floats:
        """Measured from halfway between the best two, since only differences mean anything."""
        table = self.tabulate(X)
        relative: Floats = table - table.max(axis=0) + lead(table) / 2
        return relative.T


class Probabilistic(LargestWins):
    """A rule whose discriminants are log posteriors, give or take a term that classes share."""

    def predict_proba(self, X: Floats) -> Floats:
        return softmax(self.tabulate(X)).T


class BayesRule(Probabilistic):
    """P(class | x) ∝ P(class) p(x | class), for any estimate of p(x | class)."""

    def __init__(self, training: TrainingSet) -> None:
        super().__init__(training)
        self.log_priors: Floats = np.log(np.maximum(training.priors, TINY))

    @abstractmethod
    def log_likelihoods(self, X: Floats) -> Floats:
        """Classes × points: ln p(x | class)."""

    def discriminants(self, X: Floats) -> Floats:
        table = self.log_likelihoods(X)
        table += self.log_priors[:, None]
        return table

    def log_densities(self, X: Floats) -> Floats:
        return blockwise(self.log_likelihoods, X, self.training.n_classes).T

    def explain_posterior(
        self,
        x: Floats,
        likelihood: str,
        figures: Mapping[str, Sequence[str | float] | Floats],
        marks: Sequence[Mark] = (),
        workings: Sequence[Working] = (),
        is_scaled: bool = False,
    ) -> Explanation:
        """`likelihood` says how p(x | class) is found, and `figures` go before it in the table."""
        logs, units = self.log_densities(x[None])[0], self.training.units
        columns = {
            **figures,
            **density_columns(("likelihood", "prior"), logs, self.log_priors, units),
            "Posterior": self.predict_proba(x[None])[0],
        }
        summary = (
            f"{likelihood}{relative_note(units, 'likelihood')} The posterior is prior × "
            "likelihood, as a share of the total, and the largest wins."
        )
        return self.explain_by_class(x, summary, columns, marks, workings, is_scaled=is_scaled)

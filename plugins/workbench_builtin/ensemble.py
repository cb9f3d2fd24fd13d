"""A weighted sum of other classifiers' posteriors: P(class | x) = Σ w P_member(class | x).

equal        w = 1 / members
learned      the w that gives held-out rows' true classes the highest likelihood
confidence   at each point, w ∝ how far the member's largest posterior is above chance
"""

import re
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import field_validator

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Focus,
    Ints,
    Params,
    Part,
    Section,
    Tensor,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.summaries.weights import members_parts
from workbench_builtin.shared.tables import blockwise, winners
from workbench_builtin.shared.workings import explain_weighted_sum

MOST_MEMBERS = 12
FOLDS = 5
EM_ITERATIONS = 100
# Keeps a sum of weights or of likelihoods from being zero.
SLIVER = 1e-9

WEIGHTING = {
    "equal": "The members have equal weights.",
    "learned": "The weights were learned by cross-validation on the training points.",
    "confidence": "A member's weight is in proportion to its largest posterior here, less 1 / the "
    "number of classes.",
}


class EnsembleParams(Params):
    members: list[str] = parameter(
        ["lda", "qda", "knn"], "The classifiers to combine.", editor="models"
    )
    weights: Literal["equal", "learned", "confidence"] = parameter(
        "equal", "The same for all, learned by cross-validation, or by confidence at each point."
    )

    @field_validator("members", mode="before")
    @classmethod
    def _split_text(cls, members: Any) -> Any:
        # The plus in a number such as 1e+3 joins nothing.
        if isinstance(members, str):
            return [each.strip() for each in re.split(r"(?<![0-9.][eE])\+|\+(?![0-9])", members)]
        return members

    @field_validator("members")
    @classmethod
    def _is_a_few(cls, members: list[str]) -> list[str]:
        if not 1 <= len(members) <= MOST_MEMBERS or not all(members):
            raise ValueError(f"it should name 1 to {MOST_MEMBERS} classifiers, as in lda+knn")
        return members


class Ensemble:
    def __init__(self, training: TrainingSet, params: EnsembleParams) -> None:
        self.training, self.params = (training := training.in_order()), params
        rows = training.X, training.y, training.weights, training.groups
        self.members = [training.fit_other(spec, *rows) for spec in params.members]
        self.weights = np.full(len(self.members), 1 / len(self.members))
        if params.weights == "learned":
            likelihoods = held_out_likelihoods(training, params.members)
            self.weights = learn_weights(likelihoods, training.weights)
        self.used_columns = {column for member in self.members for column in member.used_columns}
        named = zip(params.members, self.members, strict=True)
        self.notices = [f"{spec}: {notice}" for spec, member in named for notice in member.notices]

    def opinions(self, X: Floats) -> tuple[Floats, Floats]:
        """The weights (members × points) and the posteriors (members × classes × points)."""
        posteriors = np.array([member.predict_proba(X).T for member in self.members], order="C")
        if self.params.weights != "confidence":
            return np.broadcast_to(self.weights[:, None], posteriors[:, 0].shape), posteriors
        confidence = posteriors.max(axis=1) - 1 / self.training.n_classes + SLIVER
        return confidence / confidence.sum(axis=0), posteriors

    def combine(self, X: Floats) -> Floats:
        table: Floats = np.einsum("mn,mcn->cn", *self.opinions(X))
        return table

    def predict_proba(self, X: Floats) -> Floats:
        return blockwise(self.combine, X, self.training.n_classes).T

    def predict(self, X: Floats) -> Ints:
        return blockwise(lambda rows: winners(self.combine(rows)), X, self.training.n_classes)

    def summary(self) -> list[Section]:
        def parts(focus: Focus) -> list[Part]:
            X, y, kind = self.training.X, self.training.y, self.params.weights
            weights = None if kind == "confidence" else self.weights
            if focus.x is not None:
                weights = blockwise(lambda rows: self.opinions(rows)[0], focus.x[None], 1)[:, 0]
            errors = np.array([np.mean(member.predict(X) != y) for member in self.members])
            return members_parts(self.params.members, weights, errors, WEIGHTING[kind])

        return [Section("Weights", parts)]

    def graph(self, X: Tensor) -> Tensor:
        posteriors = [member.graph(X) for member in self.members]
        weights = list(self.weights)
        if self.params.weights == "confidence":
            confidence = [p.max(1) - 1 / self.training.n_classes + SLIVER for p in posteriors]
            total = sum(confidence[1:], confidence[0])
            weights = [each / total for each in confidence]
        terms: list[Tensor] = [p * w for p, w in zip(posteriors, weights, strict=True)]
        return sum(terms[1:], terms[0])

    def explain(self, x: Floats) -> Explanation:
        total = self.predict_proba(x[None])[0]
        weights = blockwise(lambda rows: self.opinions(rows)[0], x[None], 1)[:, 0]
        posteriors = blockwise(lambda rows: self.opinions(rows)[1], x[None], 1)[:, :, 0]
        about = WEIGHTING[self.params.weights]
        return explain_weighted_sum(about, self.params.members, weights, posteriors, total)


def held_out_likelihoods(training: TrainingSet, specs: Sequence[str]) -> Floats:
    """Members × rows: the posterior of each row's true class, from a fit that did not see it.

    Rows that are all of one group cannot be held out, and then no member does better than another.
    """
    folds, table = training.folds(FOLDS), np.ones((len(specs), len(training.y)))
    for fold in np.unique(folds) if folds.any() else ():
        test, train = np.flatnonzero(folds == fold), training.take(folds != fold)
        for line, spec in zip(table, specs, strict=True):
            member = training.fit_other(spec, train.X, train.y, train.weights, train.groups)
            posteriors = member.predict_proba(training.X[test])
            line[test] = posteriors[np.arange(len(test)), training.y[test]]
    return table


def learn_weights(likelihoods: Floats, row_weights: Floats | None = None) -> Floats:
    """EM for the weights of a mixture whose components are fixed."""
    likelihoods = likelihoods + SLIVER
    counts = np.ones(likelihoods.shape[1]) if row_weights is None else row_weights
    weights = np.full(len(likelihoods), 1 / len(likelihoods))
    for _ in range(EM_ITERATIONS):
        weights *= likelihoods @ (counts / (weights @ likelihoods)) / counts.sum()
    return weights


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="ensemble",
            name="Ensemble",
            family="Voting and search",
            summary="Models of your choice, voting together.",
            kind="classifier",
            fit=Ensemble,
            params=EnsembleParams,
            takes_weights=True,
            help="An ensemble adds up its members' posteriors, each times a weight, and the "
            "largest sum wins. It gains most when the members make different mistakes, as "
            "those with different features do. A member without probabilities gives its whole "
            "weight to the class that it predicts.",
        )
    ]

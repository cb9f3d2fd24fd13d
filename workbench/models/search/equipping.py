"""The parts of a `TrainingSet` that let a classifier test others, or itself, inside its rows."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.searching import Goal, Standings
from workbench.api.training import TrainingSet
from workbench.models.answers import Answers
from workbench.models.criteria import HeldOut
from workbench.models.decisions import DecisionRule
from workbench.models.request import FitRequest
from workbench.models.resampling import split_groups
from workbench.models.search.trying import try_others

# Whoever wants the standings of the search that is being fitted.
LISTENER: ContextVar[Callable[[Standings], None]] = ContextVar("listener")


def equipped(training: TrainingSet, request: FitRequest, rows: Ints, setting: str) -> TrainingSet:
    """`setting` names whatever decides a fit by `fit_other`, besides its spec and its rows."""
    groups = split_groups(request.data)
    return replace(
        training,
        groups=None if groups is None else groups[rows],
        # Only a search is fitted again when the rule changes, so only a search may see it.
        goal=_goal(training, request.rule.for_search if request.searches else DecisionRule()),
        try_others=partial(try_others, setting),
        report=LISTENER.get(training.report),
    )


def _goal(training: TrainingSet, rule: DecisionRule) -> Goal:
    classes, priors = training.class_names, training.priors
    # The priors rescale each class's rows, and whatever of its probabilities weights have not.
    by_row = priors * len(training.y) / np.bincount(training.y)
    by_probability = priors / np.bincount(training.y, training.weights)
    # No closure, since models keep their training set and scikit-learn's users pickle them.
    loss = partial(_loss, rule, classes, by_row, by_probability)
    return Goal(rule.search_rank, loss, rule.cost_matrix(classes) if rule.costs else None)


def _loss(
    rule: DecisionRule,
    classes: tuple[str, ...],
    by_row: Floats,
    by_probability: Floats,
    y: Ints,
    probabilities: Floats,
    folds: Ints,
) -> float:
    table = probabilities * by_probability
    table /= table.sum(axis=1, keepdims=True)
    answers = Answers(table.argmax(axis=1), table, True)
    losses = HeldOut(y, answers, rule.decide(table, classes), folds, classes, rule).losses
    if losses is None:  # No fold has two classes to rank, so all are at chance.
        return 0.5
    is_by_class = rule.ranks_by in ("auc", "balanced")
    return float(np.average(losses, weights=None if is_by_class else by_row[y]))

"""Probabilities from scores, by temperature scaling: P(class | x) = softmax(β × scores).

A positive β never changes which class is likeliest, as Platt's intercept can. In its place, each
class that is often the answer has a β of its own, so the commoner class can be the surer answer.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.api import Floats, Ints, TrainingSet
from workbench_builtin.shared.tables import log_sum, one_hot, winners

FOLDS = 5
# No more folds are fitted once this many rows have been held out.
ENOUGH_ROWS = 1_000
FEWEST_FOR_OWN = 30
# With nothing to hold out, a score of 1 against -1 is taken as odds of e² to 1.
USUAL = 1.0
BOUNDS = 1e-3, 1e2

Scorer = Callable[[TrainingSet, Floats], Floats]


def sharpness(training: TrainingSet, scorer: Scorer) -> Floats:
    """β by the class answered. `scorer` fits to some rows, and gives classes × others' scores."""
    folds, tables = training.folds(FOLDS), []
    places: list[Ints] = []
    for fold in np.unique(folds):
        train = training.take(folds != fold)
        present = np.unique(train.y)
        test = np.flatnonzero((folds == fold) & np.isin(training.y, present))
        if len(present) > 1 and len(test) and sum(map(len, places)) < ENOUGH_ROWS:
            tables.append(np.full((training.n_classes, len(test)), np.nan))
            tables[-1][present] = scorer(_renumbered(train, present), training.X[test])
            places.append(test)
    if not places:
        return np.full(training.n_classes, USUAL)
    scores, rows = np.hstack(tables), np.concatenate(places)
    scores = np.where(np.isnan(scores), np.nanmin(scores, axis=0), scores)
    y, answers = training.y[rows], winners(scores)
    weights = np.ones(len(rows)) if training.weights is None else training.weights[rows]
    betas = np.full(training.n_classes, likeliest(scores, y, weights))
    for answer in np.flatnonzero(np.bincount(answers) >= FEWEST_FOR_OWN):
        own = answers == answer
        betas[answer] = likeliest(scores[:, own], y[own], weights[own])
    return betas


def _renumbered(train: TrainingSet, present: Ints) -> TrainingSet:
    names = tuple(train.class_names[c] for c in present)
    return replace(train, y=np.searchsorted(present, train.y), class_names=names)


def likeliest(scores: Floats, y: Ints, weights: Floats) -> float:
    """The β of highest likelihood. As in Platt's method, n right answers are not certainty."""
    from scipy.optimize import minimize_scalar

    doubt, truth = 1 / (len(y) + 2), one_hot(y, len(scores))
    rival = np.where(truth > 0, -np.inf, scores).max(axis=0)
    wanted = (1 - doubt) * (truth * scores).sum(axis=0) + doubt * rival

    def surprise(log_beta: float) -> float:
        beta = np.exp(log_beta)
        return float(weights @ (log_sum(beta * scores) - beta * wanted))

    return float(np.exp(minimize_scalar(surprise, bounds=np.log(BOUNDS), method="bounded").x))

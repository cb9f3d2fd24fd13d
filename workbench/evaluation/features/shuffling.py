"""One split's fit, tested with each column shuffled in turn. This runs in workers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation.features.dependence import Dependence, grid, summed_answers
from workbench.evaluation.splits import plan_splits
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.subsets.association import associations

MOST_COLUMNS = 100
# These are shared among the splits.
_SHUFFLED_ROWS, _AVERAGED_ROWS = 2_000, 200
_FEWEST_IN_CLASS, _MOST_SHUFFLES = 5, 10


@dataclass(frozen=True, eq=False)
class Shuffled:
    """What one split found, by the names of the columns that it tried.

    Attributes:
        places: Those of the plan's tested rows that it used.
        losses: Each row's part in the AUC that shuffling loses, as in `_misranked`.
        dependences: Means over as many rows as are `averaged`.
    """

    split: int
    places: Ints
    auc: float
    has_probabilities: bool
    losses: dict[str, Floats]
    dependences: dict[str, Dependence]
    averaged: int


def shuffle_columns(request: FitRequest, split: int, splits: int) -> Iterator[Shuffled | None]:
    """The result, after a None for the fit and one for each column."""
    plan, data = plan_splits(request), request.data
    model = fit(request, plan.training_rows(split))
    yield None
    random = np.random.default_rng([request.protocol.seed, split])
    held = random.permutation(plan.places(split)[1])
    members = [held[plan.truth[held] == code] for code in np.unique(plan.truth[held])]
    # The AUC does not depend on the sizes of the classes, so a rare one can keep all its rows.
    most = max(_SHUFFLED_ROWS // splits // len(members), _FEWEST_IN_CLASS)
    places = np.concatenate([each[:most] for each in members])
    copies = int(np.clip(_SHUFFLED_ROWS // splits // len(places), 1, _MOST_SHUFFLES))
    # A mean answer does, so its rows are spread evenly over the classes' rows.
    count = min(len(held), _AVERAGED_ROWS // splits)
    spread = ((np.arange(count) + random.random()) * len(held) / count).astype(np.intp)

    encoded = model.encode(request.test or data)
    usual = encoded[plan.tested[np.concatenate(members)[spread]]]
    rows = np.tile(encoded[plan.tested[places]], (copies, 1))
    truth = np.tile(plan.truth[places], copies)
    # Values come from the test rows of every split, as those of one may be few, or one group's.
    donors = random.choice(plan.tested, len(rows))
    before = _misranked(model, rows, truth)

    features = list(model.encoding.features)
    if len(features) > MOST_COLUMNS:
        # Picking them on the test rows too would make noise look important.
        alone, used = associations(data, model.rows), set(model.features)
        features.sort(key=lambda each: (each.name not in used, -alone[each.name], each.name))
        features = features[:MOST_COLUMNS]
    losses, dependences = {}, {}
    for feature in features:
        span = model.encoding.spans[feature]
        own, rows[:, span] = rows[:, span].copy(), encoded[donors, span]
        lost = _misranked(model, rows, truth) - before
        losses[feature.name], rows[:, span] = lost.reshape(copies, -1).sum(axis=0), own
        values = grid(data.column(feature.name))
        means = summed_answers(model, usual, feature, values) / count
        dependences[feature.name] = Dependence(tuple(map(values.cell, range(len(means)))), means)
        yield None
    auc = 1 - float(before.sum()) / 2
    yield Shuffled(split, places, auc, model.has_probabilities, losses, dependences, count)


def _misranked(model: FittedModel, rows: Floats, truth: Ints) -> Floats:
    """Each row's share of the pairs that are out of order, averaged over the classes.

    A pair counts for both its rows, so the sum is twice 1 - AUC. These are DeLong's placements.
    """
    scores = np.zeros((len(rows), max(truth.max(), model.codes.max()) + 1))
    own = model.scores(rows)
    scores[:, model.codes] = model.support(rows) if own is None else own
    shares, classes = np.zeros(len(rows)), np.unique(truth)
    for code in classes:
        is_in = truth == code
        inside, outside = scores[is_in, code], scores[~is_in, code]
        pairs = len(inside) * len(outside)
        shares[is_in] += _count_below(-outside, -inside) / pairs
        shares[~is_in] += _count_below(inside, outside) / pairs
    return shares / len(classes)


def _count_below(values: Floats, limits: Floats) -> Floats:
    """How many of the values are below each limit. A tie counts as half."""
    values = np.sort(values)
    return (np.searchsorted(values, limits, "left") + np.searchsorted(values, limits, "right")) / 2

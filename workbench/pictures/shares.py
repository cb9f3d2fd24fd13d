"""Shapley values: each column's share in the step from a model's average answer to one row's.

A walk turns a training row into the explained row, a column at a time in a random order, and each
column is credited with the change that it makes. Every order is also walked backwards, which is
exact unless three or more columns interact. The shares always add up.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.api.tables import Heading, Row, Table
from workbench.data.column import Value
from workbench.data.notices import counted
from workbench.jobs.errors import NeedsData
from workbench.models.encoding import Feature
from workbench.models.fitted import FittedModel

_MOST_PLAYERS = 40
_SAMPLED_ROWS, _STEPS, _MOST_STARTS, _ROUGH_STARTS = 2_000, 8_000, 200, 3
_BATCH_ROWS, _BATCH_CELLS = 1_000, 2_000_000
_TINY = 1e-300


@dataclass(frozen=True)
class Share:
    name: str
    value: Value
    share: float


@dataclass(frozen=True)
class Shares:
    """One row's answer, by column. `average`, the shares and `others` add up to `probability`.

    Attributes:
        answer: The class or cluster that is explained.
        has_probabilities: If not, a row's probability is 1 for its answer and 0 for any other.
        features: The largest first.
        others: The joint share of the `other_columns` of a wide table, which are not listed.
    """

    answer: str
    probability: float
    average: float
    has_probabilities: bool
    features: tuple[Share, ...]
    others: float
    other_columns: int

    @property
    def summary(self) -> str:
        own, usual = f"{self.probability:.1%}", f"{self.average:.1%}"
        name = f"“{self.answer}”"
        if not self.has_probabilities:
            return f"Of all rows, {usual} get {name}. These values take that to {own}."
        return f"These values take the probability of {name} from {usual} on average to {own}."

    def table(self, most: int | None = None) -> Table:
        rows = [Row([each.name, _text(each.value), each.share]) for each in self.features[:most]]
        rest = self.features[len(rows) :]
        if count := len(rest) + self.other_columns:
            share = self.others + sum(each.share for each in rest)
            rows.append(Row([counted(count, "other column"), "", share]))
        about = "The percentage points that this value adds to the average answer, or takes away."
        columns = "Column", "Value", Heading("Share", about, "{:+z.1%}")
        return Table(columns, rows, f"Shares in the answer {self.answer}")

    def __repr__(self) -> str:
        return f"{self.summary}\n\n{self.table()}"


def _text(value: Value) -> str:
    return "(missing)" if value is None else Heading("").text(value)


def shares_of(
    model: FittedModel, point: Floats, group: int | None = None
) -> Iterator[Shares | None]:
    """The shares in `group`, or in the likeliest, after a None now and then.

    `point` is one encoded row, and `group` indexes the model's classes.
    """
    if not model.can("predict"):
        raise NeedsData(f"{model.info.name} labels only its own rows, so columns have no shares.")
    own = model.support(point[None])[0]
    if not own.any():
        raise NeedsData("This row is in no cluster, so there is no answer to share out.")
    group = int(own.argmax()) if group is None else group
    used, spans = set(model.features), model.encoding.spans
    features = [each for each in spans if each.name in used] or list(spans)
    players = np.zeros(len(point), np.intp)  # The other columns change nothing, whoever has them.
    for player, feature in enumerate(features):
        players[spans[feature]] = player
    rows, answers = _sample(model)
    # Rows spread evenly from the lowest answer to the highest have very nearly the mean of all.
    order = np.argsort(answers[:, group], kind="stable")

    def starts(most: int) -> Ints:
        count = min(most, len(order))
        return order[((np.arange(count) + 0.5) * len(order) / count).astype(np.intp)]

    def log_odds(matrix: Floats) -> Floats:
        table = model.support(matrix) + _TINY
        odds: Floats = np.log(table[:, group] / (np.delete(table, group, 1).sum(axis=1) + _TINY))
        return odds

    kept = np.arange(len(features))
    if len(features) > _MOST_PLAYERS:
        # A few walks pick the columns worth listing, by odds, which still move when it is sure.
        rough = yield from _walks(log_odds, rows[starts(_ROUGH_STARTS)], point, players, len(kept))
        kept = np.argsort(-np.abs(rough), kind="stable")[:_MOST_PLAYERS]
        places = np.full(len(features), len(kept))
        places[kept] = np.arange(len(kept))
        players = places[players]
    count = len(kept) + (len(kept) < len(features))
    chosen = starts(min(_MOST_STARTS, _STEPS // (2 * count)))
    shares = yield from _walks(
        lambda matrix: model.support(matrix)[:, group], rows[chosen], point, players, count
    )
    listed = [
        Share(each.name, _decoded(each, point[model.encoding.spans[each]]), float(share))
        for each, share in zip((features[at] for at in kept), shares, strict=False)
    ]
    yield Shares(
        f"Cluster {group}" if model.is_clusterer else model.class_names[group],
        float(own[group]),
        float(own[group] - shares.sum()),
        model.has_probabilities,
        tuple(sorted(listed, key=lambda each: (-abs(each.share), each.name))),
        float(shares[len(kept) :].sum()),
        len(features) - len(kept),
    )


# A probe that is dragged asks again and again of one model.
@lru_cache(maxsize=1)
def _sample(model: FittedModel) -> tuple[Floats, Floats]:
    """Some of its training rows, and its answers for them."""
    rows = np.random.default_rng(0).permutation(model.rows)[:_SAMPLED_ROWS]
    matrix = model.encode(model.data)[rows]
    return matrix, model.support(matrix)


def _walks(
    answer: Callable[[Floats], Floats], starts: Floats, point: Floats, players: Ints, count: int
) -> Generator[None, None, Floats]:
    """The mean share of each of `count` players. `players` has the owner of each matrix column."""
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (len(starts), 1)), axis=1)
    turns, starts = np.vstack([turns, count - 1 - turns]), np.vstack([starts, starts])
    answers = np.empty(len(turns) * (count + 1))
    size = min(_BATCH_ROWS, 1 + _BATCH_CELLS // len(point))
    for at in range(0, len(answers), size):
        walk, step = np.divmod(np.arange(at, min(at + size, len(answers))), count + 1)
        is_changed = (turns[walk] < step[:, None])[:, players]
        answers[at : at + size] = answer(np.where(is_changed, point, starts[walk]))
        yield None
    changes = np.diff(answers.reshape(len(turns), count + 1))
    shares: Floats = np.take_along_axis(changes, turns, axis=1).mean(axis=0)
    return shares


def _decoded(feature: Feature, cells: Floats) -> Value:
    """A position between rows may blend categories, and is named after the nearest."""
    if np.isnan(cells).any() or not len(cells):
        return None
    if feature.levels is None:
        return float(cells[0])
    return feature.decode(cells[None]).cell(0)

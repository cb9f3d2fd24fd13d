"""The unlabelled rows whose labels would teach the models most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.evaluation.review.space import Axis, as_floats, place
from workbench.jobs.task import Work
from workbench.models.answers import Answers, answer
from workbench.models.fitting import fit
from workbench.models.request import FitRequest

_MOST_LISTED, _MOST_ASKED = 20, 20_000
_LEAST_DOUBT = 0.1


@dataclass(frozen=True)
class Candidate:
    """A row that is worth labelling.

    Attributes:
        row: Its index in the dataset.
        answer, runner_up: The two classes that the models, taken together, think likeliest.
        doubt: 1 less the lead of the first over the second.
        dissent: How many models give another answer.
    """

    row: int
    answer: str
    runner_up: str
    doubt: float
    dissent: int


def _asked_rows(data: Dataset) -> Ints:
    rows = np.flatnonzero(data.codes < 0)
    return np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_ASKED])


def _answer_unlabelled(request: FitRequest) -> Answers:
    model, data = fit(request), request.data
    return answer(model, model.encode(data)[_asked_rows(data)], len(data.classes), ranked=True)


def unlabelled_work(requests: Sequence[FitRequest]) -> list[Work[Answers]]:
    """Each model's answers for `candidates`. There is no work if every row has a class."""
    return [each.work(_answer_unlabelled) for each in requests if (each.data.codes < 0).any()]


def candidates(data: Dataset, answers: Sequence[Answers]) -> list[Candidate]:
    """Rows that the models are unsure of or disagree on, each far from those before it."""
    if not answers:
        return []
    rows = _asked_rows(data)
    shares = np.mean([_shares(each, len(data.classes)) for each in answers], axis=0)
    ranked = np.argsort(-shares, axis=1, kind="stable")[:, :2]
    first, second = np.take_along_axis(shares, ranked, axis=1).T
    doubt = 1 - (first - second)
    dissent = np.sum([each.predicted != ranked[:, 0] for each in answers], axis=0)
    columns = [as_floats(column)[rows] for column in data.features]
    axes = list(map(Axis.learn, columns, (column.is_number for column in data.features)))
    doubtful = np.flatnonzero(doubt >= _LEAST_DOUBT)
    picked = _spread(place(axes, [values[doubtful] for values in columns]), doubt[doubtful])
    return [
        Candidate(
            int(rows[at]),
            data.classes[ranked[at, 0]],
            data.classes[ranked[at, 1]],
            float(doubt[at]),
            int(dissent[at]),
        )
        for at in doubtful[picked]
    ]


def _shares(answers: Answers, count: int) -> Floats:
    """Scores stand in for probabilities, scaled so that the median row is 20 to 1."""
    if answers.probabilities is not None:
        return answers.probabilities
    if answers.scores is None:
        return np.eye(count)[answers.predicted]
    scores = np.clip(answers.scores, -1e300, 1e300)
    behind = scores - scores.max(axis=1, keepdims=True)
    lead = -np.median(np.sort(behind, axis=1)[:, -2]) or 1.0
    with np.errstate(over="ignore"):
        weights = 20.0 ** (behind / lead)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _spread(points: Floats, doubt: Floats) -> list[int]:
    """Greedily, by doubt and by distance from the rows already picked.

    Distance counts only up to the points' own spread, or outliers would win.
    """
    picked: list[int] = []
    spread = float(points.var(axis=0).sum()) if len(points) else 0.0
    room = np.ones(len(points))
    while len(picked) < _MOST_LISTED and room.any():
        picked.append(best := int(np.argmax(doubt**2 * room)))
        squares = ((points - points[best]) ** 2).sum(axis=1)
        room = np.minimum(room, np.sqrt(squares / (spread or 1.0)))
    return picked

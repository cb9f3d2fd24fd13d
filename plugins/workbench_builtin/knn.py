"""The k-nearest-neighbour rule.

    P(class | x) = (the class's votes among the k training points nearest to x) / k

The most votes win. Among classes that tie, the one with the nearest neighbour wins.
"""

from collections.abc import Sequence

import numpy as np

from workbench.api import (
    Algorithm,
    Explanation,
    Floats,
    Ints,
    Mark,
    Params,
    Path,
    Points,
    Row,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.neighbours import Metric, Neighbours
from workbench_builtin.shared.tables import FAR, blockwise, winners
from workbench_builtin.shared.wording import MOST_ROWS, counted

# Moved to the winner of a tied vote, so that the likeliest class is the predicted one.
CASTING_VOTE = 1e-9


class KnnParams(Params):
    k: int = parameter(
        5,
        "How many neighbours vote. More give a smoother boundary.",
        label="k",
        ge=1,
        le=10_000,
        slider=(1, 51),
        search=(51, 31, 21, 15, 11, 7, 5, 3, 1),
    )
    metric: Metric = parameter("euclidean", "How distance is measured.")


class Knn:
    def __init__(self, training: TrainingSet, params: KnnParams) -> None:
        self.training = training
        self.k = min(params.k, len(training.X))
        self.neighbours = Neighbours(training.X, params.metric, self.k)
        self.notices = []
        if self.k < params.k:
            self.notices.append(f"k is {params.k}, but there are only {self.k} points. All vote.")

    def vote(self, neighbours: Ints) -> tuple[Ints, Ints]:
        """Each class's votes at each point, and the winners."""
        ballots = self.training.y.take(neighbours)
        classes, count = self.training.n_classes, ballots.shape[1]
        boxes = ballots * count + np.arange(count)
        votes = np.bincount(boxes.ravel(), minlength=classes * count)
        # Neighbours are in order, so this is the nearest of those whose class has the most votes.
        decider = winners(votes.take(boxes))
        return votes.reshape(classes, count), ballots[decider, np.arange(count)]

    def predict(self, X: Floats) -> Ints:
        def decide(rows: Floats) -> Ints:
            neighbours = self.neighbours.nearest(rows)
            return self.training.y.take(neighbours[0]) if self.k == 1 else self.vote(neighbours)[1]

        # One neighbour needs no table of votes.
        return blockwise(decide, X, 1 if self.k == 1 else self.k + self.training.n_classes)

    def predict_proba(self, X: Floats) -> Floats:
        def shares(rows: Floats) -> Floats:
            votes, winner = self.vote(self.neighbours.nearest(rows))
            tied = (votes == votes.max(axis=0)).sum(axis=0) > 1
            table = votes / self.k
            table[:, tied] *= 1 - CASTING_VOTE
            table[winner[tied], tied] += CASTING_VOTE
            return table

        return blockwise(shares, X, self.k + self.training.n_classes).T

    def explain(self, x: Floats) -> Explanation:
        X, y, point = self.training.X, self.training.y, x[None].clip(-FAR, FAR)
        found = self.neighbours.nearest(point)
        votes, winner = (each[..., 0] for each in self.vote(found))
        shown = found[:MOST_ROWS, 0]
        heading, unit = self.neighbours.space.unit(self.training.units)
        distances = unit * self.neighbours.space.distances(point, self.neighbours.X[shown])[0]
        rows = [
            Row([float(place), float(distance), float(votes[y[row]])], int(y[row]))
            for place, (row, distance) in enumerate(zip(shown, distances, strict=True), 1)
        ]
        marks: list[Mark] = [Path(np.array([x, X[row]]), int(y[row])) for row in shown]
        marks.append(Points(X[found[:, 0]], y[found[:, 0]], "halo"))
        name = self.training.class_names[int(winner)]
        summary = f"“{name}” has {votes[winner]} of the {counted(self.k, 'vote')}."
        if (votes == votes.max()).sum() > 1:
            summary += " The vote is tied, so the nearest neighbour of the tied classes decides."
        if self.k > len(shown):
            summary += f" The nearest {len(shown)} neighbours are listed."
        headings = ["Neighbour", heading, "Votes for its class"]
        return Explanation(int(winner), summary, headings, rows, marks)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="knn",
            name="k-NN",
            kind="classifier",
            fit=Knn,
            params=KnnParams,
            help="The k training points nearest to a point vote on its class, and the nearest "
            "breaks a tie. With k = 1 the boundary follows every point, noise included; a larger "
            "k smooths it.",
        )
    ]

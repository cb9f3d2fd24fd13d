"""The k-nearest-neighbour rule.

    P(class | x) = the class's share of the votes of the k training points nearest to x

Any point as near as the k-th votes too, so the order of the rows never decides. The most votes
win. Among classes that tie, the one with the nearest neighbour wins, and of equally near ones the
first by its values.
"""

from collections.abc import Sequence

import numpy as np

from workbench.api import (
    CASTING_VOTE,
    Algorithm,
    Explanation,
    Floats,
    Ints,
    Mark,
    Params,
    Path,
    Points,
    Row,
    Section,
    Tensor,
    TrainingSet,
    Working,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.neighbours import Metric, Neighbours, Space
from workbench_builtin.shared.summaries.weights import voters_section
from workbench_builtin.shared.tables import FAR, blockwise, winners
from workbench_builtin.shared.wording import MOST_ROWS, counted, table_of

# Distances that differ by less than this share differ only by rounding.
EQUALLY_NEAR = 1e-11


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
    """Copies of a row are kept as one voter, at `X` and for `y`, with a vote for each copy."""

    def __init__(self, training: TrainingSet, params: KnnParams) -> None:
        self.training = training = training.in_order()
        X, y = training.X, training.y
        firsts = np.flatnonzero(np.append(True, (X[1:] != X[:-1]).any(axis=1) | (y[1:] != y[:-1])))
        self.X, self.y, self.copies = X[firsts], y[firsts], np.diff(firsts, append=len(y))
        self.k, self.metric = min(params.k, len(X)), params.metric
        self.neighbours = Neighbours(self.X, Space(X, params.metric))
        self.notices = []
        if self.k < params.k:
            self.notices.append(f"k is {params.k}, but there are only {self.k} points. All vote.")

    def poll(self, X: Floats, asked: int) -> tuple[Ints, Ints, Floats]:
        """Neighbours × points: the `asked` nearest, their votes (0 past the k-th), how remote."""
        found, remoteness = self.neighbours.nearest(X, min(asked, len(self.X)))
        votes = self.copies.take(found)
        if len(self.X) == len(self.training.X):
            reach = remoteness[self.k - 1]
        else:
            reach = remoteness[(votes.cumsum(axis=0) < self.k).sum(axis=0), np.arange(len(X))]
        votes *= remoteness <= reach * (1 + EQUALLY_NEAR)
        return found, votes, remoteness

    def tally(self, X: Floats, asked: int) -> Floats:
        """Classes × points: the votes, with the casting vote.

        One more than k are asked at first. Only where the last of them votes are more asked.
        """

        def count(rows: Floats) -> Floats:
            found, votes, remoteness = self.poll(rows, asked)
            each, classes = np.arange(len(rows)), self.training.n_classes
            boxes = self.y.take(found) * len(rows) + each
            totals = np.bincount(boxes.ravel(), votes.ravel(), classes * len(rows))
            table: Floats = totals.astype(float, copy=False).reshape(classes, len(rows))
            leads = table == table.max(axis=0)
            if len(tied := np.flatnonzero(leads.sum(axis=0) > 1)):
                rivals = np.where(leads.take(boxes[:, tied]), remoteness[:, tied], np.inf)
                is_nearest = rivals <= rivals.min(axis=0) * (1 + EQUALLY_NEAR)
                decider = np.where(is_nearest, found[:, tied], len(self.X)).min(axis=0)
                table[self.y[decider], tied] += CASTING_VOTE
            if asked < len(self.X) and (unfinished := votes[-1] > 0).any():
                table[:, unfinished] = self.tally(rows[unfinished], 4 * asked)
            return table

        return blockwise(count, X, min(asked, len(self.X)) + self.training.n_classes)

    def predict(self, X: Floats) -> Ints:
        classes = self.training.n_classes
        return blockwise(lambda rows: winners(self.tally(rows, self.k + 1)), X, classes)

    def predict_proba(self, X: Floats) -> Floats:
        votes = self.tally(X, self.k + 1)
        shares: Floats = votes / votes.sum(axis=0)
        return shares.T

    def summary(self) -> list[Section]:
        return [voters_section(self.training, self.k, self.metric)]

    def graph(self, X: Tensor) -> Tensor:
        voters = np.arange(len(self.X)).repeat(self.copies)
        y, classes = Tensor.of(self.y[voters]), np.arange(self.training.n_classes)
        ballots = Tensor.of(np.eye(len(classes))[self.y[voters]])

        def within(distances: Tensor, reach: Tensor) -> Tensor:
            # onnxruntime would drop a product with 1 + EQUALLY_NEAR, taking it for 1.
            return (distances <= reach + reach * EQUALLY_NEAR).astype(float)

        def tally(x: Tensor) -> Tensor:
            distances = self.neighbours.space.graph(x, self.neighbours.X[voters])
            reach = distances.apply("TopK", [self.k], largest=0).max(1)
            votes = within(distances, reach) @ ballots
            leads = votes >= votes.max(1)
            rivals = leads.take(y, axis=1).where(distances, np.inf)
            nearest = within(rivals, rivals.min(1)).argmax(1)
            is_tied = leads.astype(float).sum(1) > 1
            return votes + (y.take(nearest).equals(classes) & is_tied).astype(float) * CASTING_VOTE

        votes = X.each_row(tally).holding(f"all {len(voters):,} training rows")
        return votes / votes.sum(1)

    def explain(self, x: Floats) -> Explanation:
        X, y, point = self.X, self.y, x[None].clip(-FAR, FAR)
        tally = self.tally(point, self.k + 1)[:, 0]
        votes, winner = tally.astype(np.intp), int(tally.argmax())
        found, cast, _ = self.poll(point, votes.sum())
        voters = found[:, 0].repeat(cast[:, 0])
        shown = voters[:MOST_ROWS]
        space, units = self.neighbours.space, self.training.units
        unit = space.unit(units)
        distances = unit.factor * space.distances(point, self.neighbours.X[shown])[0]
        rows = [Row([d], c) for d, c in zip(distances.tolist(), y[shown].tolist(), strict=True)]
        text = space.formula(units)
        if len(voters) > self.k:
            text += f" k is {self.k}, but rows that are equally near all vote."
        if len(voters) > len(shown):
            text += f" The nearest {len(shown)} are listed."
        marks: list[Mark] = [Path(np.array([x, X[row]]), int(y[row])) for row in shown]
        marks.append(Points(X[found[cast > 0]], y[found[cast > 0]], "halo"))
        if len(x) == 2 and space.name != "hamming":
            marks.append(
                Path(space.ring(point, self.neighbours.X[found[cast > 0]]), None, "dashed")
            )
        summary = "Each neighbour votes for its class, and the most votes win."
        if (votes == votes.max()).sum() > 1:
            summary += " The vote is tied, so the nearest neighbour of the tied classes decides."
        table = {"Votes": votes.tolist(), "Share": votes / len(voters)}
        return Explanation(
            winner,
            summary,
            list(table),
            table_of(table, np.argsort(-tally, kind="stable")),
            marks,
            [Working("Nearest rows", text, [unit.heading], rows, X[shown])],
            reason=f"{votes[winner]:,} of {counted(len(voters), 'vote')}",
            is_scaled=unit.is_scaled,
        )


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="knn",
            name="k-NN",
            family="Distances",
            summary="The k nearest neighbours vote.",
            kind="classifier",
            fit=Knn,
            params=KnnParams,
            help="The k training points nearest to a point vote on its class, and the nearest "
            "breaks a tie. With k = 1 the boundary follows every point, noise included; a larger "
            "k smooths it.",
        )
    ]

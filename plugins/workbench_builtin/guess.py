"""Your guess: a classifier whose boundary is drawn by hand.

Each line has two sides: an open one runs straight on beyond its ends, a closed one has an inside,
and with one feature a line is a threshold. Points on the same side of every line make a region.
A region goes to the class that has the largest share of its own rows there, so that the two sides
of a line differ even when one class is rare.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pydantic import field_validator

from workbench.api import (
    Algorithm,
    Bools,
    Explanation,
    Floats,
    Ints,
    Params,
    Row,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.shared.tables import FAR, TINY, blockwise
from workbench_builtin.shared.wording import listed

MOST_LINES = 60  # A region is a whole number with a bit for each.
Line = dict[str, list[float]]


class GuessParams(Params):
    lines: list[Line] = parameter(
        [], "Each line's corners, by feature and in the data's own units.", editor="lines"
    )

    @field_validator("lines")
    @classmethod
    def _are_lines(cls, lines: list[Line]) -> list[Line]:
        if len(lines) > MOST_LINES:
            raise ValueError(f"there may be {MOST_LINES} lines at most")
        for line in lines:
            lengths = [len(values) for values in line.values()]
            if lengths != [1] and not (len(lengths) == 2 and lengths[0] == lengths[1] > 1):
                raise ValueError(
                    "a line has one value of one feature, or two or more values of each of two"
                )
        return lines


def side(corners: Floats, X: Floats) -> Bools:
    """Whether a ray from each point, along the first feature, crosses the line an odd number of
    times. That changes exactly when the point crosses the line."""
    if corners.shape[1] == 1:
        return np.asarray(X[:, 0] >= corners[0, 0])
    corners = corners[np.append(True, np.diff(corners, axis=0).any(axis=1))]
    starts, steps = corners[:-1], np.diff(corners, axis=0)
    # A level piece is tilted by a hair, so that it has a place to be crossed.
    rises = np.where(steps[:, 1] == 0, TINY, steps[:, 1])
    heights = corners[:, 1].copy()
    if len(steps) and (corners[0] != corners[-1]).any():
        heights[[0, -1]] = np.sign([-rises[0], rises[-1]]) * np.inf
    x, y = X.T
    is_above = y >= heights[:, None]
    with np.errstate(over="ignore"):
        crossings = starts[:, :1] + (y - starts[:, 1:]) * steps[:, :1] / rises[:, None]
    is_crossed = (is_above[:-1] != is_above[1:]) & (crossings > x)
    odd: Bools = is_crossed.sum(axis=0) % 2 == 1
    return odd


class Guess:
    def __init__(self, training: TrainingSet, params: GuessParams) -> None:
        self.training, names, units = training, training.feature_names, training.units
        self.lines: list[tuple[list[int], Floats]] = []
        for line in (each for each in params.lines if set(each) <= set(names)):
            columns = [names.index(name) for name in line]
            corners = np.transpose(list(line.values())).clip(-FAR, FAR)
            self.lines.append((columns, (corners - units.offset[columns]) / units.factor[columns]))
        self.used_columns = sorted({column for columns, _ in self.lines for column in columns})
        self.regions, region_of_row = np.unique(self.region(training.X), return_inverse=True)
        self.counts = np.zeros((len(self.regions), training.n_classes), np.intp)
        np.add.at(self.counts, (region_of_row, training.y), 1)
        self.totals = self.counts.sum(axis=0)
        # In a tie, as when nothing is drawn, the commonest class wins.
        by_size = np.argsort(-self.totals, kind="stable")
        self.winners = by_size[(self.counts / self.totals.clip(min=1))[:, by_size].argmax(axis=1)]

    @property
    def notices(self) -> list[str]:
        names = self.training.feature_names
        if not self.lines:
            return ["Nothing is drawn yet, so it always answers the commonest class."]
        if len(names) > max(len(self.used_columns), 2):
            seen = listed(names[column] for column in self.used_columns)
            return [f"It sees only {seen}, while other models learn from every ticked feature."]
        return []

    def region(self, X: Floats) -> Ints:
        codes = np.zeros(len(X), np.intp)
        for columns, corners in self.lines:
            codes = 2 * codes + blockwise(partial(side, corners), X[:, columns], len(corners))
        return codes

    def nearest_filled(self, X: Floats) -> Ints:
        """Each point's own region, or if that has no rows, the one that is fewest lines away."""
        codes, code_of_point = np.unique(self.region(X), return_inverse=True)
        apart = np.bitwise_count(codes[:, None] ^ self.regions)
        return np.asarray(apart.argmin(axis=1)[code_of_point], np.intp)

    def predict(self, X: Floats) -> Ints:
        answers: Ints = self.winners[self.nearest_filled(X)]
        return answers

    def explain(self, x: Floats) -> Explanation:
        (place,) = self.nearest_filled(x[None])
        summary = "A region goes to the class that has the largest share of its rows there."
        if self.regions[place] != self.region(x[None])[0]:
            summary += " This one has no rows, so it follows a neighbour, which has these."
        pairs = enumerate(zip(self.counts[place].tolist(), self.totals.tolist(), strict=True))
        rows = [Row([here, total, here / max(total, 1)], c) for c, (here, total) in pairs]
        return Explanation(
            int(self.winners[place]), summary, ["Rows in the region", "Of", "Share"], rows
        )


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="guess",
            name="Your guess",
            family="By hand",
            summary="You draw the boundary, and it is scored with the rest.",
            kind="classifier",
            fit=Guess,
            params=GuessParams,
            priors="none",
            help="Draw the boundary yourself, on this model's pane: lines, loops, or with one "
            "feature a threshold. Each region goes to the class that has the largest share of its "
            "rows there. You have seen the test rows as you draw, so only fresh data scores a "
            "guess fairly.",
        )
    ]

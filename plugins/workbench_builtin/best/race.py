"""Testing candidates on folds of the training rows, ranking them, and mixing the leaders."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.api import Candidate, Floats, Ints, Standings, TrainingSet

FOLDS = 5
PICKS = 20
USUAL_MINORITY, MOST_STRETCH = 0.2, 5


@dataclass(frozen=True)
class Budget:
    """The most rows that a fit learns from, and how many held-out rows are enough."""

    trained: int
    tested: int


class Round:
    """Some folds, and each candidate's probabilities for their rows."""

    def __init__(self, training: TrainingSet, budget: Budget) -> None:
        self.training, fold = training, training.folds(FOLDS)
        self.splits: list[tuple[Ints, Ints]] = []
        for number in np.unique(fold):
            if sum(len(test) for _, test in self.splits) < budget.tested:
                train = self._sample(np.flatnonzero(fold != number), budget.trained)
                test = self._sample(np.flatnonzero(fold == number), budget.tested)
                self.splits.append((train if len(train) else test, test))
        rows = np.concatenate([test for _, test in self.splits])
        self.y, self.folds = training.y[rows], fold[rows]
        self.tables: dict[str, list[Floats]] = {}
        self.lines: dict[str, Candidate] = {}

    def _sample(self, rows: Ints, most: int) -> Ints:
        """Evenly spaced among the shuffled rows of each class, and at least one of each."""
        if len(rows) <= most:
            return rows
        y, rows = self.training.y, np.random.default_rng(self.training.seed).permutation(rows)
        rows = rows[np.argsort(y[rows], kind="stable")]
        spaced = rows[np.arange(most) * len(rows) // most]
        classes, firsts = np.unique(y[rows], return_index=True)
        return np.union1d(spaced, rows[firsts[~np.isin(classes, y[spaced])]])

    def record(self, spec: str, outcome: Floats | str) -> None:
        """Take a candidate's probabilities for its next fold, or why it has none."""
        if isinstance(outcome, str):
            self.tables.pop(spec, None)
            self.lines[spec] = Candidate(spec, None, failure=outcome)
            return
        self.tables.setdefault(spec, []).append(outcome)
        table, trained = self.table(spec), max(len(train) for train, _ in self.splits)
        self.lines[spec] = Candidate(spec, self.loss(table), trained, len(table))

    def table(self, spec: str) -> Floats:
        return np.concatenate(self.tables[spec])

    def loss(self, table: Floats) -> float:
        return self.training.goal.loss(self.y[: len(table)], table, self.folds[: len(table)])

    def penalty(self, table: Floats) -> float:
        """The loss plus the Brier score. A count of mistakes alone is much swayed by luck."""
        goal, classes = self.training.goal, self.training.n_classes
        shares = np.bincount(self.training.y) / len(self.training.y)
        importance = (1 if goal.rank == "balanced" else self.training.priors) / shares
        unit = 1.0
        if goal.rank == "cost" and goal.costs is not None:
            unit = float(self.training.priors @ goal.costs.sum(axis=1)) / (classes - 1) or 1.0
        briers = ((table - np.eye(classes)[self.y]) ** 2).sum(axis=1)
        return self.loss(table) / unit + float(np.average(briers, weights=importance[self.y]))

    def ranked(self, specs: Sequence[str]) -> list[str]:
        """Those that did not fail, by their penalty. Of equals, the earlier comes first."""
        working = (spec for spec in specs if spec in self.tables)
        return sorted(working, key=lambda spec: round(self.penalty(self.table(spec)), 6))

    def mix(self, specs: Sequence[str], most: int) -> dict[str, float]:
        """Weights by greedy selection, with replacement, after the candidate of least loss."""
        tables = {spec: self.table(spec) for spec in self.ranked(specs)}
        picks = [min(tables, key=lambda spec: self.loss(tables[spec]))]
        total, penalties = tables[picks[0]], [self.penalty(tables[picks[0]])]
        while len(picks) < PICKS:
            allowed = tables if len(set(picks)) < most else dict.fromkeys(picks)
            after = {s: self.penalty((total + tables[s]) / (len(picks) + 1)) for s in allowed}
            picks.append(min(after, key=after.__getitem__))
            total = total + tables[picks[-1]]
            penalties.append(after[picks[-1]])
        count = int(np.isclose(penalties, min(penalties)).argmax()) + 1
        return {spec: times / count for spec, times in Counter(picks[:count]).most_common()}


class Race:
    """The rounds so far, in order. It reports the standings after every fit.

    `usual` has one spec of each family.
    """

    def __init__(self, training: TrainingSet, order: Sequence[str], usual: Sequence[str]) -> None:
        self.training, self.order, self.usual, self.progress = training, order, usual, 0.0
        self.rounds: list[Round] = []

    def begin(self, budget: Budget) -> Round:
        # It takes more rows to see enough of a rare class.
        minority = 1 - np.bincount(self.training.y).max() / len(self.training.y)
        more = int(np.clip(USUAL_MINORITY / minority, 1, MOST_STRETCH))
        self.rounds.append(
            Round(self.training, Budget(budget.trained * more, budget.tested * more))
        )
        return self.rounds[-1]

    def run(self, specs: Sequence[str], until: float) -> None:
        """Test these on every fold of the latest round, while the progress rises to `until`."""
        training, latest = self.training, self.rounds[-1]
        step = (until - self.progress) / max(len(specs) * len(latest.splits), 1)
        for train, test in latest.splits:
            for spec, outcome in training.try_others(specs, training.take(train), training.X[test]):
                latest.record(spec, outcome)
                self.progress += step
                is_broad = self.rounds[0].lines.keys() >= set(self.usual)
                training.report(Standings(self.candidates({}), self.progress, is_broad))
            specs = [spec for spec in specs if spec in latest.tables]
        self.progress = until

    def candidates(self, weights: Mapping[str, float]) -> list[Candidate]:
        """Each one's latest line. The most tested come first, since only those compare."""
        lines: dict[str, Candidate] = {}
        for each in self.rounds:
            for spec, line in each.lines.items():
                # A finalist keeps its place until the final knows as much about it.
                if line.failure or spec not in lines or line.tested >= lines[spec].tested:
                    lines[spec] = line
        listed = [
            replace(lines[spec], weight=weights.get(spec, 0.0))
            for spec in self.order
            if spec in lines
        ]
        # Midway through a round some are a fold ahead, which makes them no better.
        tested = {each.spec: each.tested if weights else 0 for each in listed}
        return sorted(listed, key=lambda c: (-c.trained, -tested[c.spec], c.loss or 0, -c.weight))

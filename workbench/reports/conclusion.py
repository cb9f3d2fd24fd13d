"""A comparison's best model in plain words: how well it does, and what it finds and misses."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.api.arrays import Ints
from workbench.api.charts import Axis, Chart
from workbench.api.tables import Heading, Row, Table
from workbench.data.notices import counted
from workbench.evaluation.baseline import baseline_of
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.declared_scores import criteria_in
from workbench.evaluation.features.importance import Importance
from workbench.evaluation.measures import PERCENT
from workbench.evaluation.scores import ModelScore
from workbench.models.criteria import HeldOut
from workbench.models.decisions import REJECTED, Threshold
from workbench.reports.features import dependence_curves, importance_chart
from workbench.reports.rankings import threshold_in_force

_MOST_DRIVERS = _MOST_NAMED = 3
_ENOUGH_ANSWERS = 10
_OTHER_THRESHOLDS = 0.1, 0.2, 0.3, 0.5, 0.7, 0.9


def subject_of(result: Comparison, preferred: int | None) -> int | None:
    """The model that a report is about: the user's own choice, unless it is clearly worse."""
    return preferred if preferred in result.verdict.tied else result.verdict.best


@dataclass(frozen=True, eq=False)
class Conclusion:
    """The report's first page, about `model`. Counts are for one pass over the test rows."""

    result: Comparison
    model: ModelScore
    pooled: HeldOut
    importance: Importance | None

    @classmethod
    def of(
        cls, result: Comparison, importance: Importance | None, preferred: int | None = None
    ) -> "Conclusion | None":
        place = subject_of(result, preferred)
        best = None if place is None else result.models[place]
        if not best or not best.pooled or best.error is None:
            return None
        return cls(result, best, best.pooled, importance and replace(importance, name=best.name))

    @cached_property
    def sought(self) -> str | None:
        """The class that is looked for."""
        return None if self.result.positive is None else self.result.classes[self.result.positive]

    @property
    def headline(self) -> str:
        result, model = self.result, self.model
        if result.rule.is_plain and result.rule.ranks_by == "error":
            return self._accuracy
        text = self._accuracy
        hits, misses, alarms, total = self._counts(self.pooled.decisions)
        if hits + misses:
            flagged = (hits + alarms) / total
            text = (
                f"{model.name} finds {hits / (hits + misses):.0%} of the rows where "
                f"“{result.target}” is “{self.sought}”, by flagging {flagged:.0%} of all rows. "
                f"Flagging as many at random would find {flagged:.0%}."
            )
        if result.rule.costs and model.weighted_error is not None and result.baseline_cost:
            cost, plain = model.weighted_error, result.baseline_cost
            text += f" Its mistakes cost {cost:.3g} a row, against {plain:.3g} with no model."
        return text

    @property
    def _accuracy(self) -> str:
        model, target = self.model, self.result.target
        rows = "the rows that it answers" if model.rejected else "rows that it has not seen"
        text = f"{model.name} gets “{target}” right for {1 - (model.error or 0):.1%} of {rows}."
        if not (plain := baseline_of(self.result.request, self.result.plan, "error")):
            return text
        is_better = model.interval and model.interval[1] < plain.loss
        verb = "beats" if is_better else "is not clearly better than"
        return f"{text} That {verb} {plain.name}, which gets {1 - plain.loss:.1%}."

    @property
    def figures(self) -> list[tuple[str, str]]:
        """Each figure, and the words that follow it."""
        model, found = self.model, []
        if model.error is not None and model.interval:
            low, high = (1 - each for each in model.interval[::-1])
            found.append((1 - model.error, f"right. On new rows, expect {low:.1%} to {high:.1%}"))
        if self.sought is not None:
            hits, misses, alarms, _ = self._counts(self.pooled.decisions)
            if hits + misses:
                found.append((hits / (hits + misses), f"of the “{self.sought}” rows are found"))
            if hits + alarms >= _ENOUGH_ANSWERS:
                found.append((hits / (hits + alarms), f"of its “{self.sought}” answers are right"))
        elif recalls := {name: each for name, each in model.recall.items() if each is not None}:
            hardest = min(recalls, key=recalls.__getitem__)
            found.append((recalls[hardest], f"of the hardest class, “{hardest}”, are found"))
        if model.rejected_share:
            found.append((model.rejected_share, "of the rows get no answer"))
        return [(PERCENT.format(share), words) for share, words in found]

    @property
    def choice(self) -> str:
        """Why this model, and whether another would do."""
        result = self.result
        if (tried := sum(each.losses is not None for each in result.models)) < 2:
            return ""
        score, top = (
            criteria_in(result.request.catalog)[result.rule.ranks_by].name,
            result.models[result.verdict.best or 0],
        )
        if top is not self.model:
            return (
                f"Of the {tried} models compared, {top.name} has the best {score}, "
                f"but {self.model.name} may be just as good."
            )
        text = f"Of the {tried} models compared, it has the best {score}"
        if tied := [result.models[place].name for place in result.verdict.tied]:
            others = _joined(tied) if len(tied) <= _MOST_NAMED else f"{len(tied)} others"
            return f"{text}, but {others} may be just as good."
        return f"{text}, and the rest are clearly behind."

    @property
    def reliance(self) -> str:
        if not (found := self.importance):
            return ""
        clear = [f"“{each.name}”" for each in found.features if each.is_clear][:_MOST_DRIVERS]
        return f"It relies most on {_joined(clear)}." if clear else found.summary

    @property
    def cautions(self) -> list[str]:
        return list(self.result.plan.notices)

    @property
    def drivers(self) -> Chart | None:
        if not self.importance or not any(each.interval for each in self.importance.features):
            return None
        chart = importance_chart(self.importance, 8)
        return replace(
            chart, x=replace(chart.x, label="Importance (AUC lost), with its 95% interval")
        )

    @property
    def effects(self) -> list[Chart]:
        """How the answer moves with each of the columns that matter most."""
        if not (found := self.importance):
            return []
        clear = [each for each in found.features if each.is_clear][:_MOST_DRIVERS]
        return [
            replace(chart, title=each.name, x=_unless(chart.x, each.name))
            for each in clear
            for chart, _ in dependence_curves(found, each, self.result.positive).charts
        ]

    @cached_property
    def threshold(self) -> float | None:
        if self.result.positive is None or self.pooled.answers.probabilities is None:
            return None
        return threshold_in_force(self.result.rule, self.result.classes, self.result.positive)

    @property
    def rule(self) -> list[str]:
        """Sentences on how it comes to an answer."""
        rule = self.result.rule
        if self.pooled.answers.probabilities is None:
            return ["It gives no probabilities, so no threshold applies."]
        found = [f"It gives the {'answer of least cost' if rule.costs else 'likeliest answer'}."]
        if self.threshold is not None:
            why = ", which follows from the costs" if rule.costs and not rule.threshold else ""
            at = f"{100 * self.threshold:.3g}%"
            found = [f"It answers “{self.sought}” when that is at least {at} likely{why}."]
        if rule.reject:
            found.append(
                f"It gives no answer unless some class is {100 * rule.reject:.3g}% likely."
            )
        return found

    @property
    def outcome(self) -> str:
        if self.sought is not None:
            hits, misses, alarms, _ = map(round, self._counts(self.pooled.decisions))
            tested = counted(hits + misses, f"“{self.sought}” row")
            return (
                f"Of {tested} in the test, it finds {hits:,} and misses {misses:,}, "
                f"with {counted(alarms, 'false alarm')}."
            )
        mistakes = np.array(self.model.confusion) * (1 - np.eye(len(self.result.classes)))
        if not mistakes.any():
            return "It made no mistake in the test."
        true, given = (
            self.result.classes[c] for c in divmod(int(mistakes.argmax()), len(mistakes))
        )
        share = mistakes.max() / mistakes.sum()
        return f"Its commonest mistake, {share:.0%} of them all, is to take “{true}” for “{given}”."

    @property
    def trade_off(self) -> Table:
        """What it finds at other thresholds, or with no one class to find, of each class."""
        if self.sought is None:
            shares = [Heading(name, format=PERCENT) for name in ("Found", "Answers that are right")]
            model = self.model
            lines = [
                Row([name, each, model.precision[name]]) for name, each in model.recall.items()
            ]
            return Table(["Class", *shares], lines)
        if (own := self.threshold) is None:
            return Table()
        others = [each for each in _OTHER_THRESHOLDS if abs(each - own) > 5e-4]
        headings = [Heading(name, format="{:,.0f}") for name in ("Found", "Missed", "False alarms")]
        headings.append(Heading("Rows flagged", format=PERCENT))
        rows = [self._at(each, each == own) for each in sorted([*others, own])]
        return Table(["Threshold", *headings], rows)

    def _at(self, threshold: float, is_own: bool) -> Row:
        rule = replace(self.result.rule, threshold=Threshold(self.sought or "", threshold))
        decisions = self.pooled.answers.decisions(rule, self.result.request.data)
        *counts, total = self._counts(self.pooled.decisions if is_own else decisions)
        name = f"{100 * threshold:.3g}%{' (in force)' if is_own else ''}"
        return Row([name, *counts, (counts[0] + counts[2]) / total], is_bold=is_own)

    def _counts(self, decisions: Ints) -> list[float]:
        """The rows that are found, missed and falsely flagged, and all the rows."""
        wanted, flagged = (each == self.result.positive for each in (self.pooled.truth, decisions))
        missed = wanted & ~flagged & (decisions != REJECTED)
        counts = (wanted & flagged).sum(), missed.sum(), (flagged & ~wanted).sum(), len(wanted)
        return [float(each) / self.result.plan.repeats for each in counts]


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _unless(axis: Axis, title: str) -> Axis:
    """Without a label that only repeats the chart's title."""
    return replace(axis, label="") if axis.label == title else axis

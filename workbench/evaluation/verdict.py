"""Which model is best, and which cannot be told from it, in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.api.arrays import Floats
from workbench.data.notices import counted
from workbench.evaluation.baseline import Baseline, rare_class, rare_classes
from workbench.evaluation.declared_scores import criteria_in
from workbench.evaluation.scores import ModelScore
from workbench.evaluation.significance import holm, mcnemar, paired_test
from workbench.evaluation.splits import SplitPlan
from workbench.models.request import FitRequest

LEVEL = 0.05
_MOST_NAMED = 3


@dataclass(frozen=True)
class Verdict:
    """The outcome of a comparison. Models are given by their place in it.

    Attributes:
        tied: The others that cannot be told from the best.
        p_values: For each model, of the test against the best, allowing for their number.
        method: The test, in a sentence.
    """

    text: str
    best: int | None = None
    tied: tuple[int, ...] = ()
    p_values: tuple[float | None, ...] = ()
    method: str = ""


def judge(
    models: Sequence[ModelScore], plan: SplitPlan, request: FitRequest, baseline: Baseline | None
) -> Verdict:
    rank = request.rule.ranks_by
    losses = {place: each.losses for place, each in enumerate(models) if each.losses is not None}
    if not losses or not baseline:
        text = f"No installed plugin has the score “{rank}”. Rank by another."
        if criterion := criteria_in(request.catalog).get(rank):
            text = f"No model has {_article(criterion.name)}."
        if criterion and losses:
            text = f"A guess has no {criterion.name}, so the models cannot be ranked by it."
        return Verdict(text, p_values=(None,) * len(models))
    means = {place: float(each.mean()) for place, each in losses.items()}
    best = min(means, key=means.__getitem__)
    rivals = [place for place in losses if place != best]
    is_weighted = rank != "error" or request.rule.reject > 0
    tests = [paired_test(losses[each] - losses[best], plan, is_weighted) for each in rivals]
    # Any model might have come out best, so any pair might have been the one that is tested.
    pairs = math.comb(len(losses), 2)
    adjusted = holm(np.array([p for _, p in tests]), pairs)
    against = dict(zip(rivals, adjusted.tolist(), strict=True))
    # An error far above chance comes from the splits, and stands for a guess's.
    guesses = not _beats(models[best], baseline, plan, len(means))
    tied = tuple(
        place
        for place, p in against.items()
        if p >= LEVEL or (guesses and models[place].is_below_chance)
    )
    words = _Wording(models, plan, baseline, means, best, tied, guesses)
    sentences = [words.ranking(), words.unranked(), words.anomaly(), words.against_baseline()]
    sentences += [words.rare_rows(), words.missed_rows()]
    method = f"By {tests[0][0]} at the 5% level" if tests else ""
    if pairs > 1:
        method += f", with Holm's correction for all {pairs} pairs of models"
    p_values = tuple(against.get(place) for place in range(len(models)))
    return Verdict(" ".join(filter(None, sentences)), best, tied, p_values, method and method + ".")


def _article(name: str) -> str:
    return f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"


def _beats(top: ModelScore, baseline: Baseline, plan: SplitPlan, models: int) -> bool:
    """Whether the best of so many models is clearly better than the baseline."""
    if baseline.rank != "error" and top.losses is not None:
        gains = baseline.losses - top.losses
        return bool(gains.mean() > 0 and paired_test(gains, plan, True)[1] * models < LEVEL)
    return top.interval is not None and top.interval[1] < baseline.loss


@dataclass(frozen=True, eq=False)
class _Wording:
    """The sentences of a verdict. `means` has the mean loss of each model that was tested."""

    models: Sequence[ModelScore]
    plan: SplitPlan
    baseline: Baseline
    means: dict[int, float]
    best: int
    tied: Sequence[int]
    guesses: bool

    def _names(self, places: Sequence[int], one: str, several: str) -> str:
        """With a verb that agrees."""
        *most, last = (self.models[place].name for place in places)
        if len(places) > _MOST_NAMED:
            return f"{', '.join(most[:2])} and {len(places) - 2} others {several}"
        return f"{', '.join(most)} and {last} {several}" if most else f"{last} {one}"

    @cached_property
    def _behind(self) -> list[int]:
        return [place for place in self.means if place != self.best and place not in self.tied]

    @cached_property
    def _found(self) -> dict[int, Floats]:
        """For each model, how often it finds each test row of the rare class."""
        if (rare := rare_class(self.plan)) is None:
            return {}
        rows, shape = self.plan.truth == rare, (self.plan.repeats, -1)
        return {
            place: (model.pooled.decisions == rare).reshape(shape).mean(axis=0)[rows]
            for place, model in enumerate(self.models)
            if model.pooled
        }

    @cached_property
    def _finders(self) -> list[int]:
        """Those that err more than the best, but find clearly more of the rare class."""
        found = self._found if self.baseline.rank == "error" else {}
        gains = {place: found[place] - found[self.best] for place in self._behind if found}
        return [place for place, gain in gains.items() if gain.sum() > 0 and mcnemar(gain) < LEVEL]

    def ranking(self) -> str:
        top, least, criterion = (
            self.models[self.best],
            self.means[self.best],
            self.baseline.criterion,
        )
        measure, figure = criterion.name, criterion.figure(least)
        beyond, utmost = ("above", "highest") if criterion.is_gain else ("below", "lowest")
        if len(self.means) == 1 and (self.baseline.rank != "error" or top.interval is None):
            return f"{top.name} has {_article(measure)} of {figure}."
        if len(self.means) == 1 and top.interval:
            low, high = top.interval
            return (
                f"{top.name} gets {figure} of the test rows wrong. "
                f"On new data, expect {low:.1%} to {high:.1%}."
            )
        if not (self.tied or self._finders or self.guesses):
            others = "the other" if len(self.means) == 2 else "every other"
            text = f"{top.name} is best: its {measure} of {figure} is clearly {beyond}"
            return f"{text} {others} model's."
        level = [place for place in self.tied if np.isclose(self.means[place], least)]
        text = self._names([self.best, *level], "has", "share")
        text += f" the {utmost} {measure}, {figure}"
        if close := [place for place in self.tied if place not in level]:
            whom = self._names(close, "cannot", "cannot")
            whom = whom if self._behind or len(close) <= _MOST_NAMED else "no other model can"
            text += f", but {whom} be told from {'them' if level else 'it'} on this data"
        worse = [place for place in self._behind if place not in self._finders]
        return f"{text}. {self._names(worse, 'is', 'are')} clearly worse." if worse else f"{text}."

    def unranked(self) -> str:
        lacking = [n for n, each in enumerate(self.models) if each.pooled and n not in self.means]
        if not lacking:
            return ""
        return f"{self._names(lacking, 'has', 'have')} no {self.baseline.criterion.name}."

    def anomaly(self) -> str:
        """Why a model is tied although one with a better figure is not."""
        if not self.tied or not self._behind:
            return ""
        loose = max(self.tied, key=self.means.__getitem__)
        steady = min(self._behind, key=self.means.__getitem__)
        if self.means[loose] <= self.means[steady]:
            return ""
        return (
            f"{self.models[loose].name} is further behind than {self.models[steady].name}, but "
            "less consistently, so its gap is less certain."
        )

    def against_baseline(self) -> str:
        top, baseline = self.models[self.best], self.baseline
        always = f"{baseline.name} ({baseline.criterion.figure(baseline.loss)})"
        limit = baseline.loss + 1e-9 * abs(baseline.loss)
        worse = [place for place, mean in self.means.items() if mean > limit]
        if len(worse) == len(self.means):
            return f"{'Every model' if worse[1:] else 'That'} is worse than {always}."
        # With plain errors, a model may rightly err more in order to find a rare class.
        does = ("errs more", "err more") if baseline.rank == "error" else ("is worse", "are worse")
        named = f"{self._names(worse, *does)} than" if worse else ""
        if not self.guesses:
            return named and f"{named} {always}."
        return f"{top.name} is not clearly better than {always}" + (
            f", and {named} that." if named else "."
        )

    def rare_rows(self) -> str:
        """An error rate hardly notices a rare class."""
        if (rare := rare_class(self.plan)) is None:
            return ""
        found = {place: round(each.sum()) for place, each in self._found.items()}
        rows, name = len(self._found[self.best]), self.plan.classes[rare]
        text = f"Of the {counted(rows, 'row')} of “{name}”, "
        text += f"{self.models[self.best].name} finds {found[self.best]:,}"
        keenest = max(self._finders or found, key=found.__getitem__)
        if found[keenest] <= found[self.best]:
            return f"{text}."
        text += f" and {self.models[keenest].name} finds {found[keenest]:,}"
        if keenest in self._finders:
            text += ", with more errors in all. Which is better depends on what a miss costs"
        return f"{text}."

    def missed_rows(self) -> str:
        """Finding the rarest class must not hide that another is mostly missed."""
        top, rare = self.models[self.best], rare_classes(self.plan)
        if not rare[1:] or not top.pooled:
            return ""
        is_right = top.pooled.decisions.reshape(self.plan.repeats, -1) == self.plan.truth
        found, sizes = (np.bincount(self.plan.truth, each) for each in (is_right.mean(0), None))
        worst = min(rare, key=lambda code: (found[code] + 1) / (sizes[code] + 2))
        if worst == rare[0] or 2 * found[worst] >= sizes[worst]:
            return ""
        rows, name = counted(int(sizes[worst]), "row"), self.plan.classes[worst]
        return f"{top.name} finds {round(found[worst]):,} of the {rows} of “{name}”."

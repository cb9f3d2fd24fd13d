"""Which model is best, and which cannot be told from it, in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.evaluation.scores import ModelScore
from workbench.evaluation.significance import holm, paired_test
from workbench.evaluation.splits import SplitPlan
from workbench.models.decisions import DecisionRule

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


def baseline_error(plan: SplitPlan) -> float | None:
    """The error of always answering with the training rows' commonest class."""
    return float((plan.truth != plan.majority).mean()) if len(plan.truth) else None


def judge(models: Sequence[ModelScore], plan: SplitPlan, rule: DecisionRule) -> Verdict:
    losses = {place: each.pooled.losses for place, each in enumerate(models) if each.pooled}
    if not losses:
        return Verdict("No model has a test error.", p_values=(None,) * len(models))
    best = min(losses, key=lambda place: losses[place].mean())
    rivals = [place for place in losses if place != best]
    tests = [paired_test(losses[each] - losses[best], plan, not rule.is_plain) for each in rivals]
    against = dict(zip(rivals, holm(np.array([p for _, p in tests])).tolist(), strict=True))
    tied = tuple(place for place, p in against.items() if p >= LEVEL)
    level = [place for place in against if np.isclose(losses[place].mean(), losses[best].mean())]
    text = _ranking(models, best, level, tied, rivals, rule) + _caution(models[best], plan)
    method = f"By {tests[0][0]} at the 5% level" if tests else ""
    if len(rivals) > 1:
        method += f", with Holm's correction for {len(rivals)} comparisons"
    p_values = tuple(against.get(place) for place in range(len(models)))
    return Verdict(text, best, tied, p_values, method and method + ".")


def _listed(models: Sequence[ModelScore], places: Sequence[int]) -> str:
    *most, last = (models[place].name for place in places)
    return f"{', '.join(most)} and {last}" if most else last


def _ranking(
    models: Sequence[ModelScore],
    best: int,
    level: Sequence[int],
    tied: Sequence[int],
    rivals: Sequence[int],
    rule: DecisionRule,
) -> str:
    top = models[best]
    measure = "test error" if rule.is_plain else "weighted error"
    figure = f"{top.error:.1%}" if rule.is_plain else f"{top.weighted_error:.3g}"
    if not rivals:
        if not rule.is_plain or top.interval is None:
            return f"{top.name} has a {measure} of {figure}."
        low, high = top.interval
        return (
            f"{top.name} gets {figure} of the test rows wrong. "
            f"On new data, expect {low:.1%} to {high:.1%}."
        )
    if not tied:
        others = "the other" if len(rivals) == 1 else "every other"
        return f"{top.name} is best: its {measure} of {figure} is clearly below {others} model's."
    verb = "share" if level else "has"
    text = f"{_listed(models, [best, *level])} {verb} the lowest {measure}, {figure}"
    worse = [place for place in rivals if place not in tied]
    if close := [place for place in tied if place not in level]:
        whom = f"{_listed(models, close)} cannot"
        if len(close) > _MOST_NAMED >= len(worse):
            whom = f"{len(close)} others cannot" if worse else "no other model can"
        text += f", but {whom} be told from {'them' if level else 'it'} on this data"
    if not worse:
        return f"{text}."
    whom = _listed(models, worse) if len(worse) <= _MOST_NAMED else f"The other {len(worse)}"
    return f"{text}. {whom} {'is' if len(worse) == 1 else 'are'} clearly worse."


def _caution(best: ModelScore, plan: SplitPlan) -> str:
    baseline = baseline_error(plan)
    if best.interval is None or baseline is None or best.interval[1] < baseline:
        return ""
    # With costs, a model may rightly trade plain errors for cheaper ones.
    if best.weighted_error is not None:
        return ""
    commonest = plan.classes[plan.majority]
    return f" That is not clearly better than always answering “{commonest}” ({baseline:.1%})."

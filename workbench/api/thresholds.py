"""The boundary along a single feature, in words."""

import itertools
import math
from collections.abc import Sequence


def threshold_rules(
    feature: str, cuts: Sequence[float], answers: Sequence[int], names: Sequence[str], spread: float
) -> list[str]:
    """A line such as "women if height < 170.7" for each of `names` that wins somewhere.

    `cuts` rise, and `answers` index `names`: one below the first cut, and one above each. A cut
    is written to four digits, or to a hundredth of the feature's `spread` if that is finer.
    """

    def text(cut: float) -> str:
        decimals = max(3 - math.floor(math.log10(abs(cut) + spread)), 2 - round(math.log10(spread)))
        return f"{round(float(cut), decimals) + 0.0:.15g}".replace("-", "−")

    changes = [at for at in range(len(cuts)) if answers[at] != answers[at + 1]]
    if not changes:
        return [f"{names[answers[0]]} whatever {feature} is"]
    ends = itertools.pairwise(["", *(text(cuts[at]) for at in changes), ""])
    ranges: dict[int, list[str]] = {}
    for answer, (low, high) in zip(
        [*(answers[at] for at in changes), answers[-1]], ends, strict=True
    ):
        below = f"{low} < {feature} < {high}" if low else f"{feature} < {high}"
        ranges.setdefault(answer, []).append(below if high else f"{feature} > {low}")
    return [f"{names[answer]} if {' or '.join(ranges[answer])}" for answer in sorted(ranges)]

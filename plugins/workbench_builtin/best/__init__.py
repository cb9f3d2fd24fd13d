"""The best model that a search of the training rows finds: P(class | x) = Σ w P_member(class | x).

heats      every family's usual form, on a few rows
variants   other parameters for the leading families, on the same rows
final      the leaders, on more rows
mixing     weights w for the few that together do best on the final's held-out rows
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import field_validator

from workbench.api import (
    Algorithm,
    CannotFit,
    Explanation,
    Floats,
    Params,
    Standings,
    Tensor,
    TrainingSet,
    hookimpl,
    parameter,
)
from workbench_builtin.best.candidates import Family, families
from workbench_builtin.best.race import Budget, Race
from workbench_builtin.shared.rules import LargestWins
from workbench_builtin.shared.tables import FAR
from workbench_builtin.shared.wording import counted
from workbench_builtin.shared.workings import explain_weighted_sum

MOST_OF_A_FAMILY = 2


class Effort(NamedTuple):
    heats: Budget
    varied_families: int
    final: Budget
    finalists: int


EFFORTS = {
    "quick": Effort(Budget(500, 200), 0, Budget(2_000, 1_000), 4),
    "normal": Effort(Budget(1_000, 500), 4, Budget(10_000, 2_000), 8),
    "thorough": Effort(Budget(4_000, 2_000), 100, Budget(50_000, 10_000), 14),
}


class BestParams(Params):
    effort: Literal["quick", "normal", "thorough"] = parameter(
        "normal", "How many parameters to try, and on how many rows."
    )
    combine: int = parameter(
        5,
        "The most models to combine. With 1, the leader stands alone.",
        label="Combine up to",
        ge=1,
        le=10,
        slider=(1, 10),
    )
    also: list[str] = parameter(
        [], "More classifiers to try, such as a plugin's.", label="Also try", editor="models"
    )

    @field_validator("also", mode="before")
    @classmethod
    def _one_or_more(cls, specs: Any) -> Any:
        return [specs] if isinstance(specs, str) else specs


def search(training: TrainingSet, params: BestParams) -> Standings:
    effort, entered = EFFORTS[params.effort], [*families(training), *map(Family, params.also)]
    has_own_priors = not np.allclose(training.priors, np.bincount(training.y) / len(training.y))
    if training.goal.rank == "balanced" and training.goal.costs is None and not has_own_priors:
        # The likeliest class under equal priors is the answer that this score rewards.
        own = len(entered) - len(params.also)
        entered[:own] = [family.setting("priors=equal") for family in entered[:own]]
    family_of = {spec: family for family in reversed(entered) for spec in family.specs}
    order = list(dict.fromkeys(spec for family in entered for spec in family.specs))
    usual = list(dict.fromkeys(family.usual for family in entered))
    race = Race(training, order, usual)

    heats = race.begin(effort.heats)
    race.run(usual, until=0.3)
    leading = [family_of[spec] for spec in heats.ranked(usual) if family_of[spec].variants]
    varied = {spec for family in leading[: effort.varied_families] for spec in family.variants}
    race.run([spec for spec in order if spec in varied and spec not in usual], until=0.55)

    ranked = heats.ranked(order)
    finalists = sorted(ranked, key=lambda spec: heats.lines[spec].loss or 0)[:1]
    for spec in (spec for spec in ranked if spec not in finalists):
        siblings = sum(family_of[other] is family_of[spec] for other in finalists)
        if len(finalists) < effort.finalists and siblings < MOST_OF_A_FAMILY:
            finalists.append(spec)
    final = race.begin(effort.final)
    race.run(finalists := [spec for spec in order if spec in finalists], until=0.9)
    if not final.tables:
        raise CannotFit(f"No model could be fitted. {race.candidates({})[0].failure}")
    return Standings(race.candidates(final.mix(finalists, params.combine)))


class Best(LargestWins):
    """The `members`, from `fit_other`, with their `specs` and `weights`, the weightiest first."""

    def __init__(self, training: TrainingSet, params: BestParams) -> None:
        super().__init__(training := training.in_order())
        self.standings = search(training, params)
        lines = self.standings.candidates
        chosen = sorted((each for each in lines if each.weight), key=lambda each: -each.weight)
        self.specs = [each.spec for each in chosen]
        self.weights = np.array([each.weight for each in chosen])
        rows = training.X, training.y, training.weights, training.groups
        self.members = [training.fit_other(spec, *rows) for spec in self.specs]
        self.stats = {"candidates": len(lines), "members": len(chosen)}
        named = zip(self.specs, self.members, strict=True)
        self.notices = [f"{spec}: {notice}" for spec, member in named for notice in member.notices]
        if training.groups is not None and not np.ptp(training.groups):
            self.notices.append("All rows are of one group, so the search could hold none out.")
        asked = (each for each in lines if each.failure and each.spec in params.also)
        self.notices += [f"{each.spec} could not be tried: {each.failure}" for each in asked]

    def opinions(self, X: Floats) -> Floats:
        """Members × classes × points."""
        return np.array([member.predict_proba(X).T for member in self.members])

    def discriminants(self, X: Floats) -> Floats:
        table: Floats = np.einsum("m,mcn->cn", self.weights, self.opinions(X))
        return table

    def predict_proba(self, X: Floats) -> Floats:
        return self.tabulate(X).T

    def graph(self, X: Tensor) -> Tensor:
        terms = [m.graph(X) * w for m, w in zip(self.members, self.weights, strict=True)]
        total: Tensor = sum(terms[1:], terms[0])
        return total

    def explain(self, x: Floats) -> Explanation:
        opinions = self.opinions(x[None].clip(-FAR, FAR))[:, :, 0]
        total = self.predict_proba(x[None])[0]
        tried = counted(len(self.standings.candidates), "model")
        about = f"Of {tried} tried, the search kept {len(self.specs)}."
        return explain_weighted_sum(about, self.specs, self.weights, opinions, total)


@hookimpl
def workbench_algorithms() -> Sequence[Algorithm]:
    return [
        Algorithm(
            id="best",
            name="Best model",
            family="Voting and search",
            summary="Tries and tunes the usual methods, and combines the leaders.",
            kind="classifier",
            fit=Best,
            params=BestParams,
            takes_weights=True,
            searches=True,
            help="It tries the usual methods on folds of the training rows, tunes the leaders, and "
            "combines the few that do best together. The search is repeated inside every test "
            "fold, so its test error includes the luck of choosing.",
        )
    ]

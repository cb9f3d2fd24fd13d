"""A search's leaderboard: the models that it tried inside the training rows, as it goes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from workbench.api.searching import Candidate, Rank, Standings
from workbench.api.tables import Heading, Row, Table
from workbench.data.errors import InputError
from workbench.data.notices import capitalised, counted
from workbench.jobs.errors import ModelError
from workbench.jobs.running import runner
from workbench.jobs.task import Work
from workbench.models.criteria import CRITERIA
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.resampling import held_out_rows
from workbench.models.search.equipping import LISTENER
from workbench.registry.spec import ModelSpec

CAUTION = "These scores picked the leaders, and so flatter them."


@dataclass(frozen=True)
class Line:
    """A `Candidate`, with its score as users see it, and a spec that fits it as the search did."""

    spec: str
    score: float | None
    weight: float
    trained: int
    tested: int
    failure: str | None


@dataclass(frozen=True)
class Leaderboard:
    """The `candidates`, best first, scored by `rank`. Until the search ends none has a weight."""

    rank: Rank
    candidates: Sequence[Line]
    notices: tuple[str, ...] = ()
    progress: float = field(default=1.0, repr=False)
    is_broad: bool = field(default=False, repr=False, compare=False)

    @property
    def summary(self) -> str:
        tried = counted(len(self.candidates), "model")
        match sum(each.weight > 0 for each in self.candidates):
            case 0:
                return f"Tried {tried} so far."
            case 1:
                return f"Of {tried} tried, the one in bold is kept."
            case kept:
                return f"Of {tried} tried, the {kept} in bold are combined."

    def table(self, names: Sequence[str] = ()) -> Table:
        """`names` take the place of the specs."""
        criterion = CRITERIA[self.rank]
        score = capitalised(criterion.name.removeprefix("test "))
        headings = [
            Heading("Model"),
            Heading(score, f"On held-out training rows. {CAUTION}", criterion.format),
            Heading("Weight", "Its share of the combined model.", "{:.0%}"),
            Heading("Trained on", "The rows in its largest fit. The leaders get more."),
            Heading("Tested on", "Scores compare only where these rows are the same."),
        ]
        rows = [
            Row(
                [name, each.score, each.weight or None, each.trained or None, each.tested or None],
                is_bold=each.weight > 0,
                failure=each.failure,
            )
            for name, each in zip(names or self.specs, self.candidates, strict=True)
        ]
        return Table(headings, rows, "Leaderboard")

    @property
    def specs(self) -> list[str]:
        return [each.spec for each in self.candidates]

    def __repr__(self) -> str:
        return "\n".join([str(self.table()), "", f"{self.summary} {CAUTION}", *self.notices])


def leaderboard_work(request: FitRequest) -> Work[Leaderboard]:
    """Its parts are the leaderboard after each fit. Under a hold-out, test rows take no part."""
    if not request.searches:
        raise InputError(f"{request.info.id} does not search, so it has no leaderboard. best does.")
    return request.work(_search)


def _search(request: FitRequest) -> Leaderboard:
    token = LISTENER.set(lambda standings: runner().give(_leaderboard(request, standings)))
    try:
        model = fit(request, np.flatnonzero(~held_out_rows(request.data, request.protocol)))
    finally:
        LISTENER.reset(token)
    if not isinstance(standings := getattr(model.model, "standings", None), Standings):
        raise ModelError(f"{request.info.blame} gave no standings.")
    return _leaderboard(request, standings, model.notices)


def _leaderboard(
    request: FitRequest, standings: Standings, notices: tuple[str, ...] = ()
) -> Leaderboard:
    rank = request.rule.search_rank
    lines = list(map(partial(_line, request, rank), standings.candidates))
    return Leaderboard(rank, lines, notices, standings.progress, standings.is_broad)


def _line(request: FitRequest, rank: Rank, candidate: Candidate) -> Line:
    spec, text = ModelSpec.parse(candidate.spec), candidate.spec
    if info := request.catalog.algorithms.get(spec.algorithm):
        shared = info.defaults.keys() - {each.name for each in info.parameters} - spec.params.keys()
        text = str(spec.with_params({k: v for k, v in request.spec.params.items() if k in shared}))
    score = None if candidate.loss is None else CRITERIA[rank].score(candidate.loss)
    rest = candidate.weight, candidate.trained, candidate.tested, candidate.failure
    return Line(text, score, *rest)

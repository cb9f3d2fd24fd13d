"""The options that set the decision rule."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Any

from typer import Option

from workbench.data.column import as_number
from workbench.data.errors import InputError
from workbench.evaluation.comparison import check_rank
from workbench.models.criteria import CRITERIA
from workbench.models.decisions import Cost, DecisionRule, Threshold
from workbench.project.document import Document


@dataclass(frozen=True)
class Deciding:
    cost: Annotated[
        list[str] | None,
        Option(
            metavar="TRUE:PREDICTED=COST",
            help="The cost of one kind of mistake; the others cost 1. Can be repeated.",
        ),
    ] = None
    reject: Annotated[
        float | None,
        Option(metavar="P", help="Give no answer where the likeliest class is below P."),
    ] = None
    threshold: Annotated[
        str | None,
        Option(metavar="CLASS=P", help="Answer CLASS wherever its probability reaches P."),
    ] = None
    rank: Annotated[
        str | None,
        Option(metavar="SCORE", help=f"What picks the best: {', '.join(CRITERIA)} or a plugin's."),
    ] = None

    def rule(self, document: Document, ranks: Collection[str] = CRITERIA) -> DecisionRule:
        """The document's rule, with whichever options were given."""
        classes = document.dataset.classes
        options: dict[str, Any] = {
            "costs": tuple(_parse_cost(text, classes) for text in self.cost) if self.cost else None,
            "reject": self.reject,
            "threshold": None if self.threshold is None else _parse_threshold(self.threshold),
            "rank": self.rank,
        }
        given = {name: value for name, value in options.items() if value is not None}
        check_rank(self.rank, ranks)
        DecisionRule(**given).check(classes)
        return replace(document.active_rule, **given)


def _parse_threshold(text: str) -> Threshold:
    name, _, number = text.rpartition("=")
    if not name or (probability := as_number(number)) is None:
        raise InputError(f"The threshold “{text}” is not of the form CLASS=P.")
    return Threshold(name, probability)


def _parse_cost(text: str, classes: tuple[str, ...]) -> Cost:
    pair, _, number = text.rpartition("=")
    # A class's name may itself hold a colon, so every colon is tried.
    splits = [(pair[:at], pair[at + 1 :]) for at, letter in enumerate(pair) if letter == ":"]
    try:
        true, predicted = max(splits, key=lambda names: sum(name in classes for name in names))
        return Cost(true, predicted, float(number))
    except ValueError:
        raise InputError(f"The cost “{text}” is not of the form TRUE:PREDICTED=COST.") from None

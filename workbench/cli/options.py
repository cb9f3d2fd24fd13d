"""Options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.cli.files import check_files
from workbench.data.errors import InputError
from workbench.models.decisions import Cost, DecisionRule
from workbench.project.document import Document

TableFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A table, a .pwb project, or - for standard input.")
]
TypedSpec = Annotated[
    str, typer.Option("--model", "-m", metavar="SPEC", help="ID or ID:name=value,name=value.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Give one JSON object.")]
OutputFile = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write the CSV, or the JSON, to a file or -."
    ),
]
NoPlugins = Annotated[bool, typer.Option("--no-plugins", help="Use built-in algorithms only.")]
Costs = Annotated[
    list[str] | None,
    typer.Option(
        "--cost",
        metavar="TRUE:PREDICTED=COST",
        help="The cost of one kind of mistake; the others cost 1. Can be repeated.",
    ),
]
Reject = Annotated[
    float | None,
    typer.Option(metavar="P", help="Give no answer where the likeliest class is below P."),
]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter. Typer sees its fields.

    The command's files are checked before it starts.
    """
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    flat = [parameter for name, parameter in own.items() if name not in groups]
    for group in groups.values():
        flat += inspect.signature(group).parameters.values()

    @functools.wraps(command)
    def run(**values: Any) -> None:
        check_files(values)
        for name, group in groups.items():
            values[name] = group(**{each.name: values.pop(each.name) for each in fields(group)})
        command(**values)

    keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in flat]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run


def decision_rule(
    costs: list[str] | None, reject: float | None, document: Document
) -> DecisionRule:
    """The document's rule, with whichever of `--cost` and `--reject` were given."""
    classes, rule = document.dataset.classes, document.active_rule
    given = DecisionRule(tuple(_parse_cost(text, classes) for text in costs or ()), reject or 0)
    given.check(classes)
    return DecisionRule(given.costs or rule.costs, rule.reject if reject is None else reject)


def _parse_cost(text: str, classes: tuple[str, ...]) -> Cost:
    pair, _, number = text.rpartition("=")
    # A class's name may itself hold a colon, so every colon is tried.
    splits = [(pair[:at], pair[at + 1 :]) for at, letter in enumerate(pair) if letter == ":"]
    try:
        true, predicted = max(splits, key=lambda names: sum(name in classes for name in names))
        return Cost(true, predicted, float(number))
    except ValueError:
        raise InputError(f"The cost “{text}” is not of the form TRUE:PREDICTED=COST.") from None

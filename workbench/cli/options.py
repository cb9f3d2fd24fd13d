"""Options that several commands share, each declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.cli.files import check_files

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

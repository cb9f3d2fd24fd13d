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
    Path, typer.Argument(metavar="FILE", help="A table, folder or project, or - for stdin.")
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
NoPlugins = Annotated[bool, typer.Option("--no-plugins", help="Use the built-in plugins only.")]


def wants_plugins(context: typer.Context, no_plugins: bool) -> bool:
    """`--no-plugins` may come before the command's name or after it."""
    return not (no_plugins or context.find_root().params.get("no_plugins"))


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter. Typer sees its fields.

    The command's files are checked before it starts.
    """
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    flat = {name: parameter for name, parameter in own.items() if name not in groups}
    for group in groups.values():
        flat |= inspect.signature(group).parameters

    @functools.wraps(command)
    def run(**values: Any) -> None:
        check_files(values)
        for name, group in groups.items():
            values[name] = group(**{each.name: values[each.name] for each in fields(group)})
        command(**{name: values[name] for name in own})

    keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in flat.values()]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in keywords}
    return run

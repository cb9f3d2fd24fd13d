"""`pattern-workbench algorithms`."""

from typing import Annotated, Any

import typer

from workbench.api.tables import Row, Table
from workbench.cli.options import AsJson, NoPlugins, wants_plugins
from workbench.cli.output import give_json, say, show_notices, show_table
from workbench.registry.catalog import AlgorithmInfo
from workbench.registry.discovery import discover, typed_catalog
from workbench.registry.parameters import ParameterInfo
from workbench.registry.scikit import describe_sklearn, with_sklearn
from workbench.registry.spec import AUTO, ModelSpec, file_of

_KINDS = {"int": "whole number", "float": "number", "bool": "true, false"}


def algorithms(
    context: typer.Context,
    algorithm: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="Show this one's help and parameters. sklearn lists scikit-learn's.",
        ),
    ] = None,
    as_json: AsJson = False,
    no_plugins: NoPlugins = False,
) -> None:
    """List the algorithms, or describe one."""
    third_party = wants_plugins(context, no_plugins)
    if algorithm and file_of(algorithm):
        catalog = typed_catalog([ModelSpec(algorithm)], third_party)
    else:
        catalog = discover(third_party=third_party)
    if algorithm == "sklearn":
        algorithm, chosen = None, list(describe_sklearn().values())
    else:
        chosen = [with_sklearn(catalog, [algorithm])[algorithm]] if algorithm else catalog.listed
    chosen.sort(key=lambda info: info.kind)
    if as_json:
        give_json({"algorithms": [*map(_describe, chosen)], "failures": catalog.failures}, None)
        return
    if algorithm:
        _show(chosen[0])
    else:
        rows = [Row([info.id, info.name, info.kind, info.plugin.distribution]) for info in chosen]
        show_table(Table(["Id", "Name", "Kind", "From"], rows))
    show_notices(f"{each.distribution} is not loaded: {each.error}" for each in catalog.failures)


def _describe(info: AlgorithmInfo) -> dict[str, Any]:
    return {
        "id": info.id,
        "kind": info.kind,
        "distribution": info.plugin.distribution,
        "name": info.name,
        "help": info.help,
        "parameters": info.all_parameters,
    }


def _show(info: AlgorithmInfo) -> None:
    def row(each: ParameterInfo) -> Row:
        values = ", ".join(map(str, each.choices)) or _KINDS.get(each.editor, "text")
        if each.search and info.kind == "classifier":
            values += f", {AUTO}"
        default = (each.unset or "from the data") if each.default is None else str(each.default)
        return Row([each.name, default, values, each.help])

    say(f"{info.id}: {info.name}, a {info.kind} from {info.plugin.distribution}", "bold")
    say(info.help)
    say()
    rows = [row(each) for each in info.all_parameters]
    show_table(Table(["Parameter", "Default", "Values", "Meaning"], rows))

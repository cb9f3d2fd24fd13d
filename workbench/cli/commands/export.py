"""`pattern-workbench export`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from workbench.cli.deciding import Deciding
from workbench.cli.options import TableFile, TypedSpec, with_option_groups
from workbench.cli.output import give_bytes, show_notices
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.errors import InputError
from workbench.data.notices import cautions, notices
from workbench.data.reading.files import STANDARD
from workbench.exports.work import Form, export_work, form_of


@with_option_groups
def export(
    file: TableFile,
    model: TypedSpec,
    reading: Reading,
    running: Running,
    deciding: Deciding,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="An .onnx, a .txt for the formula, or -."),
    ] = None,
    formula: Annotated[
        bool, Option("--formula", help="Give a linear model's formula. It needs no -o.")
    ] = False,
) -> None:
    """Write a classifier, with its whole pipeline, as ONNX or as a formula."""
    form = _form(output, formula)
    project, _ = reading.open(file)
    request = replace(running.request(project, model, "classifier"), rule=deciding.rule(project))
    found, data = running.result(export_work(request, form)), request.data
    assert data.target
    said = [notice.text for notice in (*cautions(data), *notices(data))]
    said = [f"The class is “{data.target.name}”.", *said, *found.notices, *found.cautions]
    show_notices(dict.fromkeys(said), stderr=True)
    give_bytes(found.content, output)


def _form(output: Path | None, wants_formula: bool) -> Form:
    if output and output != STANDARD:
        form = form_of(output)
        if wants_formula and form != "formula":
            raise InputError(f"A formula is text, and cannot be written to “{output.name}”.")
        return form
    if wants_formula:
        return "formula"
    if not output or sys.stdout.isatty():
        raise InputError("Name a file, as in -o model.onnx, or ask for the --formula.")
    return "onnx"

"""`pattern-workbench predict`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.deciding import Deciding
from workbench.cli.options import (
    AsJson,
    OutputFile,
    TypedSpec,
    with_option_groups,
)
from workbench.cli.output import give_csv, give_json, show_notices
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.notices import cautions, notices
from workbench.evaluation.predictions import prediction_work


@with_option_groups
def predict(
    train: Annotated[Path, typer.Argument(metavar="TRAIN", help="The table to learn from.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The rows to label.")],
    model: TypedSpec,
    reading: Reading,
    running: Running,
    deciding: Deciding,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Label new rows. Gives CSV: NEW's columns, the class, the probabilities and any oddity."""
    project, _ = reading.open(train)
    request = running.request(project, model)
    data = request.data
    request.training_rows()  # NEW cannot be read until it is known which column it may lack.
    rows = reading.load_like(new, data)
    request = replace(request, rule=deciding.rule(project))
    found = running.result(prediction_work(request, rows))
    sentences = [notice.text for notice in (*cautions(data), *notices(data))]
    sentences = list(dict.fromkeys([*sentences, *rows.notes, *found.notices]))
    if as_json:
        result = {
            "target": data.target and data.target.name,
            "classes": found.classes,
            "predicted": found.predicted,
            "probabilities": found.probabilities,
            "unusual": found.unusual and list(map(found.unusual.cell, range(len(rows)))),
            "notices": sentences,
        }
        give_json(result, output)
    else:
        give_csv(found.added_to(rows), output)
        named = [f"The class is “{data.target.name}”."] if data.target else []
        show_notices([*named, *sentences], stderr=True)

"""`pattern-workbench predict`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import (
    AsJson,
    Costs,
    Model,
    OutputFile,
    Reject,
    decision_rule,
    with_option_groups,
)
from workbench.cli.output import give_csv, give_json, show_notices
from workbench.cli.reading import Reading, saved_project
from workbench.cli.running import Running
from workbench.data.notices import notices
from workbench.evaluation.predictions import prediction_columns, prediction_work
from workbench.jobs.work import parts_of
from workbench.models.specs import checked_info
from workbench.registry.spec import ModelSpec


@with_option_groups
def predict(
    train: Annotated[Path, typer.Argument(metavar="TRAIN", help="The table to learn from.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The rows to label.")],
    model: Model,
    reading: Reading,
    running: Running,
    costs: Costs = None,
    reject: Reject = None,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Label new rows. Gives CSV: NEW's columns, the class and the probabilities."""
    spec = ModelSpec.parse(model)
    data = reading.load(train)
    rows = reading.load_like(new, data)
    catalog = running.catalog([spec])
    checked_info(spec, data, catalog)
    rule = decision_rule(costs, reject, data.classes, saved_project(train).rule)
    (found,) = parts_of(prediction_work(spec, data, rows, catalog, rule), running.run)
    sentences = [*(notice.text for notice in notices(data)), *rows.notes, *found.notices]
    sentences = list(dict.fromkeys(sentences))
    if as_json:
        result = {
            "classes": found.classes,
            "predicted": found.predicted,
            "probabilities": found.probabilities,
            "notices": sentences,
        }
        give_json(result, output)
    else:
        give_csv(prediction_columns(rows, found), output)
        show_notices(sentences, stderr=True)

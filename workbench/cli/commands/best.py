"""`pattern-workbench best`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from workbench.cli.deciding import Deciding
from workbench.cli.options import AsJson, OutputFile, TableFile, with_option_groups
from workbench.cli.output import give_csv, give_json, say, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.notices import notices
from workbench.data.reading.files import STANDARD
from workbench.evaluation.leaderboard import CAUTION, leaderboard_work
from workbench.reports.csv import as_columns


@with_option_groups
def best(
    file: TableFile,
    reading: Reading,
    running: Running,
    deciding: Deciding,
    model: Annotated[
        str, Option("--model", "-m", metavar="SPEC", help="The search, as in best:effort=quick.")
    ] = "best",
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Search algorithms and their parameters, and show the leaderboard."""
    project, _ = reading.open(file)
    request = replace(running.request(project, model, "classifier"), rule=deciding.rule(project))
    found = running.result(leaderboard_work(request))
    if as_json:
        give_json(found, output)
        return
    if output != STANDARD:
        show_table(found.table())
        say(found.summary, "bold")
        say(f"{CAUTION} “compare -m {model}” tests the search itself.", "dim")
    if output:
        give_csv(as_columns(found.table()), output)
    said = [*found.notices, *(notice.text for notice in notices(request.data))]
    show_notices(said, stderr=output == STANDARD)

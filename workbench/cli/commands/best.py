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
from workbench.evaluation.leaderboard import CAUTION, Leaderboard, leaderboard_work
from workbench.reports.csv import as_columns

# The search of a smaller table ends too soon for a first leaderboard to be of use.
_FEWEST_ROWS_FOR_A_FIRST = 2_000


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
    work, is_due = leaderboard_work(request), len(request.data) >= _FEWEST_ROWS_FOR_A_FIRST

    def show_first(so_far: Leaderboard) -> None:
        nonlocal is_due
        if is_due and so_far.is_broad:
            is_due = False
            show_table(so_far.table(), stderr=True)
            say("This is a first leaderboard, on few rows. The search goes on.", "dim", stderr=True)

    with running.scheduler() as scheduler:
        found = scheduler.wait(scheduler.start(work, on_part=show_first))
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

"""`pattern-workbench importance`."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from workbench.cli.options import AsJson, OutputFile, TableFile, TypedSpec, with_option_groups
from workbench.cli.output import give_csv, give_json, say, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.cli.running import Running, Splitting
from workbench.data.errors import InputError
from workbench.data.notices import notices
from workbench.data.reading.files import STANDARD
from workbench.evaluation.features.importance import Importance, importance_work
from workbench.jobs.task import Work
from workbench.pictures.probe import row_shares
from workbench.pictures.shares import Shares
from workbench.pictures.shown import pictured
from workbench.reports.csv import as_columns

_MOST_PRINTED = 40


@with_option_groups
def importance(
    file: TableFile,
    model: TypedSpec,
    reading: Reading,
    running: Running,
    splitting: Splitting,
    row: Annotated[
        int | None,
        Option(
            min=1, metavar="N", help="Give each column's share in the answer for row N instead."
        ),
    ] = None,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Rank the columns by what a classifier loses on held-out rows without each."""
    project, _ = reading.open(file)
    protocol, test = splitting.chosen(project, reading)
    request = running.request(project, model, None if row else "classifier")
    request = replace(request, protocol=protocol, test=test)
    data = request.data
    if row and row > len(data):
        raise InputError(f"There is no row {row:,}: {data.name} has {len(data):,}.")
    work: Work[Any] = (
        pictured(request).work(row_shares, row - 1) if row else importance_work(request)
    )
    result: Importance | Shares = running.result(work)
    if as_json:
        give_json(result, output)
        return
    if output != STANDARD:
        if isinstance(result, Importance):
            say(result.description)
            say()
        show_table(result.table(_MOST_PRINTED))
        if (more := len(result.features) - _MOST_PRINTED) > 0:
            say(f"-o and --json also give the other {more:,}.", "dim")
        say(result.summary, "bold")
    if output:
        give_csv(as_columns(result.table()), output)
    show_notices((notice.text for notice in notices(data)), stderr=output == STANDARD)

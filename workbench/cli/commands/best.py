"""`pattern-workbench best`."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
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
from workbench.jobs.pool import WorkerPool, core_count
from workbench.jobs.process import WorkerProcess
from workbench.jobs.task import Work
from workbench.reports.csv import as_columns

# The search of a smaller table ends too soon for a first leaderboard to be of use.
_FEWEST_ROWS_FOR_A_FIRST = 2_000
_MODULES = "workbench.evaluation.leaderboard", "sklearn.linear_model", "sklearn.ensemble"
# What follows is the leaders' fits to all the rows, which a second worker would only repeat.
_SHARED_UNTIL = 0.85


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
    with _early_workers(0 if running.debug else min(core_count(), 2)) as early:
        project, _ = reading.open(file)
        request = running.request(project, model, "classifier")
        work = leaderboard_work(request := replace(request, rule=deciding.rule(project)))
        found = _search(running, work, early, len(request.data) >= _FEWEST_ROWS_FOR_A_FIRST)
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


@contextmanager
def _early_workers(count: int) -> Iterator[list[WorkerPool]]:
    """Pools of one worker each, which imports scikit-learn while the table is being read."""
    with ExitStack() as stack:
        processes = [stack.enter_context(closing(WorkerProcess(0, _MODULES))) for _ in range(count)]
        pools = (WorkerPool(1, [each].pop) for each in processes)
        yield [stack.enter_context(closing(pool)) for pool in pools]


def _search(
    running: Running, work: Work[Leaderboard], early: list[WorkerPool], is_long: bool
) -> Leaderboard:
    """A long one runs in two workers, which divide its fits, and shows a first leaderboard."""
    is_due = is_long

    def follow(so_far: Leaderboard) -> None:
        nonlocal is_due
        if is_due and so_far.is_broad:
            is_due = False
            show_table(so_far.table(), stderr=True)
            say("This is a first leaderboard, on few rows. The search goes on.", "dim", stderr=True)
        if so_far.progress > _SHARED_UNTIL:
            for each in others:
                each.cancel()

    with running.scheduler() as scheduler:
        own, *spare = early if isinstance(scheduler.pool, WorkerPool) else [None]
        others = [scheduler.start(work, pool=pool) for pool in spare if is_long]
        return scheduler.wait(scheduler.start(work, pool=own, on_part=follow))

"""`pattern-workbench plugins ...`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from workbench.api.tables import Row, Table
from workbench.cli.options import AsJson, NoPlugins, wants_plugins
from workbench.cli.output import complain, give_json, progress, say, show_notices, show_table
from workbench.cli.running import Running
from workbench.jobs.output import Output, emit
from workbench.project.lessons import try_lesson
from workbench.registry import checking, installer, inventory, scaffold
from workbench.registry.discovery import discover

app = typer.Typer(
    help="Install, manage, check and start plugins.", no_args_is_help=True, rich_markup_mode=None
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The plugin's distribution.")]


@app.command("list")
def list_plugins(
    context: typer.Context, as_json: AsJson = False, no_plugins: NoPlugins = False
) -> None:
    """List the installed plugins, with their algorithms and state."""
    catalog = discover(third_party=wants_plugins(context, no_plugins))
    statuses = inventory.plugin_statuses(catalog)
    if as_json:
        give_json({"plugins": statuses}, None)
        return
    rows = [Row([s.distribution, s.version, s.state, ", ".join(s.offers)]) for s in statuses]
    show_table(Table(["Distribution", "Version", "State", "Offers"], rows))
    show_notices(failure.error for failure in catalog.failures)


@app.command()
def install(
    source: Annotated[
        str, typer.Argument(metavar="SPEC", help="A package name, wheel, folder or git URL.")
    ],
    editable: Annotated[
        bool, typer.Option("--editable", "-e", help="Use the folder's files where they are.")
    ] = False,
) -> None:
    """Install a plugin or a library of estimators. It runs with your rights, so trust it first."""
    _report_installed(installer.install(source, _show_pip, editable=editable))


@app.command()
def upgrade(name: Name) -> None:
    """Install a plugin's newest version, from where it came from."""
    _report_installed(installer.upgrade(name, _show_pip))


@app.command()
def remove(name: Name) -> None:
    """Remove a plugin, and the packages that only it needs."""
    say(f"Removed {installer.remove(name)}.")


@app.command()
def disable(name: Name) -> None:
    """Keep a plugin installed, but do not load it."""
    inventory.set_enabled(name, False)
    say(f"Disabled {name}.")


@app.command()
def enable(name: Name) -> None:
    """Load a disabled plugin again, and run its renderers if they were turned off."""
    inventory.set_enabled(name, True)
    say(f"Enabled {name}.")


@app.command()
def check(
    context: typer.Context,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A distribution, or the id of a part of one.")
    ],
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop a case that takes longer.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check that a plugin keeps the contract, on ordinary, tiny and degenerate data."""
    running = Running(context, time_limit=time_limit)
    with progress("Checking"):
        report = checking.check(name, running.time_limit or checking.CASE_LIMIT_S, try_lesson)
    results = (result for each in report.algorithms for result in each.results)
    for text in (text for result in results for text in result.tracebacks):
        emit(Output(name, text, is_traceback=True))
    if as_json:
        algorithms = [{**asdict(each), "passed": each.passed} for each in report.algorithms]
        summary = {"passed": report.passed, "algorithms": algorithms, "failures": report.failures}
        give_json(summary, None)
    else:
        _show_check(report)
    raise typer.Exit(0 if report.passed else 1)


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as mine.py or my-classifier.")],
) -> None:
    """Write a working plugin: the one file NAME.py, or else a package in the new folder NAME."""
    if name.lower().endswith(".py"):
        scaffold.new_file(Path(name))
        say(f"Wrote {name}. Next, either of:")
        say(f"  pattern-workbench {name}")
        say(f"  pattern-workbench compare TABLE -m {name}")
        return
    folder = scaffold.new_plugin(name, Path())
    say(f"Wrote the folder {folder}. Next:")
    say(f"  pattern-workbench plugins install --editable {folder}")
    say(f"  pattern-workbench plugins check {name}")


def _show_pip(line: str) -> None:
    say(line, "dim", stderr=True)


def _report_installed(name: str) -> None:
    statuses = inventory.plugin_statuses(discover())
    status = next(each for each in statuses if each.distribution == name)
    say(status.news)
    for failure in status.failures:
        complain(failure.error)


def _show_check(report: checking.CheckReport) -> None:
    for algorithm in report.algorithms:
        title = f"The {algorithm.kind} {algorithm.id}".removeprefix("The algorithm ")
        if algorithm.passed:
            count = len(algorithm.results)
            say(f"{title} passed all {count} cases." if count > 1 else f"{title} passed.", "green")
        else:
            say(f"{title} failed.", "bold red")
        for result in algorithm.results:
            for problem in result.problems:
                say(f"  {result.case}: {problem}")
            if result.refusal:
                say(f"  {result.case}: declined, which is allowed. {result.refusal}", "dim")
    for failure in report.failures:
        complain(failure.error)

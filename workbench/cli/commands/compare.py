"""`pattern-workbench compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from workbench.cli.deciding import Deciding
from workbench.cli.options import (
    AsJson,
    OutputFile,
    TableFile,
    with_option_groups,
)
from workbench.cli.output import (
    complain,
    give_bytes,
    give_csv,
    give_json,
    say,
    show_notices,
    show_table,
)
from workbench.cli.reading import Reading
from workbench.cli.running import Running, Splitting
from workbench.data.errors import InputError
from workbench.data.reading.files import STANDARD
from workbench.evaluation import comparison
from workbench.evaluation.declared_scores import criteria_in
from workbench.evaluation.features.importance import importance_work
from workbench.evaluation.measures import measures_for, score_table
from workbench.evaluation.review.findings import review
from workbench.jobs.errors import attempt
from workbench.jobs.scheduler import Scheduler
from workbench.models.criteria import CRITERIA
from workbench.models.request import FitRequest
from workbench.project.needs import missing_extensions
from workbench.project.titles import model_titles
from workbench.registry.spec import ModelSpec
from workbench.reports import tables
from workbench.reports.csv import as_columns
from workbench.reports.html import report_html
from workbench.reports.plain import as_plain
from workbench.reports.review import review_tables


@with_option_groups
def compare(
    file: TableFile,
    reading: Reading,
    running: Running,
    splitting: Splitting,
    deciding: Deciding,
    models: Annotated[
        list[str] | None,
        Option("--model", "-m", metavar="SPEC", help="ID or ID:name=value,… Can be repeated."),
    ] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Deal the folds N times.")] = None,
    details: Annotated[
        bool, Option("--details", help="Show every score, the folds and the confusion matrices.")
    ] = False,
    errors: Annotated[
        bool, Option("--errors", help="List the rows to check or to label. -o then writes these.")
    ] = False,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Score classifiers on the same splits, and say which is best."""
    typed = [ModelSpec.parse(model) for model in models or ()]
    project, _ = reading.open(file)
    data = project.training_data
    # A plain table has none of the plugins' scores, and so need not wait for them.
    is_plain = not (details or as_json or output or report or project.needs)
    is_whole = not is_plain or (deciding.rank or project.rule.ranks_by) not in CRITERIA
    catalog = running.catalog(typed=typed, saved=project.models, is_whole=is_whole)
    show_notices(missing_extensions(project, catalog), stderr=True)
    requests = [project.typed_request(spec, catalog) for spec in typed]
    requests = requests or [r for r in project.requests(catalog).values() if not r.is_clusterer]
    if not typed and any(entry.hidden for entry in project.models):
        show_notices(["The project’s hidden models are left out."], stderr=True)
    if not requests:
        raise InputError("Name at least one classifier, as in: -m lda -m knn:k=5")
    protocol, test_set = splitting.chosen(project, reading, repeats)
    rule = deciding.rule(project, criteria_in(catalog)).among(
        [*data.classes, *(test_set or data).classes]
    )
    requests = [replace(each, protocol=protocol, test=test_set, rule=rule) for each in requests]
    with running.scheduler() as scheduler:
        result = comparison.compare(requests, scheduler, saved=not models, on_first=_show_first)
        found = review(result, scheduler) if errors else None
        page = _report(result, requests, scheduler) if report else b""
    listed = review_tables(found) if found else {}
    if as_json:
        give_json(as_plain(result) | as_plain(found or {}), output)
    elif STANDARD in (output, report):
        show_notices(result.all_notices, stderr=True)
    else:
        say(tables.headline(data), "bold")
        _show(result, details)
        for sentence, table in listed.items():
            say()
            say(sentence, "bold")
            if table.rows:
                show_table(table)
    if output and not as_json:
        give_csv(as_columns(*listed.values() or [tables.full_score_table(result)]), output)
    if report:
        give_bytes(page, report)
    for failure in result.failures:
        complain(failure)
    if result.failures:
        raise typer.Exit(1)


def _report(
    result: comparison.Comparison, requests: list[FitRequest], scheduler: Scheduler
) -> bytes:
    """The models have the names that they have in the window."""
    titles = model_titles([each.spec for each in requests], result.request.catalog)
    named = [replace(model, name=title) for model, title in zip(result.models, titles, strict=True)]
    result = comparison.assemble(named, result.request)
    if result.verdict.best is None:
        return report_html(result)
    (task,) = scheduler.run([attempt(importance_work, requests[result.verdict.best])], "Weighing")
    return report_html(result, importance=task.outcome)


def _show_first(result: comparison.Comparison) -> None:
    say(result.description, stderr=True)
    show_table(result.table(), stderr=True)
    say(result.verdict.text, "bold", stderr=True)
    say("Now scoring all the rows. Ctrl+C stops.", "dim", stderr=True)


def _show(result: comparison.Comparison, details: bool) -> None:
    say(result.description)
    say()
    show_table(result.table())
    say(result.verdict.text, "bold")
    say(" ".join([result.verdict.method, *result.context]).strip(), "dim")
    if details:
        say()
        more = [
            each
            for each in measures_for(result.models, result.request.catalog, details)
            if each.is_detail
        ]
        show_table(score_table(result.models, more))
        confusions = tables.confusion_tables(result).values()
        extra = tables.recall_table(result), tables.fold_table(result), *confusions
        for table in filter(None, extra):
            show_table(table, titled=True)
    show_notices(result.all_notices)

"""`pattern-workbench compare`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from workbench.cli.files import STANDARD
from workbench.cli.options import (
    AsJson,
    Costs,
    OutputFile,
    Reject,
    TableFile,
    decision_rule,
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
from workbench.cli.reading import Reading, saved_project
from workbench.cli.running import Running
from workbench.data.errors import InputError
from workbench.evaluation import comparison
from workbench.evaluation import measures as tables
from workbench.pictures.axes import Axes
from workbench.project.document import Document
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec
from workbench.reports.html import report_html
from workbench.reports.tables import headline


@with_option_groups
def compare(
    file: TableFile,
    reading: Reading,
    running: Running,
    models: Annotated[
        list[str] | None,
        Option("--model", "-m", metavar="SPEC", help="ID or ID:name=value,… Can be repeated."),
    ] = None,
    folds: Annotated[
        str | None, Option(metavar="N|loo", help="Cross-validate. The default is 10 folds.")
    ] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Deal the folds N times.")] = None,
    holdout: Annotated[
        float | None, Option(metavar="SHARE", help="Test on this share of the rows.")
    ] = None,
    test: Annotated[Path | None, Option(metavar="FILE", help="Test on another table.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The seed of the splits.")] = None,
    costs: Costs = None,
    reject: Reject = None,
    details: Annotated[
        bool, Option("--details", help="Show every score, the folds and the confusion matrices.")
    ] = False,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Score classifiers on the same splits, and say which is best."""
    project = saved_project(file)
    specs = [ModelSpec.parse(model) for model in models or ()]
    catalog = running.catalog(specs or [entry.spec for entry in project.models])
    specs = specs or _classifiers(project, catalog)
    protocol = comparison.choose_protocol(
        project.protocol if reading.dataset else project.active_protocol,
        folds,
        repeats,
        holdout,
        test is not None,
        seed,
    )
    data = reading.load(file)
    if not models and not reading.features:
        specs = [project.axes.get(data.key, Axes()).training_spec(spec) for spec in specs]
    test_set = project.find_dataset(protocol.test_key) if protocol.kind == "test" else None
    test_set = reading.load_like(test, data) if test else test_set
    rule = decision_rule(costs, reject, data.classes, project.rule)
    result = comparison.compare(
        specs, data, catalog, protocol, test_set, rule, running.run, saved=not models
    )
    if as_json:
        give_json(result, output)
    elif STANDARD in (output, report):
        show_notices(result.all_notices, stderr=True)
    else:
        say(headline(data), "bold")
        _show(result, details)
    if output and not as_json:
        give_csv(tables.score_columns(result.models), output)
    if report:
        give_bytes(report_html(result, data).encode(), report)
    for failure in result.failures:
        complain(failure)
    if result.failures:
        raise typer.Exit(1)


def _classifiers(project: Document, catalog: Catalog) -> list[ModelSpec]:
    clusterers = {info.id for info in catalog.algorithms.values() if info.kind == "clusterer"}
    specs = [entry.spec for entry in project.models if entry.spec.algorithm not in clusterers]
    if not specs:
        raise InputError("Name at least one classifier, as in: -m lda -m knn:k=5")
    return specs


def _show(result: comparison.Comparison, details: bool) -> None:
    say(result.description)
    say()
    measures = tables.measures_for(result.models, details=False)
    show_table(tables.score_table(result.models, measures), bold_row=result.verdict.best)
    say(result.verdict.text, "bold")
    say(" ".join([result.verdict.method, *result.context]).strip(), "dim")
    if details:
        say()
        more = [each for each in tables.measures_for(result.models, details) if each.is_detail]
        show_table(tables.score_table(result.models, more))
        if result.protocol.kind == "folds" and result.verdict.best is not None:
            show_table(tables.fold_table(result.models))
        for model in result.models:
            if model.confusion and model.tested:
                say(f"{model.name}: true classes by row, answers by column", "bold")
                show_table(tables.count_table("", result.classes, result.classes, model.confusion))
    show_notices(result.all_notices)

"""`pattern-workbench compare`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from workbench.cli.options import (
    AsJson,
    Costs,
    Output,
    Reject,
    TableFile,
    decision_rule,
    with_option_groups,
)
from workbench.cli.output import complain, give_json, say, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.errors import InputError
from workbench.data.writing import save_csv
from workbench.engine.decisions import DecisionRule
from workbench.engine.evaluation import comparison, tables
from workbench.engine.evaluation.overview import headline
from workbench.engine.evaluation.protocol import Protocol
from workbench.engine.spec import ModelSpec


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
    output: Output = None,
) -> None:
    """Score classifiers on the same splits, and say which is best."""
    specs = [ModelSpec.parse(model) for model in models or ()]
    if not specs:
        raise InputError("Name at least one model, as in: -m lda -m knn:k=5")
    protocol = comparison.choose_protocol(Protocol(), folds, repeats, holdout, bool(test), seed)
    data = reading.load(file)
    test_set = reading.load_like(test, data) if test else None
    rule = decision_rule(costs, reject, data.classes, DecisionRule())
    catalog = running.catalog(specs)
    result = comparison.compare(specs, data, catalog, protocol, test_set, rule, running.run)
    if as_json:
        give_json(result, output)
    else:
        say(headline(data), "bold")
        _show(result, details)
        if output:
            save_csv(tables.score_columns(result.models), output)
    for failure in result.failures:
        complain(failure)
    if result.failures:
        raise typer.Exit(1)


def _show(result: comparison.Comparison, details: bool) -> None:
    say(result.description)
    say()
    measures = tables.measures_for(result.models, details)
    show_table(tables.score_table(result.models, measures), bold_row=result.verdict.best)
    say(result.verdict.text, "bold")
    say(" ".join([result.verdict.method, *result.context]).strip(), "dim")
    if details:
        say()
        if result.plan.count > 1 and result.protocol.kind == "folds":
            show_table(tables.fold_table(result.models))
        for model in result.models:
            if model.confusion and model.tested:
                say(f"{model.name}: true classes by row, answers by column", "bold")
                show_table(tables.count_table("", result.classes, result.classes, model.confusion))
    show_notices(result.all_notices)

"""`pattern-workbench cluster`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from workbench.cli.options import AsJson, OutputFile, TableFile, TypedSpec, with_option_groups
from workbench.cli.output import give_bytes, give_csv, give_json, say, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.edits import choose_class
from workbench.data.errors import InputError
from workbench.data.notices import Notice, Remedy, notices
from workbench.data.reading.files import STANDARD
from workbench.evaluation.clusters.profiles import ProfiledClustering, profile
from workbench.evaluation.clusters.stability import stability_work
from workbench.evaluation.predictions import cluster_and_label
from workbench.reports import tables
from workbench.reports.clusters import profile_table
from workbench.reports.html import clusters_html
from workbench.reports.plain import as_plain


@with_option_groups
def cluster(
    file: TableFile,
    model: TypedSpec,
    reading: Reading,
    running: Running,
    stability: Annotated[
        bool, Option("--stability", help="Refit to resamples, and say which clusters survive.")
    ] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write an HTML report, with the stability.")
    ] = None,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Find groups. Gives CSV: FILE's columns, the cluster, the memberships and its name."""
    request = running.request(reading.open(file)[0], model, "clusterer")
    data, is_saved = request.data, output not in (None, STANDARD)
    if report == STANDARD and not is_saved:
        raise InputError("The report and the rows cannot both go to the output. Add -o FILE.")
    with running.scheduler() as scheduler:
        found, labelled = scheduler.wait(scheduler.start(request.work(cluster_and_label)))
        result = profile(request, found)
        if stability or report:
            task = scheduler.start(stability_work(request, found), "Resampling")
            result = result.with_stability(scheduler.wait(task))
    said = notices(data)
    if data.target:
        held = (
            f"“{data.target.name}” is the class, so the clusters are compared with it and not "
            "found from it."
        )
        said.append(
            Notice(
                held, Remedy("Make it a feature", partial(choose_class, name=None), '--target ""')
            )
        )
    if report:  # Its reader has no use for flags.
        plain = *(each.sentence for each in said), *found.notices
        give_bytes(clusters_html(replace(result, notices=plain), request), report)
    result = replace(result, notices=(*(each.text for each in said), *found.notices))
    if as_json:
        give_json({"target": data.target and data.target.name, **as_plain(result)}, output)
        return
    give_csv(labelled.added_to(data), output)
    if is_saved and report != STANDARD:
        _show(result, stability or bool(report))
        show_notices(result.notices)
    else:
        show_notices([*([result.verdict] if stability else []), *result.notices], stderr=True)


def _show(found: ProfiledClustering, with_stability: bool) -> None:
    say(found.verdict, "bold")
    for number, each in enumerate(found.profiles):
        say(f"{number}: {each.description}")
    say()
    show_table(profile_table(found, with_stability))
    if agreement := tables.agreement_table(found.spec, found):
        show_table(agreement)
    show_table(tables.clusterer_table({found.spec: found}, details=True))

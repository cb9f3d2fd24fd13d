"""`pattern-workbench cluster`."""

from dataclasses import replace

from workbench.cli.options import AsJson, OutputFile, TableFile, TypedSpec, with_option_groups
from workbench.cli.output import give_csv, give_json, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.notices import notices
from workbench.data.reading.files import STANDARD
from workbench.evaluation.predictions import cluster_and_label
from workbench.reports import tables
from workbench.reports.plain import as_plain


@with_option_groups
def cluster(
    file: TableFile,
    model: TypedSpec,
    reading: Reading,
    running: Running,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Find groups. Gives CSV: FILE's columns, the cluster and the memberships."""
    request = running.request(reading.open(file)[0], model, "clusterer")
    data, (found, labelled) = request.data, running.result(request.work(cluster_and_label))
    sentences = [notice.text for notice in notices(data)]
    if data.target:
        sentences.append(
            f"“{data.target.name}” is the class, so the clusters are compared with it and not "
            'found from it. To make it a feature, add --target ""'
        )
    found = replace(found, notices=(*sentences, *found.notices))
    if as_json:
        give_json({"target": data.target and data.target.name, **as_plain(found)}, output)
        return
    give_csv(labelled.added_to(data), output)
    if saved := output not in (None, STANDARD):
        show_table(tables.centre_table(found), titled=True)
        if agreement := tables.agreement_table(found.spec, found):
            show_table(agreement)
        show_table(tables.clusterer_table({found.spec: found}, details=True))
    show_notices(found.notices, stderr=not saved)

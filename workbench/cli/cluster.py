"""`pattern-workbench cluster`."""

from dataclasses import replace

from workbench.cli.files import STANDARD
from workbench.cli.options import AsJson, Model, OutputFile, TableFile, with_option_groups
from workbench.cli.output import give_csv, give_json, say, show_notices, show_table
from workbench.cli.reading import Reading
from workbench.cli.running import Running
from workbench.data.notices import notices
from workbench.evaluation.clusters import Clustering, clustering_work, stat_heading
from workbench.evaluation.measures import TextTable, count_table, figure
from workbench.evaluation.predictions import cluster_columns
from workbench.jobs.work import parts_of
from workbench.models.specs import checked_info
from workbench.registry.spec import ModelSpec


@with_option_groups
def cluster(
    file: TableFile,
    model: Model,
    reading: Reading,
    running: Running,
    as_json: AsJson = False,
    output: OutputFile = None,
) -> None:
    """Find groups. Gives CSV: FILE's columns, the cluster and the memberships."""
    spec = ModelSpec.parse(model)
    data = reading.load(file)
    catalog = running.catalog([spec])
    checked_info(spec, data, catalog, "clusterer")
    (found,) = parts_of(clustering_work(spec, data, catalog, not as_json), running.run)
    found = replace(found, notices=(*(notice.text for notice in notices(data)), *found.notices))
    if as_json:
        give_json(found, output)
        return
    give_csv(cluster_columns(data, found), output)
    if saved := output not in (None, STANDARD):
        _show(found)
    show_notices(found.notices, stderr=not saved)


def _show(found: Clustering) -> None:
    names = [str(number) for number in range(len(found.sizes))]
    rows = [
        [name, f"{size:,}", *map(figure, centre)]
        for name, size, centre in zip(names, found.sizes, found.centres, strict=True)
    ]
    say(f"{found.spec}: sizes and centres", "bold")
    show_table(TextTable(["Cluster", "Rows", *found.features], rows))
    if found.by_class is not None:
        show_table(count_table("Cluster", names, found.classes, found.by_class.tolist()))
    stats = [[stat_heading(name), figure(value)] for name, value in found.stats.items()]
    show_table(TextTable(["Figure", "Value"], stats))

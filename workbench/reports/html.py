"""A comparison or a clustering as one HTML file that needs no other file, network or script."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version

from workbench.api.tables import Heading, Row, Table
from workbench.data.notices import notices
from workbench.data.styles import NO_CLASS_COLOUR, cluster_style
from workbench.evaluation.clusters.profiles import ProfiledClustering
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.features.importance import Importance
from workbench.evaluation.measures import measures_for, score_table
from workbench.models.request import FitRequest
from workbench.registry.catalog import OWN_DISTRIBUTION
from workbench.registry.spec import ModelSpec
from workbench.reports import charts, clusters, rankings, tables
from workbench.reports.conclusion import Conclusion
from workbench.reports.svg import ChartPainter, valid_xml

_MOST_CLASSES, _PAGE_COLUMNS = 40, 10


def report_html(
    result: Comparison,
    regions: bytes = b"",
    importance: Importance | Exception | None = None,
    preferred: int | None = None,
    scores: Table | None = None,
) -> bytes:
    """`regions` is a PNG of the panes. `importance` is the subject's, or why there is none.

    `scores` takes the place of the result's own table.
    """
    specs = [
        Row([model.name, model.spec, str(ModelSpec.parse(model.spec).params.get("seed", 0)), p])
        for model, p in zip(result.models, result.verdict.p_values, strict=True)
    ]
    # The time of a fit would make two reports of one result differ.
    more = [
        m
        for m in measures_for(result.models, result.request.catalog, True)
        if m.is_detail and m.path != "fit_seconds"
    ]
    # The reader has no use for the options that would undo a notice.
    plain = {each.text: each.sentence for each in notices(result.request.data)}
    return page_html(
        "report",
        f"Predicting “{result.target}” in {result.request.data.name}",
        result=result,
        data=result.request.data,
        best=Conclusion.of(
            result, None if isinstance(importance, Exception) else importance, preferred
        ),
        no_importance=importance if isinstance(importance, Exception) else "",
        notices=[plain.get(text, text) for text in result.all_notices],
        scores=scores or result.table(),
        more_scores=score_table(result.models, more),
        errors=charts.error_chart(result),
        folds=tables.fold_table(result),
        regions=b64encode(regions).decode(),
        curves=rankings.ranking_curves(result, result.positive),
        specs=Table(["Model", "Spec", "Seed", Heading("p against the best", "", "{:.2g}")], specs),
        most_classes=_MOST_CLASSES,
        in_parts=_in_parts,
    )


def _in_parts(table: Table) -> Iterator[Table]:
    """A wide table as several that fit a page, each led by its first column."""
    for start in range(1, len(table.columns), _PAGE_COLUMNS):
        own = slice(start, start + _PAGE_COLUMNS)
        rows = [replace(row, cells=[row.cells[0], *row.cells[own]]) for row in table.rows]
        yield Table([table.columns[0], *table.columns[own]], rows, table.title)


def clusters_html(found: ProfiledClustering, request: FitRequest, picture: bytes = b"") -> bytes:
    """`picture` is a PNG of the model's pane. Without one, the rows are plotted on two features."""
    profiles = clusters.profile_table(found)
    return page_html(
        "clusters",
        f"Clusters in {request.data.name}",
        found=found,
        data=request.data,
        traits=clusters.trait_table(found),
        profiles=profiles,
        tints=clusters.profile_tints(found, profiles),
        colour=lambda group: cluster_style(group).colour if group >= 0 else NO_CLASS_COLOUR,
        picture=b64encode(picture).decode(),
        scatter=clusters.cluster_chart(found, request.data),
        agreement=tables.agreement_table(found.spec, found),
        method=request.info.help or request.info.name,
        stability=clusters.STABILITY.help,
    )


def page_html(template: str, title: str, **values: object) -> bytes:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader(__package__, "")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    page = pages.get_template(f"{template}.html.in").render(
        title=title,
        version=version(OWN_DISTRIBUTION),
        tables=tables,
        painter=ChartPainter,
        **values,
    )
    return valid_xml(f"{page}\n").encode()

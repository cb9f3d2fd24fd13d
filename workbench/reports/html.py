"""A comparison or a clustering as one HTML file that needs no other file, network or script."""

from base64 import b64encode
from importlib.metadata import version

from workbench.api.tables import Heading, Row, Table
from workbench.data.styles import NO_CLASS_COLOUR, cluster_style
from workbench.evaluation.clusters.profiles import ProfiledClustering
from workbench.evaluation.comparison import Comparison
from workbench.models.request import FitRequest
from workbench.registry.catalog import OWN_DISTRIBUTION
from workbench.registry.spec import ModelSpec
from workbench.reports import charts, clusters, rankings, tables
from workbench.reports.svg import ChartPainter, valid_xml

_MOST_CLASSES = 40


def report_html(result: Comparison, regions: bytes = b"") -> bytes:
    """`regions` is a PNG of the panes."""
    specs = [
        Row([model.name, model.spec, str(ModelSpec.parse(model.spec).params.get("seed", 0)), p])
        for model, p in zip(result.models, result.verdict.p_values, strict=True)
    ]
    return _page(
        "report",
        f"Classifiers compared on {result.request.data.name}",
        result=result,
        data=result.request.data,
        errors=charts.error_chart(result),
        folds=tables.fold_table(result),
        regions=b64encode(regions).decode(),
        curves=rankings.ranking_curves(result, result.positive),
        specs=Table(["Model", "Spec", "Seed", Heading("p against the best", "", "{:.2g}")], specs),
        most_classes=_MOST_CLASSES,
    )


def clusters_html(found: ProfiledClustering, request: FitRequest, picture: bytes = b"") -> bytes:
    """`picture` is a PNG of the model's pane. Without one, the rows are plotted on two features."""
    profiles = clusters.profile_table(found)
    return _page(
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


def _page(template: str, title: str, **values: object) -> bytes:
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

"""A comparison as one HTML file that needs no other file, network or script."""

from base64 import b64encode
from importlib.metadata import version
from importlib.resources import files

from workbench.api.tables import Heading, Row, Table
from workbench.evaluation.comparison import Comparison
from workbench.registry.catalog import OWN_DISTRIBUTION
from workbench.registry.spec import ModelSpec
from workbench.reports import charts, rankings, tables
from workbench.reports.svg import ChartPainter, valid_xml

_MOST_CLASSES = 40


def report_html(result: Comparison, regions: bytes = b"") -> bytes:
    """`regions` is a PNG of the panes."""
    from jinja2 import StrictUndefined, Template

    specs = [
        Row([model.name, model.spec, str(ModelSpec.parse(model.spec).params.get("seed", 0)), p])
        for model, p in zip(result.models, result.verdict.p_values, strict=True)
    ]
    source = files(__package__).joinpath("report.html.in").read_text("utf-8")
    page = Template(source, autoescape=True, trim_blocks=True, undefined=StrictUndefined).render(
        result=result,
        data=result.request.data,
        errors=charts.error_chart(result),
        folds=tables.fold_table(result),
        regions=b64encode(regions).decode(),
        curves=rankings.ranking_curves(result, result.positive),
        specs=Table(["Model", "Spec", "Seed", Heading("p against the best", "", "{:.2g}")], specs),
        most_classes=_MOST_CLASSES,
        version=version(OWN_DISTRIBUTION),
        tables=tables,
        painter=ChartPainter,
    )
    return valid_xml(f"{page}\n").encode()

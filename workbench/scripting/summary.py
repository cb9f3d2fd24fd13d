"""A model's summary as scripts get it."""

from functools import partial
from html import escape

from workbench.api.arrays import Floats
from workbench.api.charts import Chart
from workbench.api.notebooks import notebook_html
from workbench.api.summaries import Part
from workbench.api.tables import Table
from workbench.data.describing.names import name_column
from workbench.data.errors import InputError
from workbench.data.styles import cluster_style
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.pictures.shown import ShownModel
from workbench.pictures.summary.pages import focus_at, own_pages, with_common_pages
from workbench.pictures.summary.parts import named_part
from workbench.reports.svg import ChartPainter

_CHART_SIZE = 460, 320


class Summary(dict[str, list[Part]]):
    """Each section's parts, by title. It prints its words and tables, and Jupyter adds charts."""

    def __str__(self) -> str:
        blocks = []
        for title, parts in self.items():
            blocks.append(f"{title}\n{'=' * len(title)}")
            for part in (part for part in parts if isinstance(part, str | Table)):
                blocks.append(part if isinstance(part, str) else f"{part.title}\n{part}".lstrip())
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        markup = []
        for title, parts in self.items():
            words = [part for part in parts if isinstance(part, str | Table)]
            charts = [part for part in parts if isinstance(part, Chart)]
            markup += [f"<h4 class='tex2jax_ignore'>{escape(title)}</h4>", notebook_html(words)]
            markup += [ChartPainter(chart, *_CHART_SIZE).svg() for chart in charts]
        return "".join(markup)


def summarise(model: FittedModel, point: Floats | None) -> Summary:
    """`point` holds one encoded row."""
    if point is not None and len(point) != 1:
        raise InputError(f"A summary is taken at one row, not {len(point):,}.")

    def name(group: int) -> str:
        return f"Cluster {group}" if model.is_clusterer else model.data.classes[group]

    def colour(group: int) -> str:
        return (cluster_style(group) if model.is_clusterer else model.data.styles[group]).colour

    own = own_pages(model, partial(focus_at, model, point, name_column(model.data)))
    pages = with_common_pages(own, ShownModel(model, DecisionRule()), point)
    return Summary(
        (title, [named_part(part, model.is_clusterer, name, colour) for part in parts()])
        for title, parts in pages.items()
    )

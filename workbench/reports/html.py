"""A comparison as one HTML file that needs no other file, network or script."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from pathlib import Path

from workbench.data.dataset import Dataset
from workbench.data.writing import replacing, valid_xml
from workbench.evaluation import measures as tables
from workbench.evaluation import rankings
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.measures import TextTable
from workbench.evaluation.scores import ModelScore, PooledAnswers
from workbench.registry.catalog import OWN_DISTRIBUTION
from workbench.registry.spec import ModelSpec
from workbench.reports import tables as overview
from workbench.reports.svg import error_chart, line_chart

_MOST_FOLDS = 100
_MOST_CLASSES = 40
_HEAD = """<!doctype html><html lang="en-GB"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem } h2 { font-size: 1.15rem; margin-top: 2.2rem }
.verdict { font-size: 1.15rem; border-left: 4px solid #0072b2; padding-left: .8rem }
.quiet, figcaption { color: #7c838c } figure { margin: 0; max-width: 100% }
.row { display: flex; flex-wrap: wrap; gap: 1.5rem 2.5rem; align-items: start }
.wide { overflow-x: auto; margin: .6rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #8884 }
td { white-space: nowrap } tr > :first-child { text-align: left; padding-left: 0 }
img, svg { max-width: 100%; height: auto }
svg text { fill: currentColor; font-size: 12px } .grid { stroke: #8884 }
</style>"""


@dataclass(frozen=True)
class Figure:
    caption: str
    png: bytes


def save_report(
    path: Path, result: Comparison, data: Dataset, figures: Sequence[Figure] = ()
) -> None:
    page = report_html(result, data, figures)
    with replacing(path) as file:
        file.write(page.encode())


def report_html(result: Comparison, data: Dataset, figures: Sequence[Figure] = ()) -> str:
    title = f"Classifiers compared on {data.name}"
    measures = tables.measures_for(result.models, details=True)
    body = [
        _tag("h1", title),
        _tag("p", result.verdict.text, "verdict"),
        _tag("p", " ".join([f"{result.description}.", result.verdict.method]), "quiet"),
        _table(tables.score_table(result.models, measures)),
        _list([*result.context, *result.failures, *result.all_notices]),
        *_section("Errors", _errors(result)),
        *_section("Regions", (_picture(figure) for figure in figures)),
        *_section("Curves", _curves(result)),
        *_section("Confusion: true classes by row, answers by column", _confusions(result)),
        *_section("Data", _data(data)),
        *_section("Protocol", _protocol(result)),
        _tag("p", f"Made with Pattern Workbench {version(OWN_DISTRIBUTION)}.", "quiet"),
    ]
    page = [_HEAD, _tag("title", title), "</head><body>", *body, "</body></html>\n"]
    return valid_xml("\n".join(page))


def _tag(name: str, text: str, style: str = "") -> str:
    return f"<{name}{style and f' class={style}'}>{escape(text)}</{name}>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _table(table: TextTable) -> str:
    head = "".join(_tag("th", heading) for heading in table.headings)
    rows = "".join(f"<tr>{''.join(_tag('td', cell) for cell in row)}</tr>" for row in table.rows)
    return f'<div class="wide"><table><tr>{head}</tr>{rows}</table></div>'


def _figure(caption: str, html: str) -> str:
    return f"<figure>{_tag('figcaption', caption)}{html}</figure>"


def _section(heading: str, parts: Iterable[str]) -> list[str]:
    html = "".join(parts)
    return [_tag("h2", heading), f'<div class="row">{html}</div>'] if html else []


def _picture(figure: Figure) -> str:
    source = f"data:image/png;base64,{b64encode(figure.png).decode()}"
    return _figure(figure.caption, f'<img alt="{escape(figure.caption)}" src="{source}">')


def _errors(result: Comparison) -> Iterator[str]:
    if any(model.interval for model in result.models):
        caption = "Dots: test error, with its 95% interval. Rings: training error."
        yield _figure(caption, error_chart(result))
        if result.protocol.kind == "folds" and result.plan.count <= _MOST_FOLDS:
            yield _figure("Test error by fold", _table(tables.fold_table(result.models)))


def _curves(result: Comparison) -> Iterator[str]:
    positive = 1 if len(result.classes) == 2 else None
    about = "mean of the classes" if positive is None else f"finding “{result.classes[1]}”"

    def chart(
        caption: str, x: str, y: str, of: Callable[[PooledAnswers], rankings.Curve | None]
    ) -> str:
        lines = [
            (place, model.name, line)
            for place, model in enumerate(result.models)
            if model.pooled and (line := of(model.pooled))
        ]
        return _figure(caption, line_chart(lines, x, y)) if lines else ""

    yield chart(
        f"ROC, {about}",
        "False positive rate",
        "True positive rate",
        lambda pooled: rankings.roc_line(pooled, positive),
    )
    yield chart(
        f"Precision and recall, {about}",
        "Recall",
        "Precision",
        lambda pooled: rankings.precision_recall_line(pooled, positive),
    )
    yield chart(
        "Error against rejection",
        "Rows rejected",
        "Error on the rest",
        lambda pooled: rankings.rejection_line(pooled, result.rule, result.classes),
    )


def _confusions(result: Comparison) -> Iterator[str]:
    if len(result.classes) > _MOST_CLASSES:
        yield _tag("p", f"The matrices are left out above {_MOST_CLASSES} classes.", "quiet")
        return
    for model in result.models:
        if model.confusion and model.tested:
            counts = tables.count_table("", result.classes, result.classes, model.confusion)
            yield _figure(model.name, _table(counts))


def _data(data: Dataset) -> Iterator[str]:
    caption = f"{overview.headline(data)}. {data.credit}"
    yield _figure(caption, _table(overview.column_table(data)))
    yield _figure("Classes", _table(overview.class_table(data)))


def _protocol(result: Comparison) -> Iterator[str]:
    facts = [f"{result.description}. Every model gets the same splits."]
    if result.protocol.kind in ("folds", "holdout"):
        facts.append(f"The seed of the splits is {result.protocol.seed}.")
    facts.append("Imputing, scaling and tuning see training rows only.")
    facts += [
        f"Answering “{each.predicted}” for a true “{each.true}” costs {each.cost:g}."
        for each in result.rule.costs
    ]
    if reject := result.rule.reject:
        facts.append(f"A row is rejected if its likeliest class is below {reject:g}.")
    yield _list(facts)

    def row(model: ModelScore, p: float | None) -> list[str]:
        seed = ModelSpec.parse(model.spec).params.get("seed", 0)
        return [model.name, model.spec, str(seed), tables.NOTHING if p is None else f"{p:.2g}"]

    rows = list(map(row, result.models, result.verdict.p_values))
    yield _table(TextTable(["Model", "Spec", "Seed", "p against the best"], rows))

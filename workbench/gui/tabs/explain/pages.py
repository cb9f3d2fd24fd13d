"""What the Explain tab says of a model, from what its worker found."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.api.tables import Table
from workbench.data.describing.names import name_column
from workbench.gui.canvas.scene import group_name, group_style
from workbench.gui.tabs.explain.steps import Page
from workbench.gui.widgets.theme import theme
from workbench.models.clusters.names import numbered
from workbench.pictures.calculation import Section
from workbench.pictures.probe import Probe, ProbeResult
from workbench.pictures.scatter import Scatter
from workbench.pictures.shares import Shares

INVITATION = "Click on the canvas with the probe (Q), or type a position or a row above."
SHARES = "Each column's share"
_MOST_SHARES = 8


def page_of(
    title: str, found: ProbeResult, scatter: Scatter, note: str, clusters: Sequence[str] = ()
) -> Page:
    """`scatter` has the model's classes, and `clusters` are its clusters' names."""
    boundary = [Section("Boundary", "\n".join(found.boundary))] if found.boundary else []
    if found.winner is None:
        return Page(title, note=INVITATION, sections=boundary)
    name = partial(group_name, scatter, is_cluster=found.is_clusterer, names=clusters)
    has_answer = found.winner >= 0 or found.is_clusterer
    heading = f"{title} says {name(found.winner)}" if has_answer else f"{title} gives no answer"
    steps = []
    for number, step in enumerate(found.steps, 1):
        columns, rows = step.table.columns, step.table.rows
        if any(row.group is not None for row in rows):
            columns = ["Cluster" if found.is_clusterer else "Class", *columns]
            rows = [
                replace(r, cells=["" if r.group is None else name(r.group), *r.cells]) for r in rows
            ]
        label = f"{number}. {step.title}" if len(found.steps) > 1 else step.title
        table = Table(columns, rows, f"{heading}: {step.title}")
        steps.append(replace(step, title=label, table=table))
    styles = partial(group_style, scatter, is_cluster=found.is_clusterer)
    if steps and theme().is_enlarged:  # The steps before it would push the result out of sight.
        steps = [replace(steps[-1], title=found.steps[-1].title), *steps[:-1]]
    sections = [*steps, *boundary]
    return Page(heading, found.reason, note, sections, found.winner, styles, clusters=clusters)


def with_shares(page: Page, shares: Shares | Exception | None, last: Page, first: bool) -> Page:
    """Until they arrive, those of the `last` page keep their place. A refusal goes last."""
    if page.winner is None or not page.sections:
        return page
    if isinstance(shares, Shares):
        names = dict(zip(numbered(len(page.clusters)), page.clusters, strict=True))
        shares = replace(shares, answer=names.get(shares.answer, shares.answer))
        own = [Section(SHARES, shares.summary, shares.table(_MOST_SHARES))]
    elif shares:
        own = [Section(SHARES, str(shares))]
    else:
        own = [each for each in last.sections if each.title == SHARES] or [Section(SHARES, "…")]
    were_last = not shares and [each.title for each in last.sections[-1:]] == [SHARES]
    first = first and not isinstance(shares, Exception) and not were_last
    sections = [*own, *page.sections] if first else [*page.sections, *own]
    return replace(page, sections=sections, waiting="" if shares else SHARES)


def describe(probe: Probe | None, scatter: Scatter) -> str:
    """What the probe stands for, where its fields do not say it all."""
    if not probe or probe.row is None:
        return "" if scatter.shows_all else "The columns that are not shown have typical values."
    data = scatter.data
    ids = name_column(data)
    row = f"Row {probe.row + 1:,}" + (f" ({ids.name} {ids.text(probe.row)})" if ids else "")
    if probe.is_moved:
        return f"{row}, moved to the probe. Its other values stay."
    actual = data.target and not data.answered_by and data.target.text(probe.row)
    return f"{row} is of class {actual}." if actual else f"{row}."

"""Clusters' profiles as tables and a chart."""

from dataclasses import replace

import numpy as np

from workbench.api.charts import Axis, Chart, Series
from workbench.api.tables import Cell, Heading, Row, Table
from workbench.data.dataset import Dataset
from workbench.data.styles import COLOURS, FIRST_CLUSTER_STYLE
from workbench.evaluation.clusters.profiles import MOST_COLUMNS, Profile, ProfiledClustering
from workbench.evaluation.clusters.stability import RESAMPLES, stability_word
from workbench.evaluation.measures import PERCENT
from workbench.models.clusters.names import NOTABLE_SHIFT
from workbench.models.clusters.typical import Typical
from workbench.models.fitted import NOISE

STABILITY = Heading(
    "Stability",
    f"The model is refitted to {RESAMPLES} resamples of the rows. Stability is the mean overlap "
    "(Jaccard index) of a cluster with its best match: stable from 0.75, unstable below 0.6.",
)
Tint = tuple[str, float]  # a colour and its opacity
_LOW, _HIGH = COLOURS[:2]
_MOST_POINTS = 1_500


def by_group(found: ProfiledClustering) -> list[tuple[int | None, Profile]]:
    """The tables' rows: the clusters, any noise, and then all the rows."""
    noise = [(NOISE, found.noise_profile)] if found.noise_profile else []
    return [*enumerate(found.profiles), *noise, (None, found.overall)]


def _identity(group: int | None, each: Profile) -> list[Cell]:
    return ["" if group in (None, NOISE) else str(group), each.name, each.size]


def _stability(each: Profile) -> Cell:
    value = each.stability
    return None if value is None else f"{stability_word(value)}, {value:.2f}"


def _cell(value: Typical) -> Cell:
    return value.value if value.share is None else f"{value.value} ({value.share:.0%})"


def _heading(name: str, values: list[Typical]) -> Heading:
    if any(each.share is not None for each in values):
        return Heading(name, "The commonest category, and its share.")
    means = [each.value for each in values if isinstance(each.value, float)]
    # Three digits of the gap between the clusters, wherever on the scale they lie.
    span = np.ptp(means) or abs(means[0]) if means else 0
    decimals = 2 - int(np.floor(np.log10(span or 1)))
    return Heading(name, "The mean.", f"{{:,.{max(decimals, 0)}f}}" if -9 < decimals < 7 else "")


def profile_table(found: ProfiledClustering, with_stability: bool = False) -> Table:
    """What is typical of each cluster, in the most telling columns."""
    profiles, names = by_group(found), list(found.overall.typical)[:MOST_COLUMNS]
    rows = []
    for group, each in profiles:
        stability = [_stability(each)] if with_stability else []
        values = (_cell(each.typical[name]) for name in names)
        rows.append(Row([*_identity(group, each), *stability, *values], group))
    headings = (_heading(name, [each.typical[name] for _, each in profiles]) for name in names)
    first: list[str | Heading] = [Heading("#", "The cluster's number."), "Name", "Rows"]
    return Table([*first, *([STABILITY] if with_stability else []), *headings], rows, "Profiles")


def profile_tints(found: ProfiledClustering, table: Table) -> dict[tuple[int, int], Tint]:
    """The tint behind each unusual cell of a `profile_table`, by row and column."""
    names = list(found.overall.typical)[:MOST_COLUMNS]
    return {
        (row, column): (_HIGH if shift > 0 else _LOW, min(abs(shift), 2) / 5)
        for row, (_, each) in enumerate(by_group(found))
        for column, name in enumerate(names, len(table.columns) - len(names))
        if abs(shift := each.typical[name].shift) >= NOTABLE_SHIFT
    }


def trait_table(found: ProfiledClustering) -> Table:
    rows = [
        Row([*_identity(group, each), each.share, _stability(each), each.description], group)
        for group, each in by_group(found)[:-1]
    ]
    headings = "#", "Name", "Rows", Heading("Share", format=PERCENT), STABILITY
    return Table([*headings, "What sets it apart from the other rows"], rows, "Clusters")


def cluster_chart(found: ProfiledClustering, data: Dataset) -> Chart | None:
    """The rows on the two most telling features that are measurements, if there are two."""
    overall = found.overall.typical
    columns = [data.column(name) for name in overall if isinstance(overall[name].value, float)]
    if len(features := [each for each in columns if each.role == "feature"][:2]) < 2:
        return None
    x, y = (each for each in data.features if each in features)
    drawn = np.random.default_rng(0).permutation(len(data))[:_MOST_POINTS]
    series = []
    for group, each in by_group(found)[:-1]:
        rows = drawn[found.labels[drawn] == group]
        points = Series(each.name, x.values[rows], y.values[rows], "muted", None, "dot")
        if group is not None and group != NOISE:
            points = replace(points, group=group + FIRST_CLUSTER_STYLE)
        series.append(points)
    shown = "The rows" if len(drawn) == len(data) else f"A sample of {len(drawn):,} rows"
    return Chart(f"{shown}, by cluster", Axis(x.name), Axis(y.name), series)

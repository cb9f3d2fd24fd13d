"""Clusters' names: those that their rows suggest, and those that the user gave.

A refit may renumber, split or merge clusters. So a given name belongs to the rows that it was given
to, and a cluster bears it only while it is much the same rows.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset, NamedRows
from workbench.data.edits import unique_name
from workbench.data.errors import InputError
from workbench.data.notices import capitalised
from workbench.models.clusters.typical import Typical, typical

# The Jaccard index from which two sets of rows count as the same cluster.
SAME_CLUSTER = 0.75
NOTABLE_SHIFT = 0.5
_USUAL_TRAITS, _MOST_TRAITS = 2, 3


def numbered(count: int) -> tuple[str, ...]:
    return tuple(f"Cluster {number}" for number in range(count))


def suggested_names(data: Dataset, labels: Ints) -> tuple[str, ...]:
    """Each from its most unusual features, as in "High income, low age". A drawing has numbers."""
    count = int(labels.max(initial=-1)) + 1
    if data.origin != "table" or count < 2:
        return numbered(count)
    columns = [column.name for column in data.features]
    clusters = list(zip(*(typical(each, labels, count) for each in data.features), strict=True))
    short = [_suggestion(columns, each, _USUAL_TRAITS) for each in clusters]
    uses = Counter(short)
    names: list[str] = []
    for name, each in zip(short, clusters, strict=True):
        fuller = name if uses[name] == 1 else _suggestion(columns, each, _MOST_TRAITS)
        names.append(unique_name(fuller, names))
    return tuple(names)


def _suggestion(columns: Sequence[str], values: Sequence[Typical], most: int) -> str:
    traits = sorted(
        (-round(abs(each.shift), 9), _trait(column, each), place)
        for place, (column, each) in enumerate(zip(columns, values, strict=True))
        if (abs(each.shift) if each.share is None else min(each.shift, each.share)) >= NOTABLE_SHIFT
    )
    text = ", ".join(trait for _, trait, _ in sorted(traits[:most], key=lambda each: each[2]))
    return capitalised(text) or "Near the average"


def _trait(column: str, value: Typical) -> str:
    """A unit in brackets is left out, since a name has no figures."""
    words = re.sub(r"(?<=\S) [(\[][^()\[\]]*[)\]]$", "", " ".join(column.replace("_", " ").split()))
    if value.share is None:
        return f"{'high' if value.shift > 0 else 'low'} {words}"
    return f"{words}: {value.value}"


def likeness(rows: Ints, labels: Ints) -> Floats:
    """The Jaccard index of these rows with each cluster: the rows in both over those in either."""
    sizes = np.bincount(labels + 1, minlength=1)
    shared = np.bincount(labels[rows] + 1, minlength=len(sizes))
    indexes: Floats = shared / np.maximum(sizes + len(rows) - shared, 1)
    return indexes[1:]


def _bearer(named: NamedRows, data: Dataset, labels: Ints) -> int | None:
    rows = data.find_rows(named.ids)
    matches = np.flatnonzero(likeness(rows[rows >= 0], labels) >= SAME_CLUSTER)
    return int(matches[0]) if len(matches) else None


def cluster_names(data: Dataset, labels: Ints, suggested: Sequence[str] = ()) -> tuple[str, ...]:
    """The names in force, all different. Of two that fit a cluster, it bears the later."""
    given = {_bearer(named, data, labels): named.name for named in data.named_rows}
    given.pop(None, None)
    names: list[str] = []
    for number, name in enumerate(suggested or suggested_names(data, labels)):
        names.append(given.get(number) or unique_name(name, [*names, *given.values()]))
    return tuple(names)


def name_cluster(data: Dataset, labels: Ints, cluster: int, name: str) -> Dataset:
    """An empty name brings back the suggested one."""
    name, kept = " ".join(name.split()), []
    for named in data.named_rows:
        bearer = _bearer(named, data, labels)
        if named.name == name and bearer not in (None, cluster):
            raise InputError(f"Another cluster is already called “{name}”.")
        if bearer != cluster and named.name != name:
            kept.append(named)
    added = [NamedRows(name, data.row_ids[labels == cluster])] if name else []
    return replace(data, named_rows=(*kept, *added))

"""What a clusterer found, and how good it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.dataset import Dataset
from workbench.data.notices import counted
from workbench.jobs.errors import ModelError, blamed_on
from workbench.jobs.pool import default_time_limit
from workbench.jobs.work import Work
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.registry.catalog import Catalog
from workbench.registry.spec import ModelSpec

SILHOUETTE_ROWS = 2_000
STAT_HEADINGS = {
    "sse": "Squared error",
    "silhouette": "Silhouette",
    "ari": "Agreement (ARI)",
    "log_likelihood": "Log-likelihood",
    "bic": "BIC",
}


@dataclass(frozen=True, eq=False)
class Clustering:
    """The clusters of a whole dataset.

    Attributes:
        labels: Each row's cluster, or -1 for noise.
        centres: Clusters × `features`, in the data's units.
        heights: A hierarchy's merge heights, ascending.
        by_class: Clusters × `classes`, counting the rows that have a class.
    """

    spec: str
    labels: Ints
    sizes: Ints
    noise: int
    features: tuple[str, ...]
    centres: Floats
    heights: Floats | None
    stats: Mapping[str, float]
    classes: tuple[str, ...]
    by_class: Ints | None
    notices: tuple[str, ...]
    memberships: Floats | None = field(repr=False)


def stat_heading(name: str) -> str:
    return STAT_HEADINGS.get(name, name.replace("_", " ").capitalize())


def cluster_means(X: Floats, labels: Ints, count: int) -> Floats:
    sums = np.array([np.bincount(labels, column, count) for column in X.T]).T
    means: Floats = sums / np.bincount(labels, minlength=count)[:, None]
    return means


def silhouette(X: Floats, labels: Ints) -> float | None:
    """The mean of (b − a) / max(a, b): a row's mean distance to its own and the next cluster."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(labels):
        return None
    order = np.argsort(labels, kind="stable")
    X, labels = X[order] - X.mean(axis=0), labels[order]
    squares = (X**2).sum(axis=1)
    distances = X @ (-2 * X.T)
    distances += squares
    distances += squares[:, None]
    np.sqrt(distances.clip(min=0, out=distances), out=distances)
    np.fill_diagonal(distances, 0)
    totals = np.add.reduceat(distances, np.cumsum(sizes) - sizes, axis=1)
    own = np.arange(len(X)), labels
    a = totals[own] / np.maximum(sizes[labels] - 1, 1)
    totals[own] = np.inf
    b = (totals / sizes).min(axis=1)
    defined = (sizes[labels] > 1) & (np.maximum(a, b) > 0)
    return float(((b - a)[defined] / np.maximum(a, b)[defined]).sum() / len(X))


def adjusted_rand_index(table: Ints) -> float:
    """From the counts of rows by cluster and class: 1 for the same partition, 0 for chance."""

    def pairs(counts: Ints) -> int:
        return int((counts * (counts - 1) // 2).sum())

    both, by_row, by_column = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    if both == by_row == by_column:
        return 1.0
    expected = by_row * by_column / pairs(np.array([table.sum()]))
    return (both - expected) / ((by_row + by_column) / 2 - expected)


def assess(model: FittedModel, data: Dataset, memberships: bool = False) -> Clustering:
    """Distances are those that the model saw, after scaling."""
    matrix = model.encoding.encode(data)[model.rows]
    labels, count = model.labels, len(model.classes)
    clustered = labels >= 0
    X, members = model.preprocessor(matrix)[clustered], labels[clustered]
    means = cluster_means(X, members, count)
    stats = {"sse": float(((X - means[members]) ** 2).sum())} if count else {}
    stats |= model.stats
    notices = list(model.notices)

    sample = np.random.default_rng(0).permutation(len(X))[:SILHOUETTE_ROWS]
    if (width := silhouette(X[sample], members[sample])) is not None:
        stats["silhouette"] = width
        if len(sample) < len(X):
            notices.append(f"The silhouette is that of a sample of {len(sample):,} rows.")
    if noise := len(labels) - len(members):
        notices.append(f"{counted(noise, 'row')} in no cluster (noise).")

    by_class, codes = None, data.codes[model.rows]
    if (codes >= 0).any():
        # Noise counts as one more cluster in the agreement, and is left out of the table.
        table = np.zeros((count + 1, len(data.classes)), np.intp)
        np.add.at(table, (labels[codes >= 0], codes[codes >= 0]), 1)
        stats["ari"], by_class = adjusted_rand_index(table), table[:count]
    return Clustering(
        spec=str(model.spec),
        labels=labels,
        sizes=np.bincount(members, minlength=count),
        noise=noise,
        features=model.encoding.names,
        centres=model.preprocessor.to_data(_centres(model, means)),
        heights=_heights(model),
        stats=stats,
        classes=data.classes,
        by_class=by_class,
        notices=tuple(notices),
        memberships=model.probabilities(matrix) if memberships else None,
    )


def _array(model: FittedModel, name: str) -> Floats | None:
    with blamed_on(model.info.blame, name):
        found = getattr(model.model, name, None)
        return None if found is None else np.array(found, np.float64)


def _centres(model: FittedModel, means: Floats) -> Floats:
    own = _array(model, "centres")
    if own is None:
        return means
    if own.shape[1:] != means.shape[1:] or len(own) < len(means):
        raise ModelError(f"{model.info.blame}: centres is {own.shape}, not {means.shape}.")
    return own[model.shown_order(len(own))][: len(means)]


def _heights(model: FittedModel) -> Floats | None:
    heights = _array(model, "heights")
    return None if heights is None else np.sort(heights, axis=None)


def run_clustering(
    spec: ModelSpec, data: Dataset, catalog: Catalog, memberships: bool
) -> Iterator[Clustering]:
    yield assess(fit(spec, data, catalog), data, memberships)


def clustering_work(
    spec: ModelSpec, data: Dataset, catalog: Catalog, memberships: bool = False
) -> Work:
    """Yields one `Clustering`."""
    task = run_clustering, (spec, data, catalog, memberships)
    return Work((task,), 1, default_time_limit(data), catalog[spec.algorithm].blame)

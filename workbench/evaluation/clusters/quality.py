"""What a clusterer found, and how good it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.data.notices import counted
from workbench.jobs.errors import ModelError, blamed_on
from workbench.models.clusters.choosing import MOST_ROWS, setting, silhouette
from workbench.models.clusters.names import suggested_names
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.transforms import complete_rows


@dataclass(frozen=True, eq=False)
class Clustering:
    """The clusters of a whole dataset.

    Attributes:
        labels: Each row's cluster, or -1 for noise.
        centres: Clusters × `features`, in the data's units.
        heights: A hierarchy's merge heights, ascending.
        by_class: Clusters × `classes`, counting the rows that have a class.
        noise_by_class: The same for the noise.
        chosen: What `auto` picked, by parameter.
        suggested: A name for each cluster. `cluster_names` puts the user's in their place.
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
    noise_by_class: Ints | None
    notices: tuple[str, ...]
    chosen: Mapping[str, Any]
    suggested: tuple[str, ...] = field(repr=False)


def cluster_means(X: Floats, labels: Ints, count: int) -> Floats:
    sums = np.array([np.bincount(labels, column, count) for column in X.T]).T
    means: Floats = sums / np.bincount(labels, minlength=count)[:, None]
    return means


def assess(model: FittedModel) -> Clustering:
    """Distances are those that the model saw, after scaling."""
    from sklearn.metrics import adjusted_rand_score

    data = model.data
    matrix = model.encoding.encode(data)[model.rows]
    labels, count = model.labels, len(model.classes)
    clustered = labels >= 0
    X, members = model.pipeline(matrix)[clustered], labels[clustered]
    means = cluster_means(X, members, count)
    stats = {"sse": float(((X - means[members]) ** 2).sum())} if count else {}
    stats |= model.stats
    notices = list(model.notices)
    if model.chosen and count > 1:
        judge = "the lowest BIC" if "bic" in stats else "the best silhouette"
        among = f" on a sample of {MOST_ROWS:,} rows" if len(labels) > MOST_ROWS else ""
        notices.insert(0, f"auto chose {setting(model.chosen)}, which has {judge}{among}.")

    sample = np.random.default_rng(0).permutation(len(X))[:MOST_ROWS]
    if (width := silhouette(X[sample], members[sample])) is not None:
        stats["silhouette"] = width
        if len(sample) < len(X):
            notices.append(f"The silhouette is that of a sample of {len(sample):,} rows.")
    if noise := len(labels) - len(members):
        notices.append(f"{counted(noise, 'row')} in no cluster (noise).")

    by_class, noise_by_class, codes = None, None, data.codes[model.rows]
    if (codes >= 0).any():
        # Noise counts as one more cluster in the agreement.
        table = np.zeros((count + 1, len(data.classes)), np.intp)
        np.add.at(table, (labels[codes >= 0], codes[codes >= 0]), 1)
        by_class, noise_by_class = table[:count], table[count]
        if table.any(axis=0).sum() > 1:  # With one class there is nothing to agree with.
            stats["ari"] = float(adjusted_rand_score(codes[codes >= 0], labels[codes >= 0]))
    return Clustering(
        spec=str(model.spec),
        labels=labels,
        sizes=np.bincount(members, minlength=count),
        noise=noise,
        features=model.encoding.names,
        centres=model.pipeline.inverse(_centres(model, means))
        if model.pipeline.has_inverse
        else cluster_means(complete_rows(data)[model.rows][clustered], members, count),
        heights=_heights(model),
        stats=stats,
        classes=data.classes,
        by_class=by_class,
        noise_by_class=noise_by_class,
        notices=tuple(notices),
        chosen=model.chosen,
        suggested=suggested_names(data, labels),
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


def cluster(request: FitRequest) -> Clustering:
    return assess(fit(request))

"""Whether clusters come back when the rows are resampled.

This is Hennig's measure: a cluster's Jaccard index with the most similar cluster of a refit to the
distinct rows of a bootstrap sample, averaged over the samples.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.api.arrays import Floats, Ints
from workbench.evaluation.clusters.quality import Clustering
from workbench.jobs.task import Work
from workbench.models.clusters.names import SAME_CLUSTER, likeness
from workbench.models.encoding import Encoding
from workbench.models.fitting import fit
from workbench.models.request import FitRequest
from workbench.models.resampling import in_order

RESAMPLES = 20
_DOUBTFUL = 0.6


def stability_word(jaccard: float) -> str:
    if jaccard >= SAME_CLUSTER:
        return "stable"
    return "doubtful" if jaccard >= _DOUBTFUL else "unstable"


def _jaccards(request: FitRequest, labels: Ints) -> Iterator[Floats]:
    """Each cluster's index in each sample, or NaN if none of its rows was drawn."""
    data, random = request.data, np.random.default_rng(0)
    rows = in_order(Encoding.of(data).encode(data), np.arange(len(data)))
    for _ in range(RESAMPLES):
        drawn = np.unique(random.choice(rows, len(rows)))
        own, refitted = labels[drawn], fit(request, drawn).labels
        members = (np.flatnonzero(own == cluster) for cluster in range(labels.max() + 1))
        yield np.array(
            [likeness(each, refitted).max(initial=0) if len(each) else np.nan for each in members]
        )


def _means(samples: list[Floats]) -> Floats:
    means: Floats = np.nansum(samples, axis=0) / np.isfinite(samples).sum(axis=0).clip(1)
    return means


def stability_work(request: FitRequest, found: Clustering) -> Work[Floats]:
    """Each cluster's stability, from 0 to 1. What `auto` chose is held."""
    held = request.with_params(found.chosen)
    work: Work[Any] = held.work(_jaccards, found.labels, parts=RESAMPLES)
    return replace(work, collect=_means)

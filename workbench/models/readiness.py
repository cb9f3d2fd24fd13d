"""Whether there is enough data to fit on. The window asks this without starting a fit."""

import numpy as np

from workbench.api.arrays import Ints
from workbench.data.dataset import Dataset
from workbench.jobs.errors import NeedsData
from workbench.registry.catalog import AlgorithmInfo


def training_rows(info: AlgorithmInfo, data: Dataset, rows: Ints | None = None) -> Ints:
    """The rows that a model can learn from. Raises `NeedsData` if they will not do."""
    if not data.features:
        raise NeedsData("Choose at least one column as a feature.")
    usable = np.arange(len(data)) if rows is None else rows
    if info.kind == "clusterer":
        if not len(usable):
            raise NeedsData("Add some points to cluster.")
        return usable
    if data.target is None:
        raise NeedsData("A classifier needs a class column. Choose one, or use a clusterer.")
    usable = usable[data.codes[usable] >= 0]
    if not len(usable):
        raise NeedsData("Add points of two classes to classify.")
    if rows is None and np.count_nonzero(data.class_counts) < 2:
        raise NeedsData("Add a point of a second class.")
    return usable

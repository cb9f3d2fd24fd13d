"""Principal components, as a step before any model."""

import numpy as np

from workbench.api import LinearMap, PipelineStep, TrainingSet, row_order

# Of the first component's spread. What is thinner than this is rounding.
_FLAT = 1e-10


def principal_components(data: TrainingSet, count: int) -> LinearMap:
    """The leading `count`, less any along which the rows do not vary."""
    X = data.X[row_order(data.X)]  # Rounding in a sum follows the order of its terms.
    mean = X.mean(axis=0)
    _, lengths, axes = np.linalg.svd(X - mean, full_matrices=False)
    axes = axes[: np.clip(np.count_nonzero(lengths > _FLAT * lengths[0]), 1, count)]
    # An axis's sign is arbitrary, and so is fixed here.
    largest = np.abs(axes).round(9).argmax(axis=1)
    axes = axes * np.sign(axes[np.arange(len(axes)), largest])[:, None]
    return LinearMap(mean, axes.T, [f"PC{number + 1}" for number in range(len(axes))])


PCA = PipelineStep(
    id="pca",
    name="PCA",
    help="Train on this many principal components of the scaled training rows.",
    fit=principal_components,
    setting="columns",
)

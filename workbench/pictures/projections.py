"""The views that take computing: principal axes, discriminant axes and the plugins'."""

import numpy as np

from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.extensions import views
from workbench.api.folds import deal_folds
from workbench.data.dataset import Dataset
from workbench.jobs.errors import ModelError, blamed_on
from workbench.models.encoding import Encoding
from workbench.models.plane import projected_plane
from workbench.models.transforms import complete_rows, learn_units, resolve_scale
from workbench.pictures.positions import View
from workbench.registry.catalog import ExtensionInfo

_FOLDS = 5
_AMPLE_ROWS_PER_COLUMN = 200
_MOST_OPTIMISM = 0.05


def _rows_and_units(data: Dataset) -> tuple[Floats, Floats]:
    matrix = complete_rows(data)
    return matrix, learn_units(matrix, resolve_scale("auto", data.origin)).factor


def principal_view(data: Dataset) -> View:
    matrix, factor = _rows_and_units(data)
    plane = projected_plane("principal", matrix, data.codes.astype(int), factor)
    return View(plane.names, plane.project(matrix), plane)


def discriminant_view(data: Dataset) -> View:
    """With few rows for the features, Fisher's axes part even random classes.

    Each row is then placed by axes that were found without it, and there is no way back.
    """
    (matrix, factor), classes = _rows_and_units(data), data.codes.astype(int)
    plane = projected_plane("discriminant", matrix, classes, factor)
    fitted, labelled = plane.project(matrix), np.count_nonzero(classes >= 0)
    is_ample = labelled > _AMPLE_ROWS_PER_COLUMN * len(factor)
    if is_ample or np.count_nonzero(data.class_counts) < 2:
        return View(plane.names, fitted, plane)
    held_out, folds = np.empty_like(fitted), deal_folds(classes, _FOLDS, 0)
    for is_held in (folds == fold for fold in np.unique(folds)):
        own = projected_plane("discriminant", matrix[~is_held], classes[~is_held], factor)
        held_out[is_held] = _aligned(own.project(matrix), fitted, ~is_held)[is_held]
    if (_separation(fitted, classes) - _separation(held_out, classes)).max() <= _MOST_OPTIMISM:
        return View(plane.names, fitted, plane)
    return View(plane.names, held_out, note="Each row is placed by axes found without it")


def _aligned(positions: Floats, target: Floats, rows: Bools) -> Floats:
    """Turned and stretched so that `rows` lie as they do in `target`."""
    ours, theirs = (learn_units(each[rows], "standard") for each in (positions, target))
    standard = ours.to_model(positions)
    left, _, right = np.linalg.svd(standard[rows].T @ theirs.to_model(target[rows]))
    return theirs.to_data(standard @ left @ right)


def _separation(positions: Floats, classes: Ints) -> Floats:
    """The share of each axis's variance that lies between the classes."""
    known, classes = positions[classes >= 0], classes[classes >= 0]
    standard, sizes = learn_units(known, "standard").to_model(known), np.bincount(classes)
    sums = np.array([np.bincount(classes, axis) for axis in standard.T])
    return np.asarray((sums**2 / np.maximum(sizes, 1)).sum(axis=1) / len(known))


def declared_view(info: ExtensionInfo[views.View], data: Dataset) -> View:
    """Of a large table a sample is placed, and each other row goes beside its nearest in it."""
    (matrix, factor), own = _rows_and_units(data), info.declared
    if data.origin == "table":  # Standardised, the rarest categories would count for most.
        factor[[column for span in Encoding.of(data).categories for column in span]] = 1
    scaled, names = (matrix - matrix.mean(axis=0)) / factor, (f"{own.name} 1", f"{own.name} 2")
    if not own.max_rows:
        return View(names, _placed(info, scaled))
    from sklearn.metrics import pairwise_distances_argmin

    random = np.random.default_rng(0)
    sample = np.unique(scaled[random.permutation(len(scaled))[: own.max_rows]], axis=0)
    nearest, placed = pairwise_distances_argmin(scaled, sample), _placed(info, sample)
    is_shared = np.bincount(nearest)[nearest, None] > 1
    jitter = random.normal(0, 0.02 * placed.std(axis=0), (len(scaled), 2))
    note = f"Laid out from {own.max_rows:,} of the rows" if len(data) > own.max_rows else ""
    return View(names, placed[nearest] + is_shared * jitter, note=note)


def _placed(info: ExtensionInfo[views.View], X: Floats) -> Floats:
    with blamed_on(info.blame, "place"):
        positions = np.array(info.declared.place(X), np.float64)
    if positions.shape != (len(X), 2):
        raise ModelError(f"{info.blame} gave the shape {positions.shape}, not ({len(X)}, 2).")
    if not np.isfinite(positions).all():
        raise ModelError(f"{info.blame} gave a position that is NaN or infinite.")
    return positions

"""The plane through feature space that the canvas shows."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.api.arrays import Floats, Ints

Projection = Literal["principal", "discriminant"]
AXIS_NAMES: dict[Projection, tuple[str, str]] = {
    "principal": ("Principal axis 1", "Principal axis 2"),
    "discriminant": ("Discriminant axis 1", "Discriminant axis 2"),
}
_RIDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Levels:
    """An axis of categories, which stand at `first`, `first` + 1, ….

    Attributes:
        cells: What the dataset's column holds for each.
        encoded: What an encoded row holds for each, in its `columns`.
    """

    names: tuple[str, ...]
    cells: NDArray[Any]
    columns: slice
    encoded: Floats
    first: int = 0

    def nearest(self, coordinates: Floats) -> Ints:
        return (coordinates.round() - self.first).clip(0, len(self.names) - 1).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Plane:
    """Positions on the canvas, to and from encoded rows in the data's units.

    Attributes:
        origin: The row at position (0, 0).
        basis: 2 × width: how a row changes with each coordinate. A line has zeros for the second.
        dual: Width × 2: how each coordinate changes with a row.
        shift: The position of a row of zeros.
        levels: Each axis's categories, if it has any. `embed` takes the nearest, and `project`
            does not apply.
    """

    names: tuple[str, str]
    origin: Floats
    basis: Floats
    dual: Floats
    shift: Floats | float = 0.0
    levels: tuple[Levels | None, Levels | None] = (None, None)

    @property
    def is_line(self) -> bool:
        return not self.names[1]

    def project(self, matrix: Floats) -> Floats:
        return matrix @ self.dual + self.shift

    def embed(self, positions: Floats) -> Floats:
        matrix = positions @ self.basis
        if self.origin.any():
            matrix += self.origin
        for levels, coordinates in zip(self.levels, positions.T, strict=True):
            if levels:
                matrix[:, levels.columns] = levels.encoded[levels.nearest(coordinates)]
        return matrix


def projected_plane(kind: Projection, matrix: Floats, classes: Ints, factor: Floats) -> Plane:
    """The two leading axes of `matrix / factor`, through the mean. Unlabelled rows have class -1.

    Fisher's axes are at most one fewer than the classes, so principal axes make up the two.
    """
    mean = matrix.mean(axis=0)
    centred = (matrix - mean) / factor
    if len(centred) < len(mean):
        # The rows span fewer directions than there are columns, and the axes lie among those.
        span = np.linalg.qr(np.vstack([centred, np.eye(2, len(mean))]).T)[0]
        axes, basis = _leading_axes(kind, centred @ span, classes)
        axes, basis = span @ axes, basis @ span.T
    else:
        axes, basis = _leading_axes(kind, centred, classes)
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping.
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    dual = axes * signs / factor[:, None]
    return Plane(AXIS_NAMES[kind], mean, basis * signs[:, None] * factor, dual, -mean @ dual)


def _leading_axes(kind: Projection, centred: Floats, classes: Ints) -> tuple[Floats, Floats]:
    """The axes as columns, and the way back from them."""
    total, identity = centred.T @ centred / len(centred), np.eye(centred.shape[1])
    axes = _fisher_axes(centred, classes) if kind == "discriminant" else identity[:, :0]
    while axes.shape[1] < 2:
        unexplained = identity - axes @ _reconstruction(axes, total)
        leading = np.linalg.eigh(unexplained.T @ total @ unexplained)[1][:, -1]
        axes = np.column_stack([axes, unexplained @ leading])
    return axes, _reconstruction(axes, total + _RIDGE * identity)


def _reconstruction(axes: Floats, total: Floats) -> Floats:
    """The least-squares way back from the axes, which lays the plane through the data."""
    return np.linalg.pinv(axes.T @ total @ axes) @ axes.T @ total


def _fisher_axes(centred: Floats, classes: Ints) -> Floats:
    rows = centred[classes >= 0]
    present, index = np.unique(classes[classes >= 0], return_inverse=True)
    if len(present) < 2:
        return np.empty((centred.shape[1], 0))
    means = np.array([rows[index == each].mean(axis=0) for each in range(len(present))])
    residuals, offsets = rows - means[index], means[index] - rows.mean(axis=0)
    spread, directions = np.linalg.eigh(residuals.T @ residuals / len(rows))
    # With so few rows, the narrowest directions are narrow by chance, and must not be trusted.
    ridge = _RIDGE + (spread.mean() if len(rows) < 2 * len(spread) else 0)
    whitening = directions / np.sqrt(np.maximum(spread, 0) + ridge)
    between = whitening.T @ (offsets.T @ offsets) @ whitening
    leading = np.linalg.eigh(between)[1][:, ::-1]
    axes: Floats = whitening @ leading[:, : min(2, len(present) - 1)]
    return axes

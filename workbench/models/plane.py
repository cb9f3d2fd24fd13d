"""The plane through feature space that the canvas shows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.api.arrays import Floats, Ints

Projection = Literal["principal", "discriminant"]
AXIS_NAMES: dict[Projection, tuple[str, str]] = {
    "principal": ("Principal axis 1", "Principal axis 2"),
    "discriminant": ("Discriminant axis 1", "Discriminant axis 2"),
}
_RIDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Plane:
    """Positions on the canvas, to and from encoded rows in the data's units.

    Attributes:
        origin: The row at position (0, 0).
        basis: 2 × width: how a row changes with each coordinate. A line has zeros for the second.
        dual: Width × 2: how each coordinate changes with a row.
    """

    names: tuple[str, str]
    origin: Floats
    basis: Floats
    dual: Floats

    @property
    def is_line(self) -> bool:
        return not self.basis[1].any()

    @property
    def is_slice(self) -> bool:
        return len(self.origin) > (1 if self.is_line else 2)

    def project(self, matrix: Floats) -> Floats:
        return matrix @ self.dual - self.origin @ self.dual

    def embed(self, positions: Floats) -> Floats:
        matrix = positions @ self.basis
        return matrix + self.origin if self.origin.any() else matrix


def feature_plane(names: tuple[str, str], columns: list[int], typical: Floats) -> Plane:
    """One or two columns vary, and the others are held at `typical`."""
    basis = np.zeros((2, len(typical)))
    basis[range(len(columns)), columns] = 1
    return Plane(names, np.where(basis.any(axis=0), 0.0, typical), basis, basis.T)


def tilted(plane: Plane, matrix: Floats, numeric: list[int]) -> Plane:
    """Let the other numeric columns follow the shown ones by least squares.

    With correlated features, a plane that holds the others at their means misses most of the data.
    """
    shown = plane.project(matrix)
    centre, spread = shown.mean(axis=0), shown.std(axis=0)
    spread = np.where(spread > np.abs(centre) * 1e-12, spread, np.inf)
    others = [column for column in numeric if not plane.dual[column].any()]
    deviations = matrix[:, others] - matrix[:, others].mean(axis=0)
    slopes = np.linalg.lstsq((shown - centre) / spread, deviations, 1e-3)[0] / spread[:, None]
    origin, basis = plane.origin.copy(), plane.basis.copy()
    origin[others] -= centre @ slopes
    basis[:, others] = slopes
    return Plane(plane.names, origin, basis, plane.dual)


def projected_plane(
    kind: Projection, matrix: Floats, classes: Ints, factor: Floats, names: tuple[str, ...]
) -> Plane:
    """The two leading axes of `matrix / factor`, through the mean. Unlabelled rows have class -1.

    Fisher's axes are at most one fewer than the classes, so principal axes make up the two.
    """
    mean = matrix.mean(axis=0)
    centred = (matrix - mean) / factor
    total = centred.T @ centred / len(centred)
    axes = _fisher_axes(centred, classes) if kind == "discriminant" else np.empty((len(mean), 0))
    while axes.shape[1] < 2:
        unexplained = np.eye(len(mean)) - axes @ _reconstruction(axes, total)
        leading = np.linalg.eigh(unexplained.T @ total @ unexplained)[1][:, -1]
        axes = np.column_stack([axes, unexplained @ leading])
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    basis = _reconstruction(axes, total + _RIDGE * np.eye(len(mean)))
    return Plane(AXIS_NAMES[kind], mean, basis * factor, axes / factor[:, None])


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
    whitening = directions / np.sqrt(np.maximum(spread, 0) + _RIDGE)
    between = whitening.T @ (offsets.T @ offsets) @ whitening
    leading = np.linalg.eigh(between)[1][:, ::-1]
    axes: Floats = whitening @ leading[:, : min(2, len(present) - 1)]
    return axes

"""What a model draws.

Positions are in the model's own space: all features, scaled as in `TrainingSet.X`. The workbench
converts them to the data's units and to the plane on screen. A `group` is a class or a cluster,
and gives the mark its colour; without one the mark takes the colour of the text.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from workbench.api.arrays import Bools, Floats, Ints

LineStyle = Literal["solid", "dashed", "faint"]
PointShape = Literal["centre", "halo", "dot"]


@dataclass(frozen=True, eq=False)
class Points:
    """Marked positions: a bold `centre`, a `halo` around a data point, or a small `dot`."""

    X: Floats
    groups: Ints | None = None
    shape: PointShape = "centre"


@dataclass(frozen=True, eq=False)
class Handles:
    """Points that the user can drag.

    A drag sets `parameter` to all of the positions, as a list of rows in the data's own units, and
    sets any other parameters in `also`.
    """

    X: Floats
    parameter: str
    groups: Ints | None = None
    also: Mapping[str, Any] | None = None


@dataclass(frozen=True, eq=False)
class Path:
    """Straight lines through the rows of `X`, in order."""

    X: Floats
    group: int | None = None
    style: LineStyle = "solid"


@dataclass(frozen=True, eq=False)
class Arrow:
    """An arrow from the hyperplane `normal · x + offset = 0`, towards its positive side.

    It is drawn at right angles to it, however the axes are stretched.
    """

    normal: Floats
    offset: float
    label: str = ""


@dataclass(frozen=True, eq=False)
class RowNames:
    """Each training row's id or number, beside its point. It suits a few dozen rows."""


@dataclass(frozen=True, eq=False)
class Region:
    """The points where `normal · x + offset ≥ 0` for each row of `normals`. All else fades."""

    normals: Floats
    offsets: Floats


@dataclass(frozen=True, eq=False)
class Ellipse:
    """The points at Mahalanobis distance `radius` from a mean. `weight` (0 to 1) thickens it."""

    mean: Floats
    covariance: Floats
    group: int | None = None
    radius: float = 2.0
    weight: float = 0.5
    style: LineStyle = "solid"


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """The points where `normal · x + offset = 0`."""

    normal: Floats
    offset: float
    group: int | None = None
    style: LineStyle = "dashed"


@dataclass(frozen=True, eq=False)
class Contours:
    """Level lines of a smooth function of rows. They break where it gives NaN."""

    function: Callable[[Floats], Floats]
    levels: Sequence[float]
    group: int | None = None
    style: LineStyle = "faint"


@dataclass(frozen=True, eq=False)
class Hatch:
    """Hatching wherever a function of rows is true."""

    function: Callable[[Floats], Bools]


@dataclass(frozen=True, eq=False)
class Custom:
    """A mark for a plugin's own `MarkRenderer`, which gets `X` as positions on the canvas.

    `data` holds only numbers, text, lists, dicts and NumPy arrays.
    """

    kind: str
    X: Floats
    data: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Panel:
    """Content for a plugin's own `PanelRenderer`.

    `data` holds only numbers, text, lists, dicts and NumPy arrays.
    """

    kind: str
    data: Mapping[str, Any]


Mark = (
    Points
    | Handles
    | Path
    | Arrow
    | RowNames
    | Region
    | Ellipse
    | Hyperplane
    | Contours
    | Hatch
    | Custom
    | Panel
)
